// Richardson's extrapolation from three runs, and whether it can be believed.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LEVELS = 3 };

// The numbers of one field or var. A point is left out where its weight or a value is not finite.
typedef struct Points {
    const double *weights;
    size_t count;
} Points;

typedef struct Series {
    const double *values[LEVELS]; // from the coarsest run to the finest
    double spacings[LEVELS];      // of their cells or steps, in any unit
    const double *own;            // the values whose error is wanted
    int order;                    // that the scheme should have
    double rounding, noise;       // differences that mean nothing; and that may come from tolerances
} Series;

// From the best to the worst.
typedef enum Finding {
    FINDING_ABSENT,     // there is no such source of error
    FINDING_NEGLIGIBLE, // the runs agree as well as rounding and tolerances let them; the error is a bound
    FINDING_REGULAR,
    FINDING_ROUGH, // they converge, but not as a power of the spacing
    FINDING_DIVERGENT,
    FINDING_UNKNOWN, // the runs could not be made
} Finding;

typedef enum Norm { NORM_MEAN, NORM_RMS, NORM_LARGEST, NORMS } Norm;

typedef struct Sizes {
    double in[NORMS];
    size_t worst; // the point of the largest
} Sizes;

typedef struct Estimate {
    Finding finding;
    double order;         // as observed in the root mean square; NaN if it cannot be
    double taken_order;   // with which the error was extrapolated
    bool stalls_at_worst; // the largest difference falls much more slowly than the rest
    Sizes gaps[2];        // between the two coarser runs, and the two finer
    Sizes error;
    double doubt; // what a whole order would change in the root mean square

    // At each point the error is own - fine + reach*(middle - fine), give or take the margin.
    const double *own, *middle, *fine;
    double reach[NORMS], margin[NORMS];
} Estimate;

Sizes points_measure(Points points, const double *values);

Estimate estimate_series(Points points, const Series *series);
Estimate estimate_difference(Points points, const double *own, const double *better, double rounding);

// Adds errors point by point, with their signs.
Sizes estimates_add(Points points, const Estimate *estimates, int count);
