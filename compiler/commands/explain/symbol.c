#include "compiler/commands/explain/symbol.h"

#include <string.h>

#include "compiler/commands/explain/form.h"

// Of the sizes of a moment's terms. Single precision rounds it by less.
static const double negligible = 1e-5;

// Applied to the monomial x^p/p!, a stencil gives the coefficient of that derivative.
static double moment_of(const Row *row, int column, const int powers[COURANT_MAX_AXES]) {
    double sum = 0, size = 0;
    EACH (weight, row->weights) {
        double term = weight->column == column ? weight->value : 0;
        for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
            for (int power = 1; power <= powers[axis]; power++)
                term *= weight->distance[axis] / power;
        sum += term;
        size += fabs(term);
    }
    return fabs(sum) > negligible * size ? sum : 0;
}

typedef struct Reading {
    Arena *arena;
    Samples samples;
    int row, column;
} Reading;

static void add_monomial(const Reading *reading, Monomial monomial, SymbolEntry *entry) {
    monomial.coefficients = NEW_ARRAY(reading->arena, double, reading->samples.count);
    bool is_there = false;
    for (int i = 0; i < reading->samples.count; i++) {
        const Row *row = &reading->samples.items[i].rows[reading->row];
        monomial.coefficients[i] = moment_of(row, reading->column, monomial.powers);
        is_there |= monomial.coefficients[i] != 0;
    }
    if (is_there)
        PUSH(reading->arena, entry->monomials, monomial);
}

// Moments of derivatives that the equation does not have are the scheme's error, and are left out. An order
// whose coefficients are 0 everywhere gives way to the next.
static SymbolEntry read_entry(const Reading *reading, const Solve *solve) {
    const Quantity *unknown = solve->equations.items[reading->column].unknown;
    SymbolEntry entry = {.order = form_order(reading->arena, solve, reading->row, unknown, ANY_AXIS)};
    int most[COURANT_MAX_AXES] = {0};
    for (int axis = 0; entry.order > 0 && axis < COURANT_MAX_AXES; axis++)
        most[axis] = form_order(reading->arena, solve, reading->row, unknown, axis);
    const int written = entry.order;
    for (; entry.order > ABSENT; entry.order--) {
        for (int x = 0; x <= most[0]; x++)
            for (int y = 0; y <= most[1] && x + y <= entry.order; y++)
                if (entry.order - x - y <= most[2])
                    add_monomial(reading, (Monomial){.powers = {x, y, entry.order - x - y}}, &entry);
        if (entry.monomials.count && (entry.order > 0 || written == 0))
            return entry;
    }
    return (SymbolEntry){.order = written > 0 ? written : ABSENT};
}

PrincipalSymbol symbol_of(Arena *arena, const Solve *solve, int size, Samples samples, int axis_count) {
    const PrincipalSymbol symbol = {size, axis_count, samples, NEW_ARRAY(arena, SymbolEntry, size * size)};
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            symbol.entries[(row * size) + column] =
                read_entry(&(Reading){arena, samples, row, column}, solve);
    return symbol;
}

double symbol_value(const PrincipalSymbol *symbol, const SymbolEntry *entry, int sample,
                    const double wave[COURANT_MAX_AXES]) {
    const double *widths = symbol->samples.items[sample].widths;
    double sum = 0;
    EACH (monomial, entry->monomials) {
        double term = monomial->coefficients[sample];
        for (int axis = 0; axis < symbol->axis_count; axis++)
            for (int power = 0; power < monomial->powers[axis]; power++)
                term *= wave[axis] / widths[axis];
        sum += term;
    }
    return sum;
}

// ---- Where the moments can be believed ----
//
// A difference for one derivative has moments of higher ones too, each smaller by a cell's width. On a
// stretched grid, a strong wind thus looks like diffusion of either sign.

static double moment_along(const Reading *reading, int sample, int axis, int order) {
    int powers[COURANT_MAX_AXES] = {0};
    powers[axis] = order;
    return moment_of(&reading->samples.items[sample].rows[reading->row], reading->column, powers);
}

static double spread_of(const Reading *reading, int axis, int order) {
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < reading->samples.count; i++) {
        least = fmin(least, moment_along(reading, i, axis, order));
        most = fmax(most, moment_along(reading, i, axis, order));
    }
    return most - least;
}

// On even cells a uniform diffusivity has no such error, unless a flux of low order adds it everywhere.
static bool is_plain_diffusion(const Reading *reading, const Solve *solve, int axis) {
    enum { LOW_ORDERS = 7 };
    Makeup makeup = {0};
    form_note_makeup(reading->arena, solve->equations.items[reading->row].residual, &makeup);
    return !(makeup.flux_orders & LOW_ORDERS) &&
           spread_of(reading, axis, 2) <= 0.01 * fabs(moment_along(reading, 0, axis, 2));
}

// The moment of order 0 counts only as far as it may be the slope of a wind.
static void mark_blurred(const Reading *reading, int axis, int order, bool *is_blurred) {
    const double winds = spread_of(reading, axis, 1);
    for (int i = 0; i < reading->samples.count; i++) {
        const double width = reading->samples.items[i].widths[axis];
        double blur = width * fmin(fabs(moment_along(reading, i, axis, 0)), winds / width);
        for (int lower = 1; lower < order; lower++)
            blur = width * (blur + fabs(moment_along(reading, i, axis, lower)));
        is_blurred[i] |= fabs(moment_along(reading, i, axis, order)) < blur / 2;
    }
}

Samples symbol_clear_samples(Arena *arena, const Solve *solve, int size, Samples samples, const Grid *grid) {
    const int axis_count = grid->axis_count;
    const PrincipalSymbol symbol = symbol_of(arena, solve, size, samples, axis_count);
    bool *is_blurred = NEW_ARRAY(arena, bool, samples.count);
    for (int i = 0; i < size * size; i++) {
        const Reading reading = {arena, samples, i / size, i % size};
        const int order = symbol.entries[i].order;
        EACH (monomial, symbol.entries[i].monomials)
            for (int axis = 0; order > 1 && axis < axis_count; axis++)
                if (monomial->powers[axis] == order &&
                    !(order == 2 && !grid->axes[axis].map && is_plain_diffusion(&reading, solve, axis)))
                    mark_blurred(&reading, axis, order, is_blurred);
    }
    Samples clear = {0};
    for (int i = 0; i < samples.count; i++)
        if (!is_blurred[i])
            PUSH(arena, clear, samples.items[i]);
    return clear;
}

// ---- Directions ----

typedef struct Descent {
    WaveFunction *function;
    void *context;
    double best[COURANT_MAX_AXES], least;
} Descent;

static void try_direction(Descent *descent, double wave[COURANT_MAX_AXES]) {
    const double length = sqrt((wave[0] * wave[0]) + (wave[1] * wave[1]) + (wave[2] * wave[2]));
    if (length == 0)
        return;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        wave[axis] /= length;
    const double value = descent->function(descent->context, wave);
    if (value < descent->least) {
        descent->least = value;
        memcpy(descent->best, wave, sizeof descent->best);
    }
}

// The axes and diagonals first, and then ever smaller moves from the best of those.
double least_over_directions(int axis_count, WaveFunction *function, void *context) {
    enum { HALVINGS = 20 };
    Descent descent = {function, context, .least = INFINITY};
    CourantBox lattice = {.high = {1, 1, 1}};
    for (int axis = 0; axis < axis_count; axis++) {
        lattice.low[axis] = -1;
        lattice.high[axis] = 2;
    }
    for (int64_t n = 0; n < box_points(&lattice); n++) {
        int64_t point[COURANT_MAX_AXES];
        box_point(&lattice, n, point);
        try_direction(&descent, (double[]){(double)point[0], (double)point[1], (double)point[2]});
    }
    for (int halving = 1; axis_count > 1 && halving <= HALVINGS; halving++)
        for (int move = 0; move < 2 * axis_count; move++) {
            double wave[COURANT_MAX_AXES] = {descent.best[0], descent.best[1], descent.best[2]};
            wave[move / 2] += ldexp(move % 2 ? -1 : 1, -halving);
            try_direction(&descent, wave);
        }
    return descent.least;
}
