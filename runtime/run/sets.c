#include "runtime/run/sets.h"

#include <stdlib.h>

#include "runtime/base/checksum.h"
#include "runtime/device/arrays.h"
#include "runtime/domain/incidence.h"
#include "runtime/domain/mesh.h"
#include "runtime/domain/rim.h"
#include "runtime/run/buffers.h"

// ---- The mesh ----

// Kernels read a little past the last end.
static bool adopt_elements(Run *run, DomainSet *set, Elements *elements) {
    set->count = elements->count;
    for (int end = 0; end < set->form->end_count; end++) {
        set->ends[end] =
            realloc(elements->ends[end], (size_t)(set->count + COURANT_MAX_LANES) * sizeof(int32_t));
        if (!set->ends[end])
            return run_fail_for_memory(run, NULL);
        elements->ends[end] = NULL;
    }
    return true;
}

static bool adopt_mesh(Run *run, Mesh *mesh) {
    Domain *domain = &run->domain;
    domain->sets[COURANT_VERTICES].count = mesh->vertex_count;
    for (int axis = 0; axis < 3; axis++) {
        domain->rest[axis] = mesh->coordinates[axis];
        mesh->coordinates[axis] = NULL;
    }
    domain->is_on_boundary = mesh->is_on_boundary;
    mesh->is_on_boundary = NULL;
    return adopt_elements(run, &domain->sets[COURANT_EDGES], &mesh->edges) &&
           adopt_elements(run, &domain->sets[COURANT_TRIANGLES], &mesh->triangles) &&
           adopt_elements(run, &domain->sets[COURANT_HINGES], &mesh->hinges) &&
           adopt_elements(run, &domain->sets[COURANT_TETS], &mesh->tets);
}

static bool build_mesh(Run *run) {
    Mesh mesh = {0};
    const bool is_built = run->model->mesh.make(&run->context, &mesh) && adopt_mesh(run, &mesh);
    mesh_free(&mesh);
    return is_built;
}

static bool give_rim(Run *run) {
    const int32_t *buffers = &run->model->mesh.rest[COURANT_REST_RIM];
    if (buffers[0] == COURANT_NONE && buffers[1] == COURANT_NONE && buffers[2] == COURANT_NONE)
        return true;
    const CourantBox edges = domain_points(&run->domain, courant_on_set(COURANT_EDGES));
    double *vectors = run_allocate(run, 3 * edges.high[0], sizeof *vectors);
    if (!vectors)
        return false;
    rim_find_vectors(&run->domain, vectors);
    for (int axis = 0; axis < 3; axis++)
        if (buffers[axis] != COURANT_NONE)
            storage_write(&run->storage, &run->context.buffers[buffers[axis]], &edges,
                          &vectors[axis * edges.high[0]]);
    free(vectors);
    return true;
}

static bool give_rest_shape(Run *run) {
    const Domain *domain = &run->domain;
    const CourantBox vertices = domain_points(domain, courant_on_set(COURANT_VERTICES));
    double *boundary = run_allocate(run, vertices.high[0], sizeof *boundary);
    for (int64_t i = 0; boundary && i < vertices.high[0]; i++)
        boundary[i] = domain->is_on_boundary[i];
    for (int i = 0; boundary && i < COURANT_REST_RIM; i++)
        if (run->model->mesh.rest[i] != COURANT_NONE)
            storage_write(&run->storage, &run->context.buffers[run->model->mesh.rest[i]], &vertices,
                          i == COURANT_REST_BOUNDARY ? boundary : domain->rest[i]);
    const bool is_given = boundary != NULL;
    free(boundary);
    return is_given && give_rim(run);
}

// ---- Sizes ----

static bool count_particles(Run *run, DomainSet *set) {
    const double count = run->context.slots[set->form->count_slot];
    if (!(count >= 0 && count <= INT32_MAX - COURANT_MAX_LANES && count == floor(count)))
        return run_fail(run, STATUS_BAD_INPUT, &set->form->site,
                        "a count of particles is a whole number from 0 to %d, not %g",
                        INT32_MAX - COURANT_MAX_LANES, count);
    set->count = (int64_t)count;
    return true;
}

bool sets_measure(Run *run) {
    const CourantModel *model = run->model;
    Domain *domain = &run->domain;
    if (!model->set_count)
        return true;
    domain->sets = run_allocate(run, model->set_count, sizeof *domain->sets);
    run->context.incidences = domain->incidences =
        run_allocate(run, (int64_t)model->set_count * COURANT_MAX_ENDS, sizeof *domain->incidences);
    if (!domain->sets || !domain->incidences)
        return false;
    domain->set_count = model->set_count;
    for (int32_t i = 0; i < model->set_count; i++)
        domain->sets[i].form = &model->sets[i];
    if (model->mesh.kind && !build_mesh(run))
        return false;
    for (DomainSet *set = domain->sets; set < domain->sets + domain->set_count; set++)
        if (set->form->count_slot != COURANT_NONE && !set->form->is_seeded && !count_particles(run, set))
            return false;
    domain->largest_set = domain_largest_set(domain);
    return true;
}

bool sets_can_hold(Run *run, const DomainSet *set, int64_t count, double own_bytes) {
    if (count > INT32_MAX - COURANT_MAX_LANES)
        return run_fail(run, STATUS_RUN_FAILED, &set->form->site,
                        "a set has at most %d elements, and this has more", INT32_MAX - COURANT_MAX_LANES);
    Domain grown = run->domain;
    grown.largest_set = index_max(grown.largest_set, count);
    const int32_t buffers = run->model->buffer_count;
    const double growth =
        storage_bytes(&run->storage, &grown, buffers) - storage_bytes(&run->storage, &run->domain, buffers);
    return run_has_room(run, growth + ((double)count * own_bytes), &set->form->site, "this set");
}

bool sets_fit_buffers(Run *run) {
    const Domain *domain = &run->domain;
    if (domain->largest_set == domain_largest_set(domain))
        return true;
    if (!buffers_renew(run))
        return false;
    for (int32_t i = 0; i < domain->set_count; i++)
        sets_give_places(run, &domain->sets[i], 0);
    return !run->model->mesh.kind || give_rest_shape(run);
}

// ---- Places and candidates ----

static CourantBox elements_of(const DomainSet *set) {
    return (CourantBox){.high = {set->count, 1, 1}};
}

void sets_give_places(Run *run, const DomainSet *set, int64_t first) {
    const CourantBox box = elements_of(set);
    for (int axis = 0; axis < set->form->dimensions; axis++)
        if (set->places[axis] && set->form->places[axis] != COURANT_NONE)
            storage_write(&run->storage, &run->context.buffers[set->form->places[axis]], &box,
                          set->places[axis] + first);
}

static bool take_places(Run *run, DomainSet *set) {
    const CourantBox box = elements_of(set);
    if (!sets_can_hold(run, set, set->count, set->form->dimensions * (double)sizeof(double)) ||
        !run_call(run, set->form->survey))
        return false;
    for (int axis = 0; axis < set->form->dimensions; axis++) {
        set->places[axis] = run_allocate(run, set->count, sizeof(double));
        if (!set->places[axis])
            return false;
        storage_read(&run->storage, &run->context.buffers[set->form->places[axis]], &box, set->places[axis]);
    }
    return run_is_sound(run);
}

bool sets_choose(Run *run, const DomainSet *set, int64_t before, double *is_chosen) {
    run->context.slots[COURANT_SLOT_ARGUMENT] = (double)before;
    if (!run_call(run, set->form->choose))
        return false;
    const CourantBox box = elements_of(set);
    storage_read(&run->storage, &run->context.buffers[set->form->chosen], &box, is_chosen);
    return run_is_sound(run);
}

static bool place_particles(Run *run, DomainSet *set) {
    if (!(set->form->is_seeded ? sets_seed : take_places)(run, set))
        return run_blame(run, &set->form->site);
    for (int axis = 0; set->count && axis < set->form->dimensions; axis++)
        set->places_crc = checksum(set->places_crc, set->places[axis], (size_t)set->count * sizeof(double));
    return true;
}

// ---- Links ----

// `values` has a row for each end, and one that says which elements make a link.
static bool take_link(Run *run, DomainSet *set, const double *values, int64_t maker) {
    const DomainSet *base = &run->domain.sets[set->form->base];
    for (int end = 0; end < set->form->end_count; end++) {
        const double index = values[(end * base->count) + maker];
        if (!(index >= 0 && index < (double)base->count && index == floor(index)))
            return run_fail(run, STATUS_BAD_INPUT, &set->form->site,
                            "at index %lld this joins %.15g, but the %s are numbered from 0 to %lld; leave "
                            "it out with 'where'",
                            (long long)maker, index, base->form->name, (long long)base->count - 1);
        set->ends[end][set->count] = (int32_t)index;
        for (int other = 0; other < end; other++)
            if (set->ends[other][set->count] == (int32_t)index)
                return run_fail(run, STATUS_BAD_INPUT, &set->form->site,
                                "at index %lld this joins %.15g to itself", (long long)maker, index);
    }
    set->count++;
    return true;
}

static bool take_links(Run *run, DomainSet *set, double *values) {
    const CourantSet *form = set->form;
    const CourantBox makers = domain_points(&run->domain, courant_on_set(form->base));
    const int64_t count = makers.high[0];
    for (int end = 0; end <= form->end_count; end++)
        storage_read(&run->storage, &run->context.buffers[form->joined[end]], &makers,
                     values + (end * count));
    for (int end = 0; end < form->end_count; end++) {
        set->ends[end] = run_allocate(run, count + COURANT_MAX_LANES, sizeof(int32_t));
        if (!set->ends[end])
            return false;
    }
    for (int64_t maker = 0; maker < count; maker++)
        if (values[(form->end_count * count) + maker] != 0 && !take_link(run, set, values, maker))
            return false;
    return true;
}

static bool make_links(Run *run, DomainSet *set) {
    const int64_t count = run->domain.sets[set->form->base].count;
    if (run->model->single_precision && (double)count > 2 / FLT_EPSILON)
        return run_fail(run, STATUS_BAD_INPUT, &set->form->site,
                        "single precision cannot tell more than %.0f indices apart", 2 / (double)FLT_EPSILON);
    double *values = run_allocate(run, (set->form->end_count + 1) * count, sizeof *values);
    const bool are_made = values && run_call(run, set->form->join) && take_links(run, set, values);
    free(values);
    return are_made;
}

static bool join(Run *run, int32_t number) {
    DomainSet *set = &run->domain.sets[number];
    if ((set->form->join && !make_links(run, set)) ||
        (set->form->radius_slot != COURANT_NONE && !sets_pair(run, set)) ||
        !run_reserve(run, domain_set_bytes(set), &set->form->site, "this set"))
        return false;
    return domain_index_set(&run->domain, number) || run_fail_for_memory(run, &set->form->site);
}

// The compiler relies on this order: the mesh, the particles and then the links, each as they are numbered.
bool sets_make(Run *run) {
    Domain *domain = &run->domain;
    bool ok = !run->model->mesh.kind || give_rest_shape(run);
    for (int32_t i = 0; ok && i < domain->set_count; i++)
        if (domain->sets[i].form->dimensions)
            ok = place_particles(run, &domain->sets[i]);
        else if (i < COURANT_FIRST_OWN_SET && domain->sets[i].form->end_count)
            ok = join(run, i);
    for (int32_t i = COURANT_FIRST_OWN_SET; ok && i < domain->set_count; i++)
        ok = !domain->sets[i].form->end_count || join(run, i);
    domain_free_places(domain);
    return ok;
}
