#include "compiler/commands/verify/census.h"

#include <math.h>

#include "runtime/domain/mesh_geometry.h"

static const double resolution = 0x1p24; // steps across a mesh, by which its vertices are told apart

// ---- Taking it ----

static uint64_t mixed(uint64_t digest, const void *bytes, size_t size) {
    return (31 * digest) + hash_bytes(bytes, size);
}

static uint64_t digest_of(const ElementSet *form, const DomainSet *set, const Domain *domain) {
    uint64_t digest = (uint64_t)set->count;
    for (int axis = 0; form->per_cell && axis < domain->axis_count; axis++)
        digest = mixed(digest, &domain->axes[axis].cells, sizeof(int64_t));
    for (int end = 0; set->count && end < form->end_count; end++)
        digest = mixed(digest, set->ends[end], (size_t)set->count * sizeof(int32_t));
    return digest;
}

static Spot corner_of(const Domain *domain, int set, int end, int64_t element) {
    const int32_t vertex = domain->sets[set].ends[end][element];
    return (Spot){domain->rest[0][vertex], domain->rest[1][vertex], domain->rest[2][vertex]};
}

static double size_of(const Domain *domain, int set, int64_t element) {
    const Spot first = corner_of(domain, set, 0, element);
    Spot span = spot_minus(corner_of(domain, set, 1, element), first);
    if (set == COURANT_TRIANGLES || set == COURANT_TETS)
        span = spot_cross(span, spot_minus(corner_of(domain, set, 2, element), first));
    return set == COURANT_TETS ? fabs(spot_dot(span, spot_minus(corner_of(domain, set, 3, element), first)))
                               : spot_norm(span);
}

static const double *sizes_of(Arena *arena, const Model *model, const Domain *domain, int set) {
    double *sizes = NEW_ARRAY(arena, double, domain->sets[set].count);
    const int source = set == COURANT_VERTICES ? mesh_cells(model) : set;
    for (int64_t element = 0; element < domain->sets[source].count; element++) {
        const double size = size_of(domain, source, element);
        if (source == set)
            sizes[element] = size;
        for (int end = 0; source != set && end < model->sets.items[source].end_count; end++)
            sizes[domain->sets[source].ends[end][element]] += size;
    }
    return sizes;
}

static bool needs_details(const Model *model, int set) {
    EACH (quantity, model->quantities)
        if ((*quantity)->kind == QUANTITY_STATE && courant_set_of((*quantity)->place.stagger) == set)
            return true;
    return set >= COURANT_FIRST_OWN_SET;
}

const Census *census_take(Arena *arena, const Model *model, const Domain *domain) {
    Census *all = model->sets.count ? NEW_ARRAY(arena, Census, model->sets.count) : NULL;
    for (int set = COURANT_VERTICES; set < model->sets.count; set++) {
        Census *census = &all[set];
        census->count = (size_t)domain->sets[set].count;
        if (!needs_details(model, set))
            continue;
        census->digest = digest_of(&model->sets.items[set], &domain->sets[set], domain);
        if (set < COURANT_FIRST_OWN_SET)
            census->sizes = sizes_of(arena, model, domain, set);
        for (int axis = 0; set == COURANT_VERTICES && axis < 3; axis++)
            census->places[axis] = arena_copy(arena, domain->rest[axis], census->count * sizeof(double));
    }
    return all;
}

// ---- Using it ----

bool census_is_comparable(const Census *from, const Census *to) {
    return from->digest == to->digest || (from->places[0] && from->count > to->count);
}

typedef struct Key {
    int64_t steps[3];
} Key;

static Key key_of(const Census *census, size_t vertex, const double extents[3]) {
    Key key = {0};
    for (int axis = 0; axis < 3; axis++)
        key.steps[axis] =
            extents[axis] > 0 ? llround(census->places[axis][vertex] / extents[axis] * resolution) : 0;
    return key;
}

static void carry_by_place(Arena *arena, const Census *from, const double *values, const Census *to,
                           double *result) {
    double extents[3] = {0};
    for (size_t i = 0; i < to->count; i++)
        for (int axis = 0; axis < 3; axis++)
            extents[axis] = fmax(extents[axis], fabs(to->places[axis][i]));
    const ArenaMark mark = arena_mark(arena);
    Table wanted = {0};
    for (size_t i = 0; i < to->count; i++) {
        const Key key = key_of(to, i, extents);
        table_put(arena, &wanted, &key, sizeof key, &result[i]);
    }
    for (size_t i = 0; i < from->count; i++) {
        const Key key = key_of(from, i, extents);
        double *place = table_get(&wanted, &key, sizeof key);
        if (place)
            *place = values[i];
    }
    arena_rewind(arena, mark);
}

void census_carry(Arena *arena, const Census *from, const double *values, const Census *to, double *result) {
    const bool is_same = from->digest == to->digest;
    for (size_t i = 0; i < to->count; i++)
        result[i] = is_same ? values[i] : NAN;
    if (!is_same && census_is_comparable(from, to))
        carry_by_place(arena, from, values, to, result);
}

const char *census_place(Arena *arena, const Census *census, size_t index) {
    const double *const *places = census->places;
    return places[0] ? arena_format(arena, "x = %.4g, y = %.4g, z = %.4g", places[0][index], places[1][index],
                                    places[2][index])
                     : arena_format(arena, "index %zu", index);
}
