#include "runtime/solve/sets/pattern.h"

#include <stdlib.h>

#include "runtime/solve/algebra/lanes.h"

// ---- Places ----

static Place *place_at(const Pattern *pattern, CourantStagger stagger) {
    for (Place *place = pattern->places; place < pattern->places + pattern->place_count; place++)
        if (place->stagger == stagger)
            return place;
    return NULL;
}

static bool refuse_size(const Space *space) {
    return run_fail(space->run, STATUS_RUN_FAILED, &space->problem->site,
                    "this has too many couplings for a sparse matrix; use fewer elements");
}

static bool place_field(Pattern *pattern, Holding *holding, int32_t unknown) {
    const CourantProblem *problem = pattern->space->problem;
    Place *place = place_at(pattern, problem->unknowns[unknown].stagger);
    if (!place) {
        place = &pattern->places[pattern->place_count++];
        *place = (Place){.stagger = problem->unknowns[unknown].stagger,
                         .point_count = (int32_t)space_point_count(pattern->space, unknown),
                         .fields = holding_take(holding, problem->unknown_count, sizeof(int32_t))};
    }
    if (!place->fields)
        return false;
    pattern->place_of[unknown] = (int32_t)(place - pattern->places);
    pattern->rank_of[unknown] = place->field_count;
    place->fields[place->field_count++] = unknown;
    return true;
}

static bool number_nodes(Pattern *pattern, Holding *holding) {
    for (Place *place = pattern->places; place < pattern->places + pattern->place_count; place++) {
        place->first_node = pattern->node_count;
        place->first_row = pattern->size;
        pattern->node_count += place->point_count;
        pattern->size += place->point_count * place->field_count;
    }
    pattern->first_rows = holding_take(holding, pattern->node_count + 1, sizeof(int32_t));
    if (!pattern->first_rows)
        return false;
    for (const Place *place = pattern->places; place < pattern->places + pattern->place_count; place++)
        for (int32_t i = 0; i <= place->point_count; i++)
            pattern->first_rows[place->first_node + i] = place->first_row + i * place->field_count;
    return true;
}

static bool find_places(Pattern *pattern, Holding *holding) {
    const CourantProblem *problem = pattern->space->problem;
    if (space_size(pattern->space) >= INT32_MAX)
        return refuse_size(pattern->space);
    pattern->places = holding_take(holding, problem->unknown_count, sizeof(Place));
    pattern->place_of = holding_take(holding, problem->unknown_count, sizeof(int32_t));
    pattern->rank_of = holding_take(holding, problem->unknown_count, sizeof(int32_t));
    if (!pattern->places || !pattern->place_of || !pattern->rank_of)
        return false;
    for (int32_t i = 0; i < problem->unknown_count; i++)
        if (problem->unknowns[i].is_field && !place_field(pattern, holding, i))
            return false;
    return number_nodes(pattern, holding);
}

// ---- Following routes ----

// The elements of one set that end at each point, at whichever end.
typedef struct Star {
    int32_t *starts, *elements;
} Star;

// Numbers without repeats.
typedef struct Bag {
    int32_t *items, count;
    bool *has;
} Bag;

typedef struct Walk {
    const Pattern *pattern;
    const Domain *domain;
    Holding scratch;
    Star *stars; // by set
    Bag here, next, reached;
} Walk;

static bool bag_open(Bag *bag, Holding *holding, int64_t size) {
    bag->items = holding_take(holding, size, sizeof(int32_t));
    bag->has = holding_take(holding, size, sizeof(bool));
    return bag->items && bag->has;
}

static void bag_add(Bag *bag, int32_t item) {
    if (!bag->has[item])
        bag->items[bag->count++] = item;
    bag->has[item] = true;
}

static void bag_empty(Bag *bag) {
    while (bag->count > 0)
        bag->has[bag->items[--bag->count]] = false;
}

static bool find_star(Walk *walk, int32_t number) {
    const DomainSet *set = &walk->domain->sets[number];
    const int64_t point_count = walk->domain->sets[set->form->base].count;
    Star *star = &walk->stars[number];
    if (star->starts)
        return true;
    if (set->count * set->form->end_count >= INT32_MAX)
        return refuse_size(walk->pattern->space);
    star->starts = holding_take(&walk->scratch, point_count + 1, sizeof(int32_t));
    star->elements = holding_take(&walk->scratch, set->count * set->form->end_count, sizeof(int32_t));
    if (!star->starts || !star->elements)
        return false;
    for (int end = 0; end < set->form->end_count; end++)
        for (int64_t i = 0; i < set->count; i++)
            star->starts[set->ends[end][i]]++;
    for (int64_t i = 0; i < point_count; i++)
        star->starts[i + 1] += star->starts[i];
    for (int end = 0; end < set->form->end_count; end++)
        for (int32_t i = 0; i < set->count; i++)
            star->elements[--star->starts[set->ends[end][i]]] = i;
    return true;
}

static bool open_walk(Walk *walk) {
    const CourantProblem *problem = walk->pattern->space->problem;
    walk->stars = holding_take(&walk->scratch, walk->domain->set_count, sizeof(Star));
    if (!walk->stars)
        return false;
    for (const CourantRoute *route = problem->routes; route < problem->routes + problem->route_count; route++)
        for (int i = 0; i < route->hop_count; i++)
            if (route->hops[i] < 0 && !find_star(walk, -route->hops[i]))
                return false;
    return bag_open(&walk->here, &walk->scratch, walk->domain->largest_set) &&
           bag_open(&walk->next, &walk->scratch, walk->domain->largest_set) &&
           bag_open(&walk->reached, &walk->scratch, walk->pattern->node_count);
}

// Gives the set that it leads to.
static int32_t take_hop(Walk *walk, int32_t hop) {
    const DomainSet *set = &walk->domain->sets[abs(hop)];
    const Star *star = &walk->stars[abs(hop)];
    for (const int32_t *at = walk->here.items; at < walk->here.items + walk->here.count; at++)
        if (hop > 0)
            for (int end = 0; end < set->form->end_count; end++)
                bag_add(&walk->next, set->ends[end][*at]);
        else
            for (int32_t i = star->starts[*at]; i < star->starts[*at + 1]; i++)
                bag_add(&walk->next, star->elements[i]);
    bag_empty(&walk->here);
    const Bag empty = walk->here;
    walk->here = walk->next;
    walk->next = empty;
    return hop > 0 ? set->form->base : -hop;
}

static void follow_route(Walk *walk, const CourantRoute *route, int32_t point) {
    int32_t set = route->set;
    bag_add(&walk->here, point);
    for (int i = 0; i < route->hop_count; i++)
        set = take_hop(walk, route->hops[i]);
    const Place *goal = place_at(walk->pattern, courant_on_set(set));
    for (int32_t i = 0; i < walk->here.count; i++)
        bag_add(&walk->reached, goal->first_node + walk->here.items[i]);
    bag_empty(&walk->here);
}

// For a field on the grid that is solved for along with those on sets.
static void follow_coupling(Walk *walk, const CourantCoupling *coupling, int64_t point) {
    const Pattern *pattern = walk->pattern;
    const CourantBox from = space_points(pattern->space, coupling->row);
    const CourantBox to = space_points(pattern->space, coupling->column);
    int64_t goal = 0, stride = 1;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        int64_t index = point % from.high[axis] + coupling->offset[axis];
        if (walk->domain->axes[axis].periodic)
            index = index_wrap(index, to.high[axis]);
        if (index < 0 || index >= to.high[axis])
            return;
        goal += index * stride;
        point /= from.high[axis];
        stride *= to.high[axis];
    }
    bag_add(&walk->reached, pattern->places[pattern->place_of[coupling->column]].first_node + (int32_t)goal);
}

static void reach_from(Walk *walk, const Place *place, int32_t point) {
    const CourantProblem *problem = walk->pattern->space->problem;
    bag_empty(&walk->reached);
    bag_add(&walk->reached, place->first_node + point);
    for (int32_t i = 0; i < problem->route_count; i++)
        if (courant_on_set(problem->routes[i].set) == place->stagger)
            follow_route(walk, &problem->routes[i], point);
    for (int32_t i = 0; i < problem->coupling_count; i++)
        if (problem->unknowns[problem->couplings[i].row].stagger == place->stagger)
            follow_coupling(walk, &problem->couplings[i], point);
}

// ---- Links and entries ----

static int compare_nodes(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

// It only counts them, until there is room.
static bool list_links(Pattern *pattern, Walk *walk) {
    int64_t count = 0;
    for (const Place *place = pattern->places; place < pattern->places + pattern->place_count; place++)
        for (int32_t point = 0; point < place->point_count; point++) {
            reach_from(walk, place, point);
            if (pattern->links) {
                qsort(walk->reached.items, (size_t)walk->reached.count, sizeof(int32_t), compare_nodes);
                memcpy(pattern->links + count, walk->reached.items,
                       (size_t)walk->reached.count * sizeof(int32_t));
            }
            count += walk->reached.count;
            if (count >= INT32_MAX)
                return refuse_size(pattern->space);
            pattern->first_links[place->first_node + point + 1] = (int32_t)count;
        }
    return true;
}

static bool find_links(Pattern *pattern, Holding *holding, Walk *walk) {
    pattern->first_links = holding_take(holding, pattern->node_count + 1, sizeof(int32_t));
    if (!pattern->first_links || !open_walk(walk) || !list_links(pattern, walk))
        return false;
    pattern->links = holding_take(holding, pattern->first_links[pattern->node_count], sizeof(int32_t));
    return pattern->links && list_links(pattern, walk);
}

static bool measure_rows(Pattern *pattern, Holding *holding) {
    pattern->offsets = holding_take(holding, pattern->first_links[pattern->node_count], sizeof(int32_t));
    pattern->starts = holding_take(holding, pattern->size + 1, sizeof(int32_t));
    if (!pattern->offsets || !pattern->starts)
        return false;
    for (int32_t node = 0; node < pattern->node_count; node++) {
        int32_t length = 0;
        for (int32_t i = pattern->first_links[node]; i < pattern->first_links[node + 1]; i++) {
            pattern->offsets[i] = length;
            length += pattern_node_size(pattern, pattern->links[i]);
        }
        for (int32_t row = pattern->first_rows[node]; row < pattern->first_rows[node + 1]; row++)
            if (__builtin_add_overflow(pattern->starts[row], length, &pattern->starts[row + 1]))
                return refuse_size(pattern->space);
    }
    return true;
}

static bool list_columns(Pattern *pattern, Holding *holding) {
    pattern->columns = holding_take(holding, pattern->starts[pattern->size], sizeof(int32_t));
    int32_t *next = pattern->columns;
    for (int32_t node = 0; next && node < pattern->node_count; node++)
        for (int32_t row = 0; row < pattern_node_size(pattern, node); row++)
            for (int32_t i = pattern->first_links[node]; i < pattern->first_links[node + 1]; i++)
                for (int32_t k = 0; k < pattern_node_size(pattern, pattern->links[i]); k++)
                    *next++ = pattern->first_rows[pattern->links[i]] + k;
    return pattern->columns != NULL;
}

bool pattern_find(Pattern *pattern, Holding *holding) {
    *pattern = (Pattern){.space = &holding->space};
    Walk walk = {
        .pattern = pattern, .domain = &holding->space.run->domain, .scratch = {.space = holding->space}};
    const bool has_links = find_places(pattern, holding) && find_links(pattern, holding, &walk);
    holding_release(&walk.scratch);
    return has_links && measure_rows(pattern, holding) && list_columns(pattern, holding);
}

int32_t pattern_link(const Pattern *pattern, int32_t from, int32_t to) {
    const int32_t first = pattern->first_links[from];
    const int32_t *found =
        bsearch(&to, pattern->links + first, (size_t)(pattern->first_links[from + 1] - first), sizeof to,
                compare_nodes);
    return found ? (int32_t)(found - pattern->links) : COURANT_NONE;
}

// ---- Lists ----

int32_t pattern_row(const Pattern *pattern, int32_t unknown, const int64_t point[COURANT_MAX_AXES]) {
    const Place *place = &pattern->places[pattern->place_of[unknown]];
    const CourantBox box = space_points(pattern->space, unknown);
    const int64_t number = point[0] + box.high[0] * (point[1] + box.high[1] * point[2]);
    return place->first_row + (int32_t)number * place->field_count + pattern->rank_of[unknown];
}

// One of the two lists is null.
static void copy_field(const Pattern *pattern, const Vector *vector, int32_t unknown, const double *from,
                       double *to) {
    const CourantBox box = space_points(pattern->space, unknown);
    const bool is_single = space_is_single(pattern->space);
    const int64_t stride = pattern->places[pattern->place_of[unknown]].field_count;
    for (int64_t k = 0; k < box.high[2]; k++)
        for (int64_t j = 0; j < box.high[1]; j++) {
            void *row = vector_address(vector, unknown, 0, j, k);
            const int64_t first = pattern_row(pattern, unknown, (int64_t[]){0, j, k});
            for (int64_t i = 0; to && i < box.high[0]; i++)
                to[first + i * stride] = load_one(is_single, row, i);
            for (int64_t i = 0; from && i < box.high[0]; i++)
                store_one(is_single, row, i, from[first + i * stride]);
        }
}

void pattern_gather(const Pattern *pattern, const Vector *vector, double *list) {
    const CourantProblem *problem = pattern->space->problem;
    for (int32_t i = 0; i < problem->unknown_count; i++) {
        vector_fetch(vector, pattern->space, i);
        if (problem->unknowns[i].is_field)
            copy_field(pattern, vector, i, NULL, list);
    }
}

void pattern_scatter(const Pattern *pattern, const double *list, Vector *vector) {
    const CourantProblem *problem = pattern->space->problem;
    for (int32_t i = 0; i < problem->unknown_count; i++) {
        if (problem->unknowns[i].is_field)
            copy_field(pattern, vector, i, list, NULL);
        else
            vector->numbers[i] = 0;
        vector_publish(vector, pattern->space, i);
    }
}
