// The points of one array on a set or on a grid of any fineness, and moving values from one such to another.
#pragma once

#include "compiler/commands/verify/census.h"
#include "compiler/commands/verify/grids.h"

typedef struct Lattice {
    const Grid *grid; // null for the one point of a var, and for a set
    Cells cells;
    CourantStagger stagger;
    const Census *census; // of a set, once a run has made it; else null
} Lattice;

// Arrays on it are dense, with x running fastest.
size_t lattice_size(const Lattice *lattice);
void lattice_position(const Lattice *lattice, size_t index, double position[COURANT_MAX_AXES]);

bool lattice_is_field(const Lattice *lattice);

// Puts NaN at the points that are excluded.
void lattice_mask(const Lattice *lattice, double *values);

// Each point's share of the domain's volume; NaN where it is excluded.
void lattice_weigh(const Lattice *lattice, double *weights);

// Gives NaN where too few finite values are near. The work takes memory from the arena, and gives it back.
void lattice_resample(Arena *arena, const Lattice *from, const double *values, const Lattice *to,
                      double *result);

// Differences along the axes, away from walls and excluded regions.
typedef struct Steepness {
    double across_one, across_four; // the largest, over so many cells
    double mean;                    // of those across one, added over the axes
    size_t count;                   // of those across one that exceed `threshold`
    double threshold;
} Steepness;

void lattice_add_steepness(const Lattice *lattice, const double *values, Steepness *steepness);
