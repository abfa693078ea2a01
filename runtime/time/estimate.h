// What passes between a method with an error estimate and the controller of its steps, for one unknown.
#pragma once

typedef struct ErrorEstimate {
    double absolute; // the controller's absolute tolerance
    double size;     // the largest size of the new value
    double error;    // the largest |error| / (absolute + tolerance*max(|old|, |new|))
} ErrorEstimate;
