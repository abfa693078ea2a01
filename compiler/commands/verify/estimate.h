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
    Points points;
    const double *values[LEVELS]; // from the coarsest run to the finest
    double spacings[LEVELS];      // of their cells or steps, in any unit
    const double *own;            // the values whose error is wanted
    bool is_own_finest;
    int order;              // that the scheme should have
    double rounding, noise; // differences that mean nothing; and that may come from tolerances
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
    double order;       // as observed in the root mean square; NaN if it cannot be
    double taken_order; // with which the error was extrapolated
    bool has_front;
    bool stalls_at_worst;          // the largest difference falls much more slowly than the rest
    bool is_erratic;               // it is not regular, and the two differences have unlike shapes
    Sizes gaps[2];                 // between the two coarser runs, and the two finer
    const struct Subject *subject; // on whose points those were taken
    Sizes error;
    double doubt; // what a whole order would change in the root mean square

    // At each point the error is own - fine + reach*(middle - fine), give or take the margin.
    const double *own, *middle, *fine;
    double reach[NORMS], margin[NORMS];
} Estimate;

Sizes points_measure(Points points, const double *values);

Estimate estimate_series(const Series *series);
Estimate estimate_difference(const Series *series); // whose last values have none of the error

// For a series that was erratic: takes the order from a wider one, whose middle run is its first.
Estimate estimate_again(const Series *series, const Series *wide);

// For a field with a jump, whose values are all on the finest grid. `shift` is its mean change if it moves
// by a cell of that.
Estimate estimate_front(const Series *series, double shift);

// Adds errors point by point, with their signs.
Sizes estimates_add(Points points, const Estimate *estimates, int count);
