// The points of a curve, in bounded memory: however many are added, what is kept draws the same.
#pragma once

#include <stdbool.h>

enum { CURVE_MAX_POINTS = 1 << 14 };

typedef struct CurvePoint {
    double x, y; // the curve has a gap where y is not finite
} CurvePoint;

// It starts as all zeros.
typedef struct Curve {
    CurvePoint *points;
    int count, capacity;
} Curve;

// Points come in the order of x. Gives false if memory runs out.
bool curve_add(Curve *curve, double x, double y);
void curve_free(Curve *curve);
