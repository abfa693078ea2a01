// Which runs verify makes.
//
// The model runs as it is written; then precisely, if that is another thing; then with its steps halved,
// twice; then on three grids or meshes. Those three take the same steps, so that the steps' error drops out
// of their differences. But where shorter steps alone would only blur more, they shrink with the cells.
#pragma once

#include "compiler/commands/verify/ladder.h"

typedef enum Cause { CAUSE_CELLS, CAUSE_STEPS, CAUSE_OTHER, CAUSES } Cause;

typedef struct Study {
    Bench bench;
    double refinement; // the cells of the farthest grid over the model's; 0 leaves that to the cost
    const char *only;  // null, or the names to compare, between commas

    Subjects chosen;
    const Subjects *subjects; // those on the coarsest of the usual grids, where errors are added up
    LIST(Trial *) trials;
    const Trial *written, *precise;
    const double *answer; // the written run's values, for `subjects`
    Ladder ladders[CAUSES];
    bool is_interrupted;
    bool refines_both;       // the cells' runs shorten the steps too, and there are no others
    bool step_follows_cells; // it is constant, and written in terms of dx
} Study;

// Needs the first three members. Shows what goes wrong.
Status study_run(Study *study);
