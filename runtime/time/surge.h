// Notices when a step changes the states much faster than the steps before it did. That costs almost nothing,
// and is the first sign that a stability limit has been passed since it was last checked.
#pragma once

#include "runtime/time/scheme.h"

typedef struct Speeds {
    double usual;  // the greatest between the last two checks
    double recent; // the greatest since
} Speeds;

typedef struct Surge {
    const Scheme *scheme;
    Speeds *speeds; // one for each unknown
} Surge;

bool surge_open(Surge *surge, const Scheme *scheme);
void surge_close(Surge *surge);

// The greatest factor by which the latest step, of this length, was faster than is usual. If `sizes` gives
// one for each unknown, those that hardly changed for their size are left out.
double surge_factor(const Surge *surge, double step, const double *sizes);

void surge_note_step(Surge *surge, double step);
void surge_note_check(Surge *surge);

void surge_keep(Surge *surge, Archive *archive);
