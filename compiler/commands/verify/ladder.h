// The runs that measure one cause of error, and what they say of a field or a var.
#pragma once

#include "compiler/commands/verify/estimate.h"
#include "compiler/commands/verify/trial.h"

typedef struct Rung {
    const Trial *trial;
    double spacing;
    const double *values; // on the points where it is compared
} Rung;

// Runs from the coarsest to the finest; or only the last, if that has none of the error.
typedef struct Comparison {
    const Subjects *subjects; // null if it has not been made
    Rung rungs[LEVELS];
} Comparison;

typedef struct Ladder {
    Rung own;        // with the model's own cells, or steps; without a trial if there is no ladder
    int order;       // that the scheme should have
    bool has_chance; // each run has particles at other random places, so a steady power may be luck
    Comparison usual;
    Comparison wide;            // from a grid that is coarser than the model's, through that, to the finest
    Comparison on_finest;       // the usual runs, for the subjects that have a front
    const double *front_shifts; // by subject
    const char *obstacle;       // why the runs could not be made, if they should have been
} Ladder;

Rung rung_of(Arena *arena, const Trial *trial, double spacing, const Subjects *subjects);

void comparison_add(Arena *arena, Comparison *comparison, const Trial *trial,
                    double spacing); // drops the first

void ladder_find_fronts(Arena *arena, Ladder *ladder);

bool ladder_can_compare(const Ladder *ladder, int subject); // not if its runs have other elements for it
Estimate ladder_estimate(const Ladder *ladder, const Outline *outline, int subject);
