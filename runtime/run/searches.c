#include "runtime/run/searches.h"

#include <stdlib.h>

#include "runtime/opencl/sorter.h"

typedef struct Searches {
    BinScratch scratch;
    Bins *bins;          // by search
    const Bins **latest; // by set
} Searches;

static bool open_searches(Run *run) {
    Searches *searches = run->searches = run_allocate(run, 1, sizeof *searches);
    if (!searches)
        return false;
    searches->bins = run_allocate(run, run->model->search_count, sizeof *searches->bins);
    searches->latest = (const Bins **)run_allocate(run, run->model->set_count, sizeof(Bins *));
    if (run->accelerator && !run->accelerator->device.has_doubles)
        return run_fail(run, STATUS_BAD_INPUT, NULL, "'near' needs a device that has double precision");
    return searches->bins && searches->latest;
}

void searches_close(Run *run) {
    Searches *searches = run->searches;
    if (!searches)
        return;
    for (int32_t i = 0; searches->bins && i < run->model->search_count; i++)
        bins_free(&searches->bins[i]);
    bin_scratch_free(&searches->scratch);
    free(searches->bins);
    free((void *)searches->latest);
    free(searches);
    run->searches = NULL;
}

const Bins *searches_latest(const Run *run, int32_t set) {
    return run->searches ? run->searches->latest[set] : NULL;
}

static BinRuler ruler_of(const DomainAxis *axis, const CourantSearch *search, int index) {
    BinRuler ruler = {0};
    if (!axis->form)
        return ruler;
    const double *faces = axis->coordinates.straight[1];
    const bool on_faces = (search->on_faces >> (unsigned)index) & 1U;
    ruler.period = axis->periodic ? faces[axis->cells] - faces[0] : 0;
    if (search->is_on_grid) {
        ruler.first_centre = axis->coordinates.straight[on_faces][0];
        ruler.last_centre = axis->coordinates.straight[on_faces][axis->cells - !on_faces];
        ruler.spacing = (axis->high - axis->low) / (double)axis->cells;
        ruler.overhang = (double)axis->halo * ruler.spacing;
    }
    return ruler;
}

static Cloud cloud_of(Run *run, const CourantSearch *search) {
    const double radius = run->context.slots[search->radius_slot];
    Cloud cloud = {.count = run->domain.sets[search->set].count,
                   .axis_count = search->axis_count,
                   .is_single = run->model->single_precision,
                   .radius = radius > 0 ? radius : 1,
                   .serials = shuffles_serials(run, search->set)};
    for (int axis = 0; axis < search->axis_count; axis++) {
        cloud.coordinates[axis] = run->context.buffers[search->buffers[axis]].origin;
        cloud.rulers[axis] = ruler_of(&run->domain.axes[axis], search, axis);
    }
    return cloud;
}

static int32_t first_list_of(const Run *run, int32_t search) {
    return run->model->set_count + (search * COURANT_SEARCH_LISTS);
}

static void publish_lists(Run *run, int32_t search) {
    const Numbers *lists = run->searches->bins[search].lists;
    for (int i = 0; i < COURANT_SEARCH_LISTS; i++) {
        run->context.lists[first_list_of(run, search) + i] = lists[i].items;
        run->context.list_lengths[first_list_of(run, search) + i] = lists[i].length;
    }
}

static void publish_layout(Run *run, const CourantSearch *search, const BinLayout *layout) {
    for (int index = 0; index < search->axis_count; index++) {
        const BinAxis *axis = &layout->axes[index];
        double *slots = &run->context.slots[search->first_slot + (index * COURANT_BIN_SLOTS)];
        slots[COURANT_BIN_ORIGIN] = axis->origin;
        slots[COURANT_BIN_SCALE] = axis->scale;
        slots[COURANT_BIN_BELOW] = axis->below;
        slots[COURANT_BIN_ABOVE] = axis->above;
        slots[COURANT_BIN_FIRST] = axis->first;
        slots[COURANT_BIN_LAST] = axis->last;
        slots[COURANT_BIN_COUNT] = axis->count;
    }
}

bool searches_fetch(Run *run) {
    for (int32_t search = 0; run->searches && search < run->model->search_count; search++) {
        Numbers *lists = run->searches->bins[search].lists;
        for (int i = 0; i < COURANT_SEARCH_LISTS; i++)
            if (!sorter_fetch(run->accelerator, first_list_of(run, search) + i, &lists[i]))
                return run_fail_for_memory(run, NULL);
        publish_lists(run, search);
    }
    return run_is_sound(run);
}

static bool sort_on_device(Run *run, const CourantSearch *search, const Cloud *cloud, Bins *bins) {
    const CourantArray *coordinates[COURANT_MAX_AXES] = {0};
    for (int axis = 0; axis < search->axis_count; axis++)
        coordinates[axis] = &run->context.buffers[search->buffers[axis]];
    return sorter_sort(run->accelerator, first_list_of(run, search->number), &bins->layout, cloud,
                       coordinates);
}

static bool sort_on_host(Run *run, const CourantSearch *search, const Cloud *cloud, Bins *bins) {
    if (!bins_sort(bins, &run->searches->scratch, cloud, run->device.pool, run->device.thread_count))
        return false;
    publish_lists(run, search->number);
    run->searches->latest[search->set] = bins;
    return true;
}

int32_t courant_sort(CourantContext *context, const CourantSearch *search) {
    Run *run = run_of(context);
    if (!run->searches && !open_searches(run)) {
        searches_close(run);
        return 1;
    }
    const Cloud cloud = cloud_of(run, search);
    Bins *bins = &run->searches->bins[search->number];
    if (!(run->accelerator ? sort_on_device : sort_on_host)(run, search, &cloud, bins))
        return !run_fail_for_memory(run, NULL);
    publish_layout(run, search, &bins->layout);
    run->sort_count++;
    return 0;
}
