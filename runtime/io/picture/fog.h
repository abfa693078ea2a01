// A field as fog on an even lattice that fills a stage: how thick it is, and how much light reaches into it.
#pragma once

#include "runtime/io/picture/colour.h"
#include "runtime/io/picture/stage.h"

enum { FOG_LEVELS = 1024, FOG_BLOCK = 4 };

typedef struct Voxel {
    float level; // its value's place in the range, from 0 to FOG_LEVELS - 1
    float light; // the part of the lamp's that reaches it
} Voxel;

typedef struct Fog {
    int count[COURANT_MAX_AXES];  // at least 2
    int blocks[COURANT_MAX_AXES]; // of FOG_BLOCK voxels each way
    Voxel *voxels;                // first axis fastest, as are the blocks
    bool *is_foggy;               // whether anything can be seen between a block's voxels and the next's
    float clear_level;
    float density[FOG_LEVELS]; // the optical depth of a length of 1
} Fog;

// Fog thickens from the low end of the range, or from zero both ways under a diverging map. Gives false if
// memory runs out. It must be freed in any case.
bool fog_build(Fog *fog, const Frame *frame, const FrameItem *array, const Stage *stage, const ColourMap *map,
               Range range);
void fog_free(Fog *fog);

static inline int64_t fog_index(const int count[static COURANT_MAX_AXES], int i, int j, int k) {
    return ((int64_t)k * count[1] + j) * count[0] + i;
}
