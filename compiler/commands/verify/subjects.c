#include "compiler/commands/verify/subjects.h"

#include <string.h>

// A component is called `v.x`, `m[0, 1]` or `dt(v).x`.
static const char *family_name(Arena *arena, const Quantity *state) {
    return arena_text(arena, state->name, strcspn(state->name, ".["));
}

// What is only given, by a formula or a file, has no error of its own.
static bool is_computed(const Quantity *state) {
    if (state->rate || state->is_assigned || state->is_solved_for || state->solved_by)
        return true;
    const Term *first = state->definition;
    return first && (first->traits & NEEDS_GRID) &&
           ((first->traits & HAS_DERIVATIVE) || !state->place.is_placed);
}

static bool is_listed(const char *name, const char *list) {
    for (const char *item = list;; item += strcspn(item, ",") + 1) {
        const size_t length = strcspn(item, ",");
        if (length == strlen(name) && strncmp(item, name, length) == 0)
            return true;
        if (!item[length])
            return false;
    }
}

static void add_part(Arena *arena, Subjects *subjects, const char *name, bool is_new, Part part) {
    if (is_new)
        PUSH(arena, subjects->list, (Subject){.name = name, .first = subjects->length});
    Subject *subject = &subjects->list.items[subjects->list.count - 1];
    part.first = subjects->length;
    PUSH(arena, subject->parts, part);
    subject->count += lattice_size(&part.lattice);
    subjects->length += lattice_size(&part.lattice);
}

static bool check_names(Arena *arena, const char *only, const char *known, Error *error) {
    for (const char *item = only; item; item = strchr(item, ',') ? strchr(item, ',') + 1 : NULL) {
        const char *name = arena_text(arena, item, strcspn(item, ","));
        if (!is_listed(name, known))
            return fail(error, STATUS_BAD_INPUT, "--only: the model has no field or var '%s'; it has %s",
                        name, *known ? known : "none");
    }
    return true;
}

static bool family_is_computed(const Model *model, int family) {
    EACH (quantity, model->quantities)
        if ((*quantity)->kind == QUANTITY_STATE && (*quantity)->family == family && is_computed(*quantity))
            return true;
    return false;
}

// Gives the names of all that could have been chosen.
static const char *add_states(Arena *arena, const Model *model, const char *only,
                              const int cells[COURANT_MAX_AXES], Subjects *subjects) {
    const char *known = "";
    int index = 0;
    int family = COURANT_NONE;
    bool is_chosen = false;
    EACH (entry, model->quantities) {
        const Quantity *state = *entry;
        if (state->kind != QUANTITY_STATE)
            continue;
        const char *name = family_name(arena, state);
        const bool is_new = state->family != family;
        family = state->family;
        if (is_new) {
            known = arena_format(arena, "%s%s%s", known, *known ? "," : "", name);
            is_chosen = only ? is_listed(name, only) : family_is_computed(model, family);
        }
        Part part = {
            index++, {state->place.is_placed ? &model->grid : NULL, .stagger = state->place.stagger}, 0};
        memcpy(part.lattice.cells, cells, sizeof part.lattice.cells);
        if (is_chosen)
            add_part(arena, subjects, name, is_new, part);
    }
    return known;
}

bool subjects_choose(Arena *arena, const Outline *outline, const char *only,
                     const int cells[COURANT_MAX_AXES], Subjects *subjects, Error *error) {
    *subjects = (Subjects){0};
    const char *known = add_states(arena, outline->model, only, cells, subjects);
    if (outline->can_stop && outline->has_steps) {
        known = arena_format(arena, "%s%st", known, *known ? "," : "");
        if (!only || is_listed("t", only))
            add_part(arena, subjects, "t", true, (Part){.state = COURANT_NONE});
    }
    if (!check_names(arena, only, known, error))
        return false;
    return subjects->list.count ||
           fail(error, STATUS_BAD_INPUT, "there is nothing to verify: the model computes no field or var");
}

void subjects_weigh(Arena *arena, Subjects *subjects) {
    subjects->weights = NEW_ARRAY(arena, double, subjects->length);
    EACH (subject, subjects->list)
        EACH (part, subject->parts)
            lattice_weigh(&part->lattice, subjects->weights + part->first);
}

const char *subject_place(Arena *arena, const Subject *subject, size_t index) {
    const Part *part = &subject->parts.items[subject->parts.count - 1];
    while (part->first > index)
        part--;
    const Grid *grid = part->lattice.grid;
    double position[COURANT_MAX_AXES] = {0};
    lattice_position(&part->lattice, index - part->first, position);
    const char *text = NULL;
    for (int axis = 0; grid && axis < grid->axis_count; axis++)
        text = arena_format(arena, "%s%s%s = %.4g", text ? text : "", text ? ", " : "", grid->axes[axis].name,
                            position[axis]);
    return text;
}
