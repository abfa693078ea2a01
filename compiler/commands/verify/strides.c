#include "compiler/commands/verify/strides.h"

#include <math.h>

// Steps count as equal within this much for each entry so far, which keeps the list to some millions.
static const double blur = 1e-7;

static const double slack = 1e-3; // of a step: a sum of its parts may fall short of its end by rounding

void strides_note(Arena *arena, Strides *strides, double from, double to) {
    const double step = to - from;
    if (!(step > 0))
        return;
    const int count = strides->list.count;
    if (!count || fabs(step - strides->list.items[count - 1].step) > blur * count * step)
        PUSH(arena, strides->list, (EvenSteps){from, step});
    strides->longest = fmax(strides->longest, step);
    strides->end = to;
}

double strides_step_at(const Strides *strides, double time, int *cursor) {
    if (!strides->list.count)
        return INFINITY;
    const EvenSteps *list = strides->list.items;
    while (*cursor + 1 < strides->list.count &&
           list[*cursor + 1].start <= time + (slack * list[*cursor].step))
        ++*cursor;
    return time < strides->end ? list[*cursor].step : strides->longest;
}
