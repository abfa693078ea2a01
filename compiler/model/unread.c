// Conditions that nothing reads. A field on cells has no point on a wall, so its conditions act only through
// what reaches the wall: a derivative, a shift, a sample, a reduction over it, or another condition.
#include "compiler/model/checker.h"

typedef struct Readers {
    bool *is_read;         // by quantity id
    const Quantity *owner; // of the condition that is being walked, if any
} Readers;

static void mark_read(void *context, const Term *term) {
    Readers *readers = context;
    if (term->kind == TERM_QUANTITY && term->quantity != readers->owner)
        readers->is_read[term->quantity->id] = true;
}

void warn_of_unread_conditions(Checker *c) {
    // Between places, even plain arithmetic interpolates, up to the walls.
    EACH (quantity, c->model->quantities)
        if ((*quantity)->place.reads_staggered)
            return;
    Readers readers = {.is_read = NEW_ARRAY(c->arena, bool, c->model->quantities.count)};
    Table seen = {0};
    EACH (term, c->terms->reaching)
        term_walk(c->arena, &seen, (*term)->arguments[0], mark_read, &readers);
    EACH (requirement, c->requirements) {
        readers.owner = requirement->owner;
        term_walk(c->arena, &(Table){0}, requirement->residual, mark_read, &readers);
        if (requirement->where)
            term_walk(c->arena, &(Table){0}, requirement->where, mark_read, &readers);
    }
    bool *is_family_read = NEW_ARRAY(c->arena, bool, c->families.count);
    EACH (quantity, c->model->quantities)
        is_family_read[(*quantity)->family] |= readers.is_read[(*quantity)->id];
    EACH (requirement, c->requirements)
        if (!is_family_read[requirement->owner->family])
            warn_at(c, requirement->span,
                    "this condition has no effect: it acts through derivatives and samples, and the model "
                    "takes none of '%s'; to fix cells, assign to them with 'where'",
                    c->families.items[requirement->owner->family].name);
}
