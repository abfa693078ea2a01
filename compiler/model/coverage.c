// Walks along each wall to see which conditions hold where: none may be idle, and no point may lack one.
#include <math.h>
#include <string.h>

#include "compiler/model/checker.h"

// A first walk looks at no more points than this, so that checking does not slow down with the grid's
// size. Only if it leaves something unexplained does a second look at them all, or at very many.
enum { COARSE_POINTS = 40000, FINE_POINTS = 20000000 };

typedef struct Walk {
    Checker *c;
    int wall;
    LIST(int) on_wall;  // indices of its requirements
    bool *was_active;   // by requirement: it held somewhere
    bool *was_covering; // its own `where` was true somewhere
    bool *is_active;    // here, by place in on_wall
    bool *was_bare;     // by the same: somewhere, nothing held for its subject
    bool touches_domain;
    Table combinations; // of active requirements that have been checked
    Shortages *shortages;
} Walk;

static bool is_excluded(const Grid *grid, const double *point) {
    EACH (hole, grid->holes)
        if (term_value_at(hole->covers, point) != 0)
            return true;
    return false;
}

static bool is_steady(const Requirement *requirement) {
    return !requirement->where || term_is_formula(requirement->where);
}

// A `where` that changes during the run is taken as `assumed`.
static bool covers(const Requirement *requirement, const double *point, bool assumed) {
    if (!is_steady(requirement))
        return assumed;
    return !requirement->where || term_value_at(requirement->where, point) != 0;
}

static bool replaces(const Requirement *later, const Requirement *earlier) {
    return later->subject == earlier->subject && later->statement != earlier->statement;
}

static void find_active(Walk *walk, const double *point, bool assumed) {
    const Requirement *all = walk->c->requirements.items;
    for (int i = walk->on_wall.count - 1; i >= 0; i--) {
        const int index = walk->on_wall.items[i];
        walk->is_active[i] = covers(&all[index], point, assumed);
        walk->was_covering[index] |= walk->is_active[i];
        bool is_always_replaced = false;
        for (int k = i + 1; k < walk->on_wall.count && walk->is_active[i]; k++) {
            const Requirement *later = &all[walk->on_wall.items[k]];
            is_always_replaced |=
                is_steady(later) && replaces(later, &all[index]) && covers(later, point, false);
        }
        walk->was_active[index] |= walk->is_active[i] && !is_always_replaced;
        for (int k = i + 1; k < walk->on_wall.count; k++)
            walk->is_active[i] &=
                !(walk->is_active[k] && replaces(&all[walk->on_wall.items[k]], &all[index]));
    }
}

static const char *whereabouts(const Walk *walk, const double *point) {
    const Checker *c = walk->c;
    const int axis = walk->wall / 2 == 0 ? 1 : 0; // the first that runs along the wall
    const char *text = "";
    EACH (index, walk->on_wall) {
        if (!is_steady(&c->requirements.items[*index]))
            return " while no 'where' holds";
        if (c->requirements.items[*index].where && axis < c->grid->axis_count)
            text = arena_format(c->arena, " near %s = %g", c->grid->axes[axis].name, point[axis]);
    }
    return text;
}

static void note_bare_subjects(Walk *walk) {
    const Requirement *all = walk->c->requirements.items;
    for (int i = 0; i < walk->on_wall.count; i++) {
        bool is_bare = true;
        for (int k = 0; k < walk->on_wall.count; k++)
            is_bare &= !walk->is_active[k] ||
                       all[walk->on_wall.items[k]].subject != all[walk->on_wall.items[i]].subject;
        walk->was_bare[i] |= is_bare;
    }
}

static void check_point(Walk *walk, const double *point) {
    Checker *c = walk->c;
    walk->touches_domain = true;
    for (int assumed = 0; assumed < 2; assumed++) {
        find_active(walk, point, assumed);
        if (!table_add(c->arena, &walk->combinations, walk->is_active, (size_t)walk->on_wall.count + 1))
            continue;
        note_bare_subjects(walk);
        int *counts = NEW_ARRAY(c->arena, int, c->model->quantities.count);
        for (int i = 0; i < walk->on_wall.count; i++)
            counts[c->requirements.items[walk->on_wall.items[i]].owner->id] += walk->is_active[i];
        check_demands(c, walk->wall, counts, whereabouts(walk, point), walk->shortages);
    }
}

// ---- The points of a wall ----

typedef struct Lattice {
    int64_t counts[COURANT_MAX_AXES];
    double stride[COURANT_MAX_AXES]; // in cells
} Lattice;

static double centre_of(const Grid *grid, const Lattice *lattice, int axis, int64_t index) {
    return axis < grid->axis_count
               ? axis_coordinate(&grid->axes[axis],
                                 floor(((double)index + 0.5) * lattice->stride[axis]) + 0.5)
               : 0;
}

static void visit_end(Walk *walk, double *point) {
    const Grid *grid = walk->c->grid;
    const Axis *axis = &grid->axes[walk->wall / 2];
    const bool is_high = walk->wall % 2;
    point[walk->wall / 2] = axis_coordinate(axis, is_high ? axis->cells->value - 0.5 : 0.5);
    if (is_excluded(grid, point))
        return;
    point[walk->wall / 2] = (is_high ? axis->max : axis->min)->value;
    check_point(walk, point);
}

// A region's boundary lies between a point inside it and a neighbour that is in the domain.
static void visit_hole(Walk *walk, const Lattice *lattice, const int64_t *index, const double *point) {
    const Grid *grid = walk->c->grid;
    if (term_value_at(grid->holes.items[walk->wall - FIRST_HOLE].covers, point) == 0)
        return;
    for (int direction = 0; direction < 2 * grid->axis_count; direction++) {
        const int axis = direction / 2;
        const int64_t next = index[axis] + (direction % 2 ? 1 : -1);
        double neighbour[COURANT_MAX_AXES] = {point[0], point[1], point[2]};
        neighbour[axis] = centre_of(grid, lattice, axis, next);
        if (next < 0 || next >= lattice->counts[axis] || is_excluded(grid, neighbour))
            continue;
        neighbour[axis] = (neighbour[axis] + point[axis]) / 2;
        check_point(walk, neighbour);
    }
}

static Lattice lattice_of(const Walk *walk, double most_points) {
    const Grid *grid = walk->c->grid;
    const int across = walk->wall < FIRST_HOLE ? walk->wall / 2 : COURANT_NONE;
    const double most = floor(pow(most_points, 1.0 / fmax(1, grid->axis_count - (across >= 0))));
    Lattice lattice = {{1, 1, 1}, {1, 1, 1}};
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const double cells = grid->axes[axis].cells->value;
        lattice.counts[axis] = axis == across ? 1 : (int64_t)fmin(cells, most);
        lattice.stride[axis] = cells / (double)lattice.counts[axis];
    }
    return lattice;
}

static void walk_lattice(Walk *walk, double most_points) {
    const Lattice lattice = lattice_of(walk, most_points);
    const int64_t total = lattice.counts[0] * lattice.counts[1] * lattice.counts[2];
    for (int64_t n = 0; n < total; n++) {
        const int64_t index[] = {n % lattice.counts[0], n / lattice.counts[0] % lattice.counts[1],
                                 n / lattice.counts[0] / lattice.counts[1]};
        double point[COURANT_MAX_AXES];
        for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
            point[axis] = centre_of(walk->c->grid, &lattice, axis, index[axis]);
        if (walk->wall < FIRST_HOLE)
            visit_end(walk, point);
        else
            visit_hole(walk, &lattice, index, point);
    }
}

// ---- With other params ----

// Where any steady condition on the wall holds for the subject; null if one holds everywhere.
static const Term *cover_of(const Walk *walk, const Quantity *subject) {
    Terms *terms = walk->c->terms;
    const Term *cover = term_number(terms, 0);
    EACH (index, walk->on_wall) {
        const Requirement *requirement = &walk->c->requirements.items[*index];
        if (requirement->subject != subject || !is_steady(requirement))
            continue;
        if (!requirement->where)
            return NULL;
        cover = term_binary(terms, OP_OR, cover, requirement->where);
    }
    return cover;
}

static void assume_of_wall(const Walk *walk) {
    Checker *c = walk->c;
    if (!walk->touches_domain && walk->wall < FIRST_HOLE)
        PUSH(c->arena, c->model->assumptions,
             (Assumption){
                 term_number(c->terms, 0), ALL_ALONG_WALL, walk->wall, c->grid->span,
                 "with these params, the domain reaches a wall that was excluded when this program was "
                 "built; build it again with the same --set"});
    for (int i = 0; i < walk->on_wall.count; i++) {
        const Requirement *requirement = &c->requirements.items[walk->on_wall.items[i]];
        const Term *cover = walk->was_bare[i] ? NULL : cover_of(walk, requirement->subject);
        if (cover && walk->wall >= FIRST_HOLE)
            assume_params_in(c->model, cover, requirement->span, "part of a 'where' on an excluded region");
        else if (cover)
            PUSH(c->arena, c->model->assumptions,
                 (Assumption){cover, ALL_ALONG_WALL, walk->wall, requirement->span,
                              "with these params, a part of this wall has no condition"});
    }
}

static void assume_of_holes(Checker *c) {
    static const char refusal[] =
        "with these params, this region covers the centre of no cell, or of every one";
    EACH (hole, c->grid->holes) {
        const Term *const sides[] = {hole->covers, term_unary(c->terms, OP_NOT, hole->covers)};
        for (int i = 0; i < COUNT_OF(sides); i++)
            PUSH(c->arena, c->model->assumptions,
                 (Assumption){sides[i], IN_SOME_CELL, NO_WALL, hole->span, refusal});
    }
}

// ---- The whole boundary ----

typedef struct Findings {
    bool *was_active, *was_covering;
    Shortages shortages;
} Findings;

// Gives whether the wall touches the domain.
static bool walk_wall(Checker *c, int wall, double most_points, Findings *findings) {
    Walk walk = {.c = c,
                 .wall = wall,
                 .was_active = findings->was_active,
                 .was_covering = findings->was_covering,
                 .shortages = &findings->shortages};
    bool varies = c->grid->holes.count > 0;
    for (int i = 0; i < c->requirements.count; i++) {
        if (c->requirements.items[i].wall != wall)
            continue;
        PUSH(c->arena, walk.on_wall, i);
        varies |= c->requirements.items[i].where != NULL;
    }
    walk.is_active = NEW_ARRAY(c->arena, bool, walk.on_wall.count + 1);
    walk.was_bare = NEW_ARRAY(c->arena, bool, walk.on_wall.count + 1);
    walk_lattice(&walk, varies ? most_points : 1);
    assume_of_wall(&walk);
    return walk.touches_domain;
}

// Whether any wall or component of the same written equation has the flag.
static bool any_of_relation(const Checker *c, const Requirement *requirement, const bool *flags) {
    for (int i = 0; i < c->requirements.count; i++)
        if (flags[i] && c->requirements.items[i].span.begin == requirement->span.begin)
            return true;
    return false;
}

// Gives whether every region has a boundary and every condition holds somewhere.
static bool walk_boundary(Checker *c, double most_points, Findings *findings, bool reports) {
    bool all_fine = true;
    findings->shortages.count = 0;
    for (int wall = 0; wall < FIRST_HOLE + c->grid->holes.count; wall++) {
        if (!grid_has_wall(c->grid, wall) || walk_wall(c, wall, most_points, findings) || wall < FIRST_HOLE)
            continue;
        all_fine = false;
        if (reports)
            error_at(c, c->grid->holes.items[wall - FIRST_HOLE].span,
                     "this region has no boundary: it covers the centre of no cell, or of every one; change "
                     "it, or use more cells");
    }
    if (!all_fine)
        return false;
    EACH (requirement, c->requirements) {
        if (any_of_relation(c, requirement, findings->was_active))
            continue;
        all_fine = false;
        if (reports)
            error_at(c, requirement->span, "%s",
                     any_of_relation(c, requirement, findings->was_covering)
                         ? "later conditions replace this one everywhere; remove it, or if they are to hold "
                           "together, put them in one block: on ... { a = ...; b = ... }"
                         : "this condition covers no part of the boundary; mend its 'where', or remove it");
    }
    return all_fine;
}

void check_coverage(Checker *c) {
    Findings findings = {NEW_ARRAY(c->arena, bool, c->requirements.count),
                         NEW_ARRAY(c->arena, bool, c->requirements.count),
                         {0}};
    if (!walk_boundary(c, COARSE_POINTS, &findings, false) && !walk_boundary(c, FINE_POINTS, &findings, true))
        return;
    EACH (shortage, findings.shortages)
        report_shortage(c, shortage);
    assume_of_holes(c);
}
