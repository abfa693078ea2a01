#include "compiler/lower/weights.h"

#include "compiler/base/budget.h"

// Each weight is a derivative of a Lagrange polynomial: a coefficient of its numerator, multiplied out about
// `where`, over its denominator. For whole and half points both are exact in long double at any order in
// use, so a weight is rounded once.
void stencil_weights(double first, int count, double where, int derivative, double *weights) {
    spend((int64_t)count * count * (1 + derivative) * STEPS_FOR_TURN);
    for (int j = 0; j < count; j++) {
        long double coefficients[MAX_STENCIL_POINTS + 1] = {1};
        long double denominator = 1;
        for (int k = 0; k < count; k++) {
            if (k == j)
                continue;
            for (int power = derivative; power >= 0; power--)
                coefficients[power] =
                    (coefficients[power] * (where - first - k)) + (power ? coefficients[power - 1] : 0);
            denominator *= j - k;
        }
        for (int factor = 2; factor <= derivative; factor++)
            coefficients[derivative] *= factor;
        weights[j] = (double)(coefficients[derivative] / denominator);
    }
}
