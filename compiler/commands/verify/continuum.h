// Whether a model with sets is the same model on finer cells, or on a finer mesh.
#pragma once

#include "compiler/model/model.h"

typedef struct Continuum {
    bool has_cells;       // that stand for one, and so cause an error
    const char *obstacle; // why they cannot be refined; or null
    const char *reason;   // why a grid or a mesh that stands for none is kept as it is; or null
} Continuum;

Continuum continuum_of(Model *model);

bool set_follows_cells(const Model *model, int set); // finer ones give it other elements; so does the grid
