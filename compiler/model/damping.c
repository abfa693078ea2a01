// How damping changes the stability limit of a kick-drift method, on y'' = -y - 2ζy'.
#include <math.h>

#include "compiler/model/method.h"

typedef struct Oscillator {
    const Method *method;
    const double *kicker; // its amplification
    int kicker_degree;
    double damping; // 2ζ
} Oscillator;

// A kick of length τ changes the velocity by τ times the force times this, where z is -damping·τ.
static double kick_factor(const Oscillator *o, double z) {
    double factor = 0;
    for (int power = o->kicker_degree; power >= 1; power--)
        factor = (factor * z) + o->kicker[power];
    return factor;
}

// By Jury's test on the matrix of one step.
static bool is_stable(const Oscillator *o, double step) {
    double q[2] = {1, 0};
    double v[2] = {0, 1};
    for (int stage = 0; stage < o->method->stages; stage++) {
        const double length = o->method->kick[stage] * step;
        const double impulse = length * kick_factor(o, -o->damping * length);
        for (int column = 0; column < 2; column++) {
            v[column] -= impulse * (q[column] + (o->damping * v[column]));
            q[column] += o->method->drift[stage] * step * v[column];
        }
    }
    const double determinant = (q[0] * v[1]) - (q[1] * v[0]);
    return determinant <= 1 + 1e-12 && fabs(q[0] + v[1]) <= 1 + determinant;
}

double method_damped_limit(Arena *arena, const Method *method, const Method *kicker, double ratio) {
    const Oscillator oscillator = {method, method_amplification(arena, kicker), kicker->stages, 2 * ratio};
    const double increment = 1.0 / 1024;
    int count = 1;
    while (is_stable(&oscillator, (count + 1) * increment))
        count++;
    return count * increment;
}
