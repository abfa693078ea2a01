// The size of a tile, from the caches and from what the backlog's sweeps touch.
#pragma once

#include "runtime/device/backlog.h"
#include "runtime/device/cuts.h"

typedef struct TileSizer {
    const Domain *domain;
    double point_size;
    double near_cache, far_cache; // bytes for each thread: its own second level, and its part of the last
    int threads;
    const char *refusal; // why there are no tiles; or null
    int64_t lanes;
    bool has_deep_halos; // among ranks
    int64_t
        given[COURANT_MAX_AXES + 1]; // lengths along the axes and the most skew, in place of its own; or 0
} TileSizer;

typedef struct TileSize {
    AxisCuts axes[COURANT_MAX_AXES];
    int64_t most_skew[COURANT_MAX_AXES];
} TileSize;

// Gives false if tiles would not pay, since the grid stays in the nearer caches anyway. COURANT_TILE in the
// environment is "off", or the lengths and the skew as in "64x4x2x8". COURANT_HALO is "deep" or "thin".
bool tile_sizer_open(TileSizer *sizer, const Domain *domain, const Storage *storage, int threads,
                     int64_t lanes);

TileSize tile_size_for(const TileSizer *sizer, const Demands *demands);
