// The weights of finite differences and of interpolation.
#pragma once

enum { MAX_STENCIL_POINTS = 32 };

// With points at first, first + 1, ... (count of them), finds the weights that give the derivative of this
// order, at `where`, of the polynomial through them. Order 0 is its value.
void stencil_weights(double first, int count, double where, int derivative, double *weights);
