// Finds the fastest modes of a model's equations, in time and memory that hardly grow with its grid.
//
// Fast modes are local. So the grid is scanned, a window at a time, with a gauge that costs one difference,
// and only the stiffest spots are studied. None of these functions leaves a trace in the run.
#pragma once

#include "runtime/stability/arnoldi.h"

// One-sided stencils make a wall look stiffer than it is, so the stiffest spot away from walls is kept too.
enum { SPOT_ANYWHERE, SPOT_INSIDE, SPOT_COUNT };

typedef struct Spot {
    int64_t point[COURANT_MAX_AXES];
    double gauge;
} Spot;

typedef struct Survey {
    Jacobian jacobian;
    double *vectors;
    double most_windows; // in a scan; too few to cover the grid are spread evenly, out to its corners
    Spot spots[SPOT_COUNT];
} Survey;

// One that failed to open must still be closed.
bool survey_open(Survey *survey, Run *run, double most_windows);
void survey_close(Survey *survey);

// In each of these, `step` is roughly the step that is being taken.

// Finds the stiffest spots afresh.
bool survey_explore(Survey *survey, double step);

// Finds the modes at those spots, from Krylov spaces of `size` vectors.
bool survey_spectrum(Survey *survey, double step, int size, Spectrum *spectrum);

// Adds to that spectrum the modes that a wind carries out of a window, if there seems to be one. They fill an
// area rather than a line, so it takes a second search to find those at its edge.
bool survey_follow_wind(Survey *survey, double step, int size, Spectrum *spectrum);

// A number that rises and falls with the fastest mode, until the next call of one of those above.
bool survey_gauge(Survey *survey, double step, double *gauge);

// Shortens `*step` until it spans no more than about `angle` radians of the way that the rates depend on t.
bool survey_resolve_forcing(Survey *survey, double angle, double *step);

void survey_keep(Survey *survey, Archive *archive);
