// Reads the classic NetCDF formats (CDF-1, 2 and 5) straight from their bytes. It shares nothing with the
// code that writes them, so a golden test also shows that a file is well formed.
#pragma once

#include "compiler/commands/paths.h"

typedef struct Dimension {
    const char *name;
    size_t size;
    bool is_unlimited; // it counts the records
} Dimension;

typedef struct Variable {
    const char *name;
    LIST(Dimension) dimensions; // slowest first
    const double *values;       // null unless they are stored as floats or doubles
    size_t count;
} Variable;

typedef LIST(Variable) Variables;

// False if the file is of another kind, or is cut short.
bool classic_netcdf_read(Arena *arena, FileData file, Variables *variables);
