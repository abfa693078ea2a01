#include "runtime/device/tile_size.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/resources.h"
#include "runtime/cluster/exchange.h"

// Of a rank's part, which bounds what it computes twice and the depth of a deep halo.
enum { CELLS_FOR_SKEW = 16 };

// Points in a part, past which those that a deep halo has computed twice cost more than the messages it
// saves.
static const double largest_for_deep_halos = 1 << 19;
static const double row_bytes =
    32768; // the prefetchers gain more from long rows than the near cache from short
static const double deepest_skew = 64;  // by which memory's traffic is down to a few percent
static const double least_points = 2e4; // a thread, in a grid that is worth tiling

static bool read_given(TileSizer *sizer, const char *text) {
    for (int i = 0; i <= COURANT_MAX_AXES && *text; i++) {
        char *end = NULL;
        sizer->given[i] = index_max(0, index_min(INT32_MAX, strtol(text, &end, 10)));
        text = end + (*end != '\0');
    }
    return sizer->given[0] > 0;
}

static bool takes_deep_halos(double points) {
    const char *given = getenv("COURANT_HALO"); // NOLINT(concurrency-mt-unsafe): the runtime never sets one
    return given && *given ? strcmp(given, "deep") == 0 : points <= largest_for_deep_halos;
}

bool tile_sizer_open(TileSizer *sizer, const Domain *domain, const Storage *storage, int threads,
                     int64_t lanes) {
    *sizer = (TileSizer){
        .domain = domain, .point_size = (double)storage->point_size, .threads = threads, .lanes = lanes};
    const CourantBox cells = domain_points(domain, 0);
    const double points = (double)box_points(&cells) * split_share(&domain->split);
    const char *given = getenv("COURANT_TILE"); // NOLINT(concurrency-mt-unsafe): the runtime never sets one
    const bool is_given = given && *given;
    if (is_given && !read_given(sizer, given))
        sizer->refusal = "COURANT_TILE turns them off";
    else if (!domain->axis_count || (!is_given && points < least_points * threads))
        sizer->refusal = "with so few cells for each thread, the grid stays in the cache anyway";
    if (sizer->refusal)
        return false;
    Cluster *cluster = storage->exchange ? storage->exchange->cluster : NULL; // whose ranks must all agree
    const double sharers = (double)threads * (cluster ? cluster->roll.on_machine : 1);
    sizer->has_deep_halos = cluster_any(cluster, takes_deep_halos(points));
    sizer->near_cache = cluster_min(cluster, resources_near_cache());
    sizer->far_cache = fmax(sizer->near_cache, cluster_min(cluster, resources_cache() / sharers));
    return true;
}

static int64_t at_least(double number, int64_t least) {
    return index_max(least, (int64_t)number);
}

// One sweep's part of a tile is to stay in the near cache until the next reads it, if rows allow. What the
// sweeps leave for the next tile, which is as thick as the skew, is to stay in the far one.
static void choose_lengths(const TileSizer *sizer, const Demands *demands, int64_t *lengths,
                           int64_t *most_skew) {
    const Domain *domain = sizer->domain;
    const int slow = domain->axis_count - 1;
    const double near_points = sizer->near_cache / 2 / sizer->point_size / fmax(2, demands->widest_count);
    const double far_points = sizer->far_cache / 2 / sizer->point_size / fmax(2, demands->array_count);
    const double rim = 2 * (double)demands->reach[slow];
    double row = fmin(row_bytes / sizer->point_size, slow == 1 ? far_points / 16 : near_points / (8 + rim));
    row = 1.5 * row < (double)domain->axes[0].cells ? fmax(row, 256) : (double)domain->axes[0].cells;
    lengths[0] = (int64_t)(slow ? row : near_points / 8);
    *most_skew = (int64_t)deepest_skew;
    if (slow == 1) {
        lengths[1] = at_least((near_points / row) - rim, 8) / COURANT_BAND_ROWS * COURANT_BAND_ROWS;
        *most_skew = (int64_t)fmin(deepest_skew, fmax(16, far_points / row / 4));
    } else if (slow == 2) {
        const double side = sqrt(near_points / row);
        lengths[1] = at_least(2 * side, 32);
        lengths[2] = at_least(side / 2, 2);
        *most_skew = (int64_t)fmin(deepest_skew / 2, fmax(rim, sqrt(far_points / row) / 2));
    }
}

static AxisCuts cuts_of(const TileSizer *sizer, const Demands *demands, int axis, int64_t length) {
    const DomainAxis *along = &sizer->domain->axes[axis];
    const bool is_slow = axis == sizer->domain->axis_count - 1;
    const int64_t granule = axis ? 1 : sizer->lanes;
    AxisCuts cuts = {.cells = along->cells,
                     .margin = along->periodic ? along->halo + 1 : demands->margin[axis],
                     .skew = demands->skew[axis],
                     .granule = granule,
                     .window = (length + granule - 1) / granule * granule,
                     .shares = is_slow ? sizer->threads : 1,
                     .periodic = along->periodic};
    const Split *split = &sizer->domain->split;
    cuts.is_split = split_cuts(split, axis);
    if (cuts.is_split) {
        cuts.low = index_max(split->own.low[axis], 0);
        cuts.high = index_min(split->own.high[axis], along->cells);
        cuts.has_guests = sizer->has_deep_halos;
        cuts.reach = demands->reach[axis];
        cuts.thinnest = split_thinnest(split, axis);
    } else if (!is_slow && length >= along->cells)
        cuts.window = 0;
    return cuts;
}

TileSize tile_size_for(const TileSizer *sizer, const Demands *demands) {
    int64_t lengths[COURANT_MAX_AXES] = {1, 1, 1};
    int64_t most_skew = 0;
    choose_lengths(sizer, demands, lengths, &most_skew);
    most_skew = sizer->given[COURANT_MAX_AXES] ? sizer->given[COURANT_MAX_AXES] : most_skew;
    TileSize size = {0};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        AxisCuts *cuts = &size.axes[axis];
        *cuts = cuts_of(sizer, demands, axis, sizer->given[axis] ? sizer->given[axis] : lengths[axis]);
        if (axis >= sizer->domain->axis_count)
            *cuts = (AxisCuts){.cells = 1, .granule = 1, .shares = 1};
        size.most_skew[axis] =
            cuts->window ? index_min(most_skew * cuts->granule, cuts_most_skew(cuts)) : INT64_MAX;
        if (cuts->has_guests && !sizer->given[0])
            size.most_skew[axis] = index_min(size.most_skew[axis], cuts->thinnest / CELLS_FOR_SKEW);
    }
    return size;
}
