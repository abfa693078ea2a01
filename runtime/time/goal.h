// Where a march is to pause: at whichever comes first. Either may be infinite.
#pragma once

typedef struct Goal {
    double time, steps;
} Goal;
