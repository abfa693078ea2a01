#include "runtime/run/shuffles.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/run/searches.h"

enum {
    LEAST_SHUFFLED = 8192, // elements; fewer stay in the nearest caches in any order
    LEAST_CALM = 3,        // steps in a row, which make up for a shuffle and its undoing
    STEPS_BETWEEN = 16,    // reviews
    TOLERATED_SHARE = 8,   // one element in so many may be out of order
};

typedef struct Shuffle {
    Numbers serials; // as the context's list; empty if the set may not be shuffled
    Numbers last;    // what they were before they were last undone
    void *spare;     // room for an array
    bool is_shuffled;
    double since, calm; // the step at which the present run of steps began, and the length of the one before
    double reviewed;    // a sort since this step tells how orderly the set is
} Shuffle;

static double steps_taken(const Run *run) {
    return run->context.slots[COURANT_SLOT_STEPS];
}

static void count_up(Numbers *numbers) {
    for (int64_t i = 0; i < numbers->length; i++)
        numbers->items[i] = (int32_t)i;
}

bool shuffles_open(Run *run) {
    for (int32_t set = 0; set < run->model->set_count; set++) {
        if (!run->model->sets[set].shuffled_count)
            continue;
        if (!run->shuffles)
            run->shuffles = run_allocate(run, run->model->set_count, sizeof *run->shuffles);
        if (!run->shuffles || !numbers_resize(&run->shuffles[set].serials, run->domain.sets[set].count))
            return run_fail_for_memory(run, NULL);
        count_up(&run->shuffles[set].serials);
        run->shuffles[set].calm = INFINITY;
        run->context.lists[set] = run->shuffles[set].serials.items;
        run->context.list_lengths[set] = run->shuffles[set].serials.length;
    }
    return true;
}

void shuffles_close(Run *run) {
    for (int32_t set = 0; run->shuffles && set < run->model->set_count; set++) {
        free(run->shuffles[set].serials.items);
        free(run->shuffles[set].last.items);
        free(run->shuffles[set].spare);
    }
    free(run->shuffles);
    run->shuffles = NULL;
}

const int32_t *shuffles_serials(const Run *run, int32_t set) {
    return run->shuffles && run->shuffles[set].is_shuffled ? run->shuffles[set].serials.items : NULL;
}

int64_t shuffles_index_at(const Run *run, int32_t set, int64_t position) {
    const int32_t *serials = shuffles_serials(run, set);
    return serials ? serials[position] : position;
}

// ---- Moving arrays ----

typedef struct Move {
    const Numbers *order; // for each new position, the old one; or the other way, if `goes_back`
    bool goes_back;
    size_t size;
    char *array, *spare;
} Move;

static void set_aside(void *argument, int share, int share_count) {
    const Move *move = argument;
    const size_t first = (size_t)(move->order->length * share / share_count) * move->size;
    const size_t end = (size_t)(move->order->length * (share + 1) / share_count) * move->size;
    memcpy(move->spare + first, move->array + first, end - first);
}

static inline void move_run(const Move *move, int64_t first, int64_t end, size_t size) {
    const int32_t *order = move->order->items;
    char *to = move->array;
    const char *from = move->spare;
    for (int64_t i = first; move->goes_back && i < end; i++)
        memcpy(to + ((size_t)order[i] * size), from + ((size_t)i * size), size);
    for (int64_t i = first; !move->goes_back && i < end; i++)
        memcpy(to + ((size_t)i * size), from + ((size_t)order[i] * size), size);
}

static void bring_back(void *argument, int share, int share_count) {
    const Move move = *(const Move *)argument;
    const int64_t first = move.order->length * share / share_count;
    const int64_t end = move.order->length * (share + 1) / share_count;
    if (move.size == sizeof(double))
        move_run(&move, first, end, sizeof(double));
    else
        move_run(&move, first, end, sizeof(float));
}

static void move_array(Run *run, Move move) {
    thread_pool_run(run->device.pool, set_aside, &move, run->device.thread_count);
    thread_pool_run(run->device.pool, bring_back, &move, run->device.thread_count);
}

static void move_arrays(Run *run, int32_t set, const Numbers *order, bool goes_back) {
    const CourantSet *form = &run->model->sets[set];
    for (int32_t i = 0; i < form->shuffled_count; i++)
        move_array(run, (Move){order, goes_back, run->storage.point_size,
                               run->context.buffers[form->shuffled[i]].origin, run->shuffles[set].spare});
}

// ---- When ----

static void reorder(Run *run, int32_t set, const Numbers *order) {
    Shuffle *shuffle = &run->shuffles[set];
    move_arrays(run, set, order, false);
    move_array(run, (Move){order, false, sizeof(int32_t), (char *)shuffle->serials.items, shuffle->spare});
    run->shuffle_count++;
    shuffle->is_shuffled = true;
    shuffle->reviewed = steps_taken(run);
}

// Without the memory, the run is only slower.
static bool has_room(Run *run, Shuffle *shuffle) {
    if (!shuffle->spare && numbers_resize(&shuffle->last, shuffle->serials.length)) {
        shuffle->spare = malloc((size_t)shuffle->serials.length * run->storage.point_size);
        shuffle->last.length = 0;
    }
    return shuffle->spare != NULL;
}

// Gives how many steps may pass before it is looked at again.
static double review(Run *run, int32_t set) {
    Shuffle *shuffle = &run->shuffles[set];
    const double calm = steps_taken(run) - shuffle->since;
    if (fmax(calm, shuffle->calm) < LEAST_CALM)
        return LEAST_CALM - calm;
    const Bins *bins = searches_latest(run, set);
    if (!shuffle->is_shuffled && shuffle->last.length) {
        reorder(run, set, &shuffle->last);
        return 1;
    }
    if (!bins || steps_taken(run) <= shuffle->reviewed)
        return bins || calm == 0 ? 1 : STEPS_BETWEEN;
    if (bins->descents > shuffle->serials.length / TOLERATED_SHARE && has_room(run, shuffle)) {
        reorder(run, set, &bins->lists[COURANT_LIST_ORDER]);
        shuffle->reviewed += LEAST_CALM;
    }
    return STEPS_BETWEEN;
}

double shuffles_review(Run *run) {
    double patience = INFINITY;
    if (!run->shuffles || run->accelerator || run->model->until_steady)
        return patience;
    for (int32_t set = 0; set < run->model->set_count; set++)
        if (run->shuffles[set].serials.length >= LEAST_SHUFFLED)
            patience = fmin(patience, review(run, set));
    return patience;
}

void shuffles_undo(Run *run) {
    for (int32_t set = 0; run->shuffles && set < run->model->set_count; set++) {
        Shuffle *shuffle = &run->shuffles[set];
        if (steps_taken(run) > shuffle->since)
            shuffle->calm = steps_taken(run) - shuffle->since;
        shuffle->since = steps_taken(run);
        if (!shuffle->is_shuffled)
            continue;
        move_arrays(run, set, &shuffle->serials, true);
        shuffle->last.length = shuffle->serials.length;
        memcpy(shuffle->last.items, shuffle->serials.items, (size_t)shuffle->last.length * sizeof(int32_t));
        count_up(&shuffle->serials);
        shuffle->is_shuffled = false;
    }
}

// A solve within a step calls procedures of its own, which count as the step's.
int32_t shuffles_call(Run *run, CourantProcedure *procedure) {
    const CourantModel *model = run->model;
    const bool was_in_step = run->is_in_step;
    run->is_in_step |= procedure == model->advance || procedure == model->integrate ||
                       procedure == model->after_step || procedure == model->choose_step;
    if (!run->is_in_step)
        shuffles_undo(run);
    const int32_t status = procedure(&run->context);
    run->is_in_step = was_in_step;
    return status;
}
