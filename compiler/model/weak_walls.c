// Warnings for the conditions that can set off a growing mode at a wall.
#include "compiler/model/checker.h"

void warn_of_undamped_value(Checker *c, const Quantity *quantity, int wall, bool is_carried) {
    if (c->model->order == 2 || wall >= FIRST_HOLE || (quantity->place.stagger & axis_bit(wall / 2)))
        return;
    EACH (condition, quantity->conditions)
        if ((*condition)->wall == wall && (*condition)->constraints.items[0].order == 0)
            warn_at(c, (*condition)->span,
                    "above order 2 and without diffusion, a given value of '%s' can set off a growing "
                    "mode%s, or use order 2",
                    quantity->name,
                    is_carried ? " where the flow leaves; give dn(...) = 0 there"
                               : "; give the other field of the wave instead");
}
