#include "runtime/run/ranks.h"

#include <stdlib.h>

#include "runtime/base/resources.h"

bool ranks_check(Run *run) {
    const CourantModel *model = run->model;
    Cluster *cluster = run->plan.cluster;
    if (!cluster)
        return true;
    if (model->set_count)
        return run_fail(
            run, STATUS_BAD_INPUT, &model->grid_site,
            "only a grid can be split among ranks, and this model has a mesh or particles; run it as one "
            "process, which uses all of a machine's cores");
    if (!model->may_split)
        return run_fail(run, STATUS_BAD_INPUT, NULL,
                        "ranks cannot share a run on OpenCL; leave out --backend, or start one process");
    const uint64_t own[] = {model->text_digest, model->code_digest, (uint64_t)model->lanes};
    const uint64_t *all = cluster_share(cluster, own, sizeof own);
    for (int rank = 1; all && rank < cluster->active; rank++) {
        const uint64_t *other = &all[(size_t)rank * 3];
        if (other[0] != all[0] || other[1] != all[1])
            return run_fail(run, STATUS_BAD_INPUT, NULL,
                            "rank %d has another model than rank 0; give all the same files", rank);
        if (other[2] != all[2])
            return run_fail(
                run, STATUS_BAD_INPUT, NULL,
                "rank %d has another kind of processor than rank 0, and would round otherwise; build the "
                "model for one kind, with courant build --cpu",
                rank);
    }
    return true;
}

static bool choose_split(Run *run, int size) {
    Split *split = &run->domain.split;
    for (int i = 0; i < COURANT_MAX_AXES; i++) {
        const DomainAxis *axis = &run->domain.axes[i];
        split->axes[i] =
            (SplitAxis){.cells = axis->cells,
                        .halo = axis->halo,
                        .least = index_max(axis->form ? axis->form->least_cells : 1, axis->halo + 1),
                        .is_present = axis->form != NULL,
                        .periodic = axis->periodic};
    }
    if (!split_choose(split, size, &run->error))
        return false;
    const char *limit =
        split->is_given ? "COURANT_SPLIT gives no more parts" : "the grid does not split into more parts";
    if (split->ranks < size)
        run_tell(run, MESSAGE_WARNING, NULL, "%s, so %d of the %d ranks will wait idle",
                 run->domain.axis_count ? limit : "this model has no grid to split", size - split->ranks,
                 size);
    return true;
}

bool ranks_split(Run *run) {
    Cluster *cluster = run->plan.cluster;
    Split *split = &run->domain.split;
    if (!cluster)
        return true;
    const int cores = (int)cluster_min(cluster, resources_cores_each(cluster->roll.on_machine));
    if (!choose_split(run, cluster->roll.size))
        return false;
    cluster->active = split->ranks;
    if (cluster->roll.rank >= split->ranks)
        return false;
    if (split->ranks == 1)
        return true;
    split_take_rank(split, cluster->roll.rank);
    run->cluster = cluster;
    run->plan.threads = run->plan.threads ? run->plan.threads : cores;
    run->rank_memory = cluster_min(cluster, resources_memory(0) / cluster->roll.on_machine);
    run->first_traffic = cluster->traffic;
    run->storage.exchange = run_allocate(run, 1, sizeof(Exchange));
    return run->storage.exchange &&
           (exchange_open(run->storage.exchange, cluster, split) || run_fail_for_memory(run, NULL));
}

void ranks_close(Run *run) {
    if (run->storage.exchange)
        exchange_close(run->storage.exchange);
    free(run->storage.exchange);
    run->storage.exchange = NULL;
}

// Only generated code says which arrays it changes, so no halo is trusted across the runtime's own work.
bool ranks_call(Run *run, CourantProcedure *procedure) {
    exchange_forget_halos(run->storage.exchange);
    const bool went_on = !procedure || procedure(&run->context) == 0;
    const bool has_flushed = run_flush(run);
    exchange_forget_halos(run->storage.exchange);
    return has_flushed && went_on && run_is_sound(run);
}
