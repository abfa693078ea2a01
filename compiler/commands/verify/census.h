// The elements that a set had in one run, and moving values from those to another run's.
#pragma once

#include "compiler/model/model.h"
#include "runtime/domain/grid.h"

typedef struct Census {
    size_t count;
    uint64_t digest;         // equal in two runs if they have the same elements
    const double *sizes;     // on a mesh: lengths, areas or volumes, up to a factor. Else null
    const double *places[3]; // of a mesh's vertices; else null
} Census;

// One for each set, by its number; null if there are none.
const Census *census_take(Arena *arena, const Model *model, const Domain *domain);

// A built-in mesh has all the vertices of one that it splits.
bool census_is_comparable(const Census *from, const Census *to);

// Gives NaN at each element that `from` lacks.
void census_carry(Arena *arena, const Census *from, const double *values, const Census *to, double *result);

const char *census_place(Arena *arena, const Census *census, size_t index); // such as "index 3"
