#include "runtime/stability/tiling.h"

#include <stdlib.h>

// Eight points hold the wave numbers that limit the usual schemes. Fewer than four are no use.
enum { GOOD_PERIOD = 8, LEAST_PERIOD = 4 };

// The period is even, so that it holds the shortest wave.
CourantBox tiling_make_room(const Domain *domain, CourantBox *window) {
    CourantBox bordered = *window;
    for (int i = 0; i < domain->axis_count; i++) {
        const DomainAxis *axis = &domain->axes[i];
        const int64_t size = window->high[i] - window->low[i];
        const int64_t border =
            index_max(axis->halo, index_min(2 * axis->halo, (axis->cells - GOOD_PERIOD) / 2));
        const int64_t period = index_min(size, axis->cells - 2 * border) / 2 * 2;
        if (period < LEAST_PERIOD || (axis->periodic && size == axis->cells))
            continue;
        window->low[i] = index_max(border, index_min(window->low[i], axis->cells - border - period));
        window->high[i] = window->low[i] + period;
        bordered.low[i] = window->low[i] - border;
        bordered.high[i] = window->high[i] + border;
    }
    return bordered;
}

static int64_t wrapped_index(const CourantBox *box, const int64_t point[COURANT_MAX_AXES]) {
    int64_t index = 0;
    for (int axis = COURANT_MAX_AXES - 1; axis >= 0; axis--) {
        const int64_t size = box->high[axis] - box->low[axis];
        index = index * size + ((point[axis] - box->low[axis]) % size + size) % size;
    }
    return index;
}

static void find_sources(Tiling *tiling, const Unknown *outer, const Unknown *inner) {
    for (int64_t n = 0; n < outer->count; n++) {
        int64_t point[COURANT_MAX_AXES];
        box_point(&outer->box, n, point);
        tiling->sources[outer->first + n] =
            inner->first + (unknown_is_field(inner) ? wrapped_index(&inner->box, point) : 0);
    }
}

bool tiling_open(Tiling *tiling, const Unknowns *window, const CourantBox *bordered) {
    Run *run = window->run;
    *tiling = (Tiling){0};
    if (!unknowns_open(&tiling->bordered, run, NULL))
        return false;
    unknowns_narrow(&tiling->bordered, bordered);
    const int64_t length = tiling->bordered.length;
    tiling->values = run_allocate(run, 2 * length, sizeof(double));
    tiling->sources = tiling->values ? run_allocate(run, length, sizeof(int64_t)) : NULL;
    if (!tiling->sources)
        return false;
    tiling->scratch = tiling->values + length;
    unknowns_read(&tiling->bordered, tiling->values);
    for (int32_t i = 0; i < window->count; i++)
        find_sources(tiling, &tiling->bordered.items[i], &window->items[i]);
    return true;
}

void tiling_close(Tiling *tiling) {
    if (tiling->sources)
        unknowns_write(&tiling->bordered, tiling->values);
    free(tiling->sources);
    free(tiling->values);
    unknowns_close(&tiling->bordered);
    *tiling = (Tiling){0};
}

void tiling_repeat(const Tiling *tiling, const double *values, const double *nudged) {
    if (!tiling->sources)
        return;
    for (int64_t n = 0; n < tiling->bordered.length; n++)
        tiling->scratch[n] = tiling->values[n] + (nudged[tiling->sources[n]] - values[tiling->sources[n]]);
    unknowns_write(&tiling->bordered, tiling->scratch);
}
