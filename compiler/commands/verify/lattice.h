// The points of one array on a grid of any fineness, and moving values from one such to another.
#pragma once

#include "compiler/model/model.h"

typedef struct Lattice {
    const Grid *grid; // null for the one point of a var
    int cells[COURANT_MAX_AXES];
    CourantStagger stagger;
} Lattice;

// Arrays on it are dense, with x running fastest.
size_t lattice_size(const Lattice *lattice);
void lattice_position(const Lattice *lattice, size_t index, double position[COURANT_MAX_AXES]);

// Puts NaN at the points that are excluded.
void lattice_mask(const Lattice *lattice, double *values);

// Each point's share of the domain's volume; NaN where it is excluded.
void lattice_weigh(const Lattice *lattice, double *weights);

// Interpolates onto a lattice that is no finer, and gives NaN where too few finite values are near. Returns
// false if memory runs out.
bool lattice_resample(const Lattice *from, const double *values, const Lattice *to, double *result);
