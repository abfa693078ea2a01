// Checked model to IR: derivatives become stencils, conditions become rules for the points beyond walls,
// and the integrator becomes stages.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/ir/program.h"
#include "compiler/model/model.h"

// Gives null if there were errors: a grid may prove too small for its stencils, say.
Program *lower_model(Model *model, Diagnostics *diagnostics);
