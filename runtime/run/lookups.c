#include "runtime/run/lookups.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/search.h"

void lookups_free(Run *run) {
    free((void *)run->context.lookups);
    run->context.lookups = NULL;
    run->lookup_length = 0;
}

bool lookups_begin(Run *run) {
    lookups_free(run);
    run->lookup_length = 2 * (size_t)run->model->table_count;
    run->context.lookups = run_allocate(run, (int64_t)run->lookup_length, sizeof(double));
    return run->context.lookups != NULL;
}

bool lookups_add(Run *run, int32_t table, const Raster *rows) {
    const size_t start = run->lookup_length, count = (size_t)rows->axes[0].count;
    double *all = realloc((void *)run->context.lookups, (start + 2 * count) * sizeof *all);
    if (!all)
        return run_fail_for_memory(run, NULL);
    all[2 * (size_t)table] = (double)start;
    all[2 * (size_t)table + 1] = (double)count;
    memcpy(all + start, rows->axes[0].coordinates, count * sizeof *all);
    memcpy(all + start + count, rows->values, count * sizeof *all);
    run->context.lookups = all;
    run->lookup_length = start + 2 * count;
    return true;
}

// The rows on either side of a key. Beyond the ends, both are the nearest.
typedef struct Segment {
    const double *keys, *values;
    int64_t below, above, place;
} Segment;

static Segment segment_of(const CourantContext *context, double table, double key) {
    const double *entry = context->lookups + 2 * (size_t)table, *keys = context->lookups + (size_t)entry[0];
    const int64_t count = (int64_t)entry[1], place = count_up_to(keys, count, key);
    return (Segment){keys, keys + count, index_max(0, place - 1), index_min(place, count - 1), place};
}

static double slope_of(const Segment *s) {
    return s->below == s->above
               ? 0
               : (s->values[s->above] - s->values[s->below]) / (s->keys[s->above] - s->keys[s->below]);
}

double courant_lookup(const CourantContext *context, double table, double key) {
    const Segment s = segment_of(context, table, key);
    if (s.below == s.above)
        return isnan(key) ? key : s.values[s.below];
    return s.values[s.below] + slope_of(&s) * (key - s.keys[s.below]);
}

double courant_lookup_slope(const CourantContext *context, double table, double key) {
    const Segment segment = segment_of(context, table, key);
    return slope_of(&segment);
}

double courant_lookup_place(const CourantContext *context, double table, double key) {
    return (double)segment_of(context, table, key).place;
}
