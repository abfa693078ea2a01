// What there is in a model that decides how it can be refined.
#pragma once

#include "compiler/commands/verify/continuum.h"
#include "compiler/commands/verify/jumps.h"
#include "compiler/ir/program.h"

#define SOLVES_TOLERANCE 1e-10 // the default, and that of the finer runs

typedef struct Outline {
    const Model *model;
    double tolerance; // of adaptive steps and of `to steady`
    int time_order;   // of the method
    double stiffness; // the longest stable step should go as the size of a cell to this power
    bool has_steps, adapts, can_stop, has_solves;
    bool is_linear; // with constant coefficients, so that it cannot be chaotic
    bool resamples; // a field in each step, which errs the more, the shorter the steps are
    bool trades;    // each step takes values from particles to the grid, which may do the same
    Jumps jumps;
    Continuum continuum;

    // Each of these has a source if the model has such a statement.
    Span draws_at_points, draws_in_steps; // random numbers
    Span counts_steps;                    // changes the state every so many steps
    Span iterates;                        // a step that does the same whatever its length

    // Sources of error that neither cells nor steps remove.
    bool has_loose_solves;
    bool has_missed_events; // that fall between constant steps
} Outline;

Outline outline_of(Model *model, const Program *program);

bool outline_names_cells(
    const Outline *outline); // they are a grid's or a built-in mesh's, and cause an error

// Names what causes error besides the cells and the steps; null if nothing does.
const char *outline_other_errors(Arena *arena, const Outline *outline);
