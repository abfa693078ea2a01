// What a method's region of stability allows.
#pragma once

#include "runtime/stability/arnoldi.h"

// The factor by which a step multiplies a mode of y' = λy, where z is λ·dt. Not for symplectic methods.
double region_amplification(const CourantMethod *method, double complex z);

// The longest step up to which a mode is stable; infinite for λ = 0. Some methods make every undamped wave
// grow a little, so a wave may grow as much as e-fold over `span`. A mode that grows of itself limits the
// step as the same mode would if it decayed.
double region_longest_step(const CourantMethod *method, double complex mode, double span);

// The shortest of those over a spectrum.
double region_limit(const CourantMethod *method, const Spectrum *spectrum, double span);

// Whether the fastest mode is an undamped oscillation, which this method makes grow at any step.
bool region_has_no_step(const CourantMethod *method, const Spectrum *spectrum);

// Whether no stencil joins one point to another, as in a model without a grid.
bool is_pointwise(const CourantModel *model);
