// What the runs show about one field or var, all causes of error taken together.
#pragma once

#include "compiler/commands/verify/study.h"

typedef struct Assessment {
    const Subject *subject;
    Estimate causes[CAUSES];
    Finding finding; // the worst of theirs
    double size;     // its root mean square

    // Only if the finding is better than FINDING_DIVERGENT.
    Sizes total;
    Cause limit;
    double share;  // of its largest size during the run
    bool vanishes; // what it converges to is 0
    bool cancels;  // the total is much less than its parts
    bool blurs;    // shorter steps only add to the error of the cells
} Assessment;

Assessment assess(const Study *study, int subject);

bool assessment_is_swamped(const Assessment *assessment); // by its error

// By what factor a cause's spacing must fall for the total to fall tenfold; 1 if it need not.
double assessment_refinement(const Assessment *assessment, Cause cause);
