// Takes the lines along one axis of a box to the amplitudes of their waves, and back.
#pragma once

#include "runtime/solve/algebra/holding.h"

// How a line goes on beyond an end: as its mirror image, or as the negative of that.
typedef enum Parity { PARITY_EVEN, PARITY_ODD } Parity;

// The points along an axis that are not idle. A mirror passes through the wall, so on faces through a point,
// and that point is idle if the parity is odd.
typedef struct Span {
    int64_t first, count;
    bool is_periodic, is_on_faces;
    Parity ends[2];
} Span;

typedef struct View {
    void *origin;
    int64_t strides[COURANT_MAX_AXES];
    bool is_single;
} View;

typedef struct Transform Transform;

// The radians from one point to the next, of the wave whose amplitude stands at this index.
double span_wavenumber(const Span *span, int64_t index);

// FFTW must have loaded. The memory goes with the holding, but transform_close must come first.
Transform *transform_open(Holding *holding, const Span spans[COURANT_MAX_AXES], int axis);
void transform_close(Transform *transform);

// The two views may be the same. Amplitudes are in double precision.
void transform_forward(const Transform *transform, const View *points, const View *amplitudes);
void transform_backward(const Transform *transform, const View *amplitudes, const View *points);
