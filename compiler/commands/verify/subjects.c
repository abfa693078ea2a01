#include "compiler/commands/verify/subjects.h"

#include <math.h>
#include <string.h>

static const double front_steepness = 0.35; // across one cell, over that across four; 0.25 where it is smooth
static const double front_extent = 0.5;     // of a section through the grid; a singular point has less

// A component is called `v.x`, `m[0, 1]` or `dt(v).x`.
static const char *family_name(Arena *arena, const Quantity *state) {
    return arena_text(arena, state->name, strcspn(state->name, ".["));
}

// What is only given, by a formula or a file, has no error of its own.
static bool is_computed(const Quantity *state) {
    if (state->rate || state->is_assigned || state->is_solved_for || state->solved_by)
        return true;
    const Term *first = state->definition;
    if (first && (first->traits & READS_JOINTS) && (first->traits & READS_STATE))
        return true;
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

static bool family_is_computed(const Model *model, int family) {
    EACH (quantity, model->quantities)
        if ((*quantity)->kind == QUANTITY_STATE && (*quantity)->family == family && is_computed(*quantity))
            return true;
    return false;
}

// Gives the names of all the fields and vars.
static const char *add_states(Arena *arena, const Model *model, const char *only, Subjects *subjects) {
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
        const bool is_on_grid = state->place.is_placed && !courant_set_of(state->place.stagger);
        const Lattice lattice = {.grid = is_on_grid ? &model->grid : NULL,
                                 .cells = subjects->cells,
                                 .stagger = state->place.stagger};
        const Part part = {.state = index++, .lattice = lattice};
        if (is_chosen)
            add_part(arena, subjects, name, is_new, part);
        else if (only && is_listed(state->name, only))
            add_part(arena, subjects, state->name, true, part);
    }
    return known;
}

static bool is_component(const Model *model, const char *name) {
    EACH (quantity, model->quantities)
        if ((*quantity)->kind == QUANTITY_STATE && strcmp((*quantity)->name, name) == 0)
            return true;
    return false;
}

static bool check_names(Arena *arena, const Model *model, const char *only, const char *known, Error *error) {
    for (const char *item = only; item; item = strchr(item, ',') ? strchr(item, ',') + 1 : NULL) {
        const char *name = arena_text(arena, item, strcspn(item, ","));
        if (!is_listed(name, known) && !is_component(model, name))
            return fail(error, STATUS_BAD_INPUT, "--only: the model has no field or var '%s'; it has %s",
                        name, *known ? known : "none");
    }
    return true;
}

bool subjects_choose(Arena *arena, const Outline *outline, const char *only, Subjects *subjects,
                     Error *error) {
    *subjects = (Subjects){.cells = grids_own(&outline->model->grid)};
    const char *known = add_states(arena, outline->model, only, subjects);
    if (outline->can_stop && outline->has_steps && !outline->iterates.source) {
        known = arena_format(arena, "%s%st", known, *known ? "," : "");
        if (!only || is_listed("t", only))
            add_part(arena, subjects, "t", true, (Part){.state = COURANT_NONE});
    }
    if (!check_names(arena, outline->model, only, known, error))
        return false;
    return subjects->list.count || fail(error, STATUS_BAD_INPUT,
                                        "there is nothing to verify: the model computes no field or var; "
                                        "assign what matters to one, in 'at end'");
}

Subjects subjects_on(Arena *arena, const Subjects *subjects, Cells cells, const Census *sets) {
    Subjects moved = {.cells = cells, .sets = sets};
    EACH (subject, subjects->list) {
        EACH (part, subject->parts) {
            Part own = *part;
            const int set = courant_set_of(own.lattice.stagger);
            own.lattice.cells = cells;
            own.lattice.census = set && sets ? &sets[set] : NULL;
            add_part(arena, &moved, subject->name, part == subject->parts.items, own);
        }
    }
    return moved;
}

const Subjects *subjects_weighed(Arena *arena, Subjects subjects) {
    subjects.weights = NEW_ARRAY(arena, double, subjects.length);
    EACH (subject, subjects.list)
        EACH (part, subject->parts)
            lattice_weigh(&part->lattice, subjects.weights + part->first);
    return arena_copy(arena, &subjects, sizeof subjects);
}

bool subject_is_comparable(const Subject *from, const Subject *to) {
    const Census *census = from->parts.items[0].lattice.census;
    return !census || census_is_comparable(census, to->parts.items[0].lattice.census);
}

const double *subjects_resample(Arena *arena, const Subjects *from, const double *values,
                                const Subjects *to) {
    if (from->sets == to->sets && memcmp(&from->cells, &to->cells, sizeof to->cells) == 0)
        return values;
    double *result = NEW_ARRAY(arena, double, to->length);
    for (int i = 0; i < to->list.count; i++) {
        for (int k = 0; k < to->list.items[i].parts.count; k++) {
            const Part *source = &from->list.items[i].parts.items[k];
            const Part *target = &to->list.items[i].parts.items[k];
            lattice_resample(arena, &source->lattice, values + source->first, &target->lattice,
                             result + target->first);
        }
    }
    return result;
}

static Steepness steepness_of(const Subject *subject, const double *values, double threshold) {
    Steepness steepness = {.threshold = threshold};
    EACH (part, subject->parts)
        lattice_add_steepness(&part->lattice, values + part->first, &steepness);
    return steepness;
}

double subject_front_shift(const Subject *subject, const double *values) {
    const Steepness steepness = steepness_of(subject, values, INFINITY);
    if (!(steepness.across_one > front_steepness * steepness.across_four))
        return 0;
    const Lattice *lattice = &subject->parts.items[0].lattice;
    const double section = pow((double)lattice_size(lattice), 1 - (1.0 / lattice->grid->axis_count));
    const size_t steep_points = steepness_of(subject, values, steepness.across_one / 2).count;
    return (double)steep_points >= front_extent * section ? steepness.mean : 0;
}

const char *subject_place(Arena *arena, const Subject *subject, size_t point) {
    const size_t index = subject->first + point;
    const Part *part = &subject->parts.items[subject->parts.count - 1];
    while (part->first > index)
        part--;
    if (part->lattice.census)
        return census_place(arena, part->lattice.census, index - part->first);
    const Grid *grid = part->lattice.grid;
    double position[COURANT_MAX_AXES] = {0};
    lattice_position(&part->lattice, index - part->first, position);
    const char *text = NULL;
    for (int axis = 0; grid && axis < grid->axis_count; axis++)
        text = arena_format(arena, "%s%s%s = %.4g", text ? text : "", text ? ", " : "", grid->axes[axis].name,
                            position[axis]);
    return text;
}
