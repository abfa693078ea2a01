// Which runs verify makes.
//
// The model runs as it is written; then precisely, if that is another thing; then with its steps halved,
// twice; then on three grids. Those three take the same steps, so that the steps' error drops out of their
// differences.
#pragma once

#include "compiler/commands/verify/estimate.h"
#include "compiler/commands/verify/trial.h"

typedef enum Cause { CAUSE_CELLS, CAUSE_STEPS, CAUSE_OTHER, CAUSES } Cause;

// The runs that measure one cause of error.
typedef struct Ladder {
    const Trial *rungs[LEVELS]; // from the coarsest; CAUSE_OTHER has only the last
    const Trial *own;           // with the model's own cells, or steps; null if there is no ladder
    double spacings[LEVELS];
    const char *obstacle; // why the runs could not be made, if they should have been
} Ladder;

typedef struct Study {
    Bench bench;
    double refinement; // the cells of the farthest grid over the model's; 0 leaves that to the cost
    int cells[COURANT_MAX_AXES];
    LIST(Trial *) trials;
    const Trial *written, *precise;
    Ladder ladders[CAUSES];
} Study;

// Needs the bench but for its subjects, and `refinement`. Shows what goes wrong.
Status study_run(Study *study, const char *only);

Points study_points(const Study *study, int subject);
Estimate study_estimate(const Study *study, Cause cause, int subject);

const char *study_name_cells(const Study *study, const int cells[COURANT_MAX_AXES]); // such as "64 x 32"
