// Curves on one pair of axes, with a legend if there are several.
#pragma once

#include "runtime/io/picture/axes.h"
#include "runtime/io/picture/curve.h"

typedef struct NamedCurve {
    char *name;
    Curve curve;
} NamedCurve;

typedef struct CurvePlot {
    const NamedCurve *curves;
    int count;
    const char *x_name, *y_name;
    Range x, y;
    Title title;
    int zoom;
} CurvePlot;

bool curve_plot_draw(Canvas *canvas, const CurvePlot *plot, Error *error);
