#pragma once

#include "compiler/model/model.h"

// Takes out every `print`, `expect`, `save` and `draw`, for a run that is only studied.
void model_silence(Model *model);
