// The principal symbol of a system: for each equation and unknown, the highest derivatives as a polynomial
// in the wave vector. Its coefficients are moments of the stencils.
#pragma once

#include "compiler/commands/explain/weights.h"

typedef struct Monomial {
    int powers[COURANT_MAX_AXES];
    double *coefficients; // one for each sample
} Monomial;

typedef struct SymbolEntry {
    int order; // or ABSENT
    LIST(Monomial) monomials;
} SymbolEntry;

typedef struct PrincipalSymbol {
    int size, axis_count;
    Samples samples;
    SymbolEntry *entries; // row by row
} PrincipalSymbol;

// Of the first `size` equations and unknowns.
PrincipalSymbol symbol_of(Arena *arena, const Solve *solve, int size, Samples samples, int axis_count);

// Those of the samples at which the scheme's error in lower derivatives cannot pass for the highest ones.
Samples symbol_clear_samples(Arena *arena, const Solve *solve, int size, Samples samples, const Grid *grid);

static inline const SymbolEntry *symbol_entry(const PrincipalSymbol *symbol, int row, int column) {
    return &symbol->entries[(row * symbol->size) + column];
}

// Without the factor i^order. The wave vector is in radians for each cell.
double symbol_value(const PrincipalSymbol *symbol, const SymbolEntry *entry, int sample,
                    const double wave[COURANT_MAX_AXES]);

// The least value of a function over the unit wave vectors.
typedef double WaveFunction(void *context, const double wave[COURANT_MAX_AXES]);
double least_over_directions(int axis_count, WaveFunction *function, void *context);
