// Decides when a run `to steady` has settled, or never will.
//
// The states are compared over stretches of steps, each a tenth as long as the run so far. A state is quiet
// if its change is falling, so fast that all the change still to come is within the tolerance. A slow decay
// is not, however small its change; and a turning point does not last for several stretches.
#pragma once

#include "runtime/run/unknowns.h"
#include "runtime/time/triggers.h"

typedef struct Settling {
    double largest;    // size that it has been seen to have
    double speed;      // over the latest stretch
    double step_speed; // over its first step
    double forced;     // the rate that the rounding of multipliers can give it
    double top_speed;  // over any stretch
} Settling;

typedef struct Steady {
    Unknowns unknowns;
    double reserved_bytes;
    Settling *records;
    Storage storage;
    CourantArray *kept_fields;           // the snapshot, by unknown
    double *kept_vars, *sizes, *changes; // likewise

    double next_step; // the count of steps at which to look again; infinite unless the run is `to steady`
    double snapshot_step, snapshot_time;
    int quiet_stretches;
    bool is_settled;

    double step_cap; // for adaptive steps

    // The greatest speed since the count of steps last doubled, and in the doubling before.
    double era_end, peak_speed, earlier_peak_speed;
    int32_t fastest;
    bool is_implicit; // the latest step was
} Steady;

// One that failed to open must still be closed.
bool steady_open(Steady *steady, Run *run);
void steady_close(Steady *steady);

// To be called after any steps, and at the latest when their count reaches `next_step`. Fails if the run will
// never settle.
bool steady_look(Steady *steady, const Triggers *triggers);

void steady_keep(Steady *steady, Archive *archive);
