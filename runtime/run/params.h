// Gives a built program's model the plan's overrides, which `courant run` would have compiled in.
#pragma once

#include "runtime/run/run.h"

// Fills the slots that `setup` does, and fails if the model cannot honour an override.
bool params_apply(Run *run);

// The same in the middle of a run, whose grid must stay as it is.
bool params_change(Run *run);

// Of a name that ends at a blank, an equals sign or the text's end. Null if there is none.
const CourantParam *params_find(const CourantModel *model, const char *name);

// Whether two settings are of one param.
bool params_are_same(const char *a, const char *b);
