#include "compiler/commands/explain/character.h"

#include "compiler/commands/explain/form.h"
#include "compiler/commands/explain/spectrum.h"
#include "compiler/commands/explain/symbol.h"

// Of equations that are classed together.
enum { MOST_IN_TIME = 12, MOST_AT_REST = 8 };

static const double nothing = 1e-9; // beside the symbol's size

static unsigned bit_of(int index) {
    return 1U << (unsigned)index;
}

// ---- Equations in time ----
//
// Short waves change at a rate that goes as a power of the wave number: 2 for heat, 1 for sound. In the graph
// whose edges are the orders of the derivatives, that is the greatest mean of a cycle, and only the edges of
// such cycles count. Their equations are classed, and the rest are then treated alike.

typedef struct Graph {
    const PrincipalSymbol *symbol;
    bool *is_classed;
    double power;
    double *longest; // from each to each, with `power` taken off every edge
} Graph;

static double edge_of(const Graph *graph, int from, int to) {
    const int order = symbol_entry(graph->symbol, from, to)->order;
    return order == ABSENT || graph->is_classed[from] || graph->is_classed[to] ? -INFINITY : (double)order;
}

// By Karp's theorem, from the longest walks of each length.
static double greatest_cycle_mean(Arena *arena, const Graph *graph) {
    const int size = graph->symbol->size;
    double *walks = NEW_ARRAY(arena, double, (size + 1) * size);
    for (int length = 1; length <= size; length++)
        for (int to = 0; to < size; to++) {
            double longest = -INFINITY;
            for (int from = 0; from < size; from++)
                longest = fmax(longest, walks[((length - 1) * size) + from] + edge_of(graph, from, to));
            walks[(length * size) + to] = longest;
        }
    double greatest = -INFINITY;
    for (int to = 0; to < size; to++) {
        double least = walks[(size * size) + to] > -INFINITY ? INFINITY : -INFINITY;
        for (int length = 0; length < size; length++)
            least = fmin(least, (walks[(size * size) + to] - walks[(length * size) + to]) / (size - length));
        greatest = fmax(greatest, least);
    }
    return greatest;
}

static void find_longest_paths(Graph *graph) {
    const int size = graph->symbol->size;
    double *longest = graph->longest;
    for (int i = 0; i < size * size; i++)
        longest[i] = edge_of(graph, i / size, i % size) - graph->power;
    for (int via = 0; via < size; via++)
        for (int i = 0; i < size * size; i++)
            longest[i] = fmax(longest[i], longest[i - (i % size) + via] + longest[(via * size) + (i % size)]);
}

static bool closes_cycle(const Graph *graph, double length, int from, int to) {
    return length + graph->longest[(to * graph->symbol->size) + from] > -1e-6;
}

typedef struct Block {
    const Graph *graph;
    int members[MOST_IN_TIME], count;
    int sample;
    double size; // of the greatest rate that has been met
} Block;

// Gives the greatest real part of the rates of a wave. A complex matrix has the eigenvalues of a real one of
// twice the size, whose others are their conjugates.
static double growth_of(Block *block, const double wave[COURANT_MAX_AXES]) {
    const Graph *graph = block->graph;
    const int count = block->count;
    double matrix[2 * MOST_IN_TIME][2 * MOST_IN_TIME] = {0};
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++) {
            const int row = block->members[i], column = block->members[j];
            const SymbolEntry *entry = symbol_entry(graph->symbol, row, column);
            if (!closes_cycle(graph, edge_of(graph, row, column) - graph->power, row, column))
                continue;
            const double value =
                (entry->order % 4 < 2 ? 1 : -1) * symbol_value(graph->symbol, entry, block->sample, wave);
            const int imaginary = entry->order % 2 ? count : 0;
            matrix[i + imaginary][j] = value;
            matrix[i + count - imaginary][j + count] = imaginary ? -value : value;
        }
    double complex rates[2 * MOST_IN_TIME];
    const int found = eigenvalues_of(&matrix[0][0], 2 * count, 2 * MOST_IN_TIME, rates);
    double growth = -INFINITY;
    for (int i = 0; i < found; i++) {
        growth = fmax(growth, creal(rates[i]));
        block->size = fmax(block->size, cabs(rates[i]));
    }
    return growth;
}

static double growth_in(void *block, const double wave[COURANT_MAX_AXES]) {
    return growth_of(block, wave);
}

static double decay_in(void *block, const double wave[COURANT_MAX_AXES]) {
    return -growth_of(block, wave);
}

static Character character_of(Block *block) {
    const int axis_count = block->graph->symbol->axis_count;
    const bool is_wave = block->graph->power < 1 + 1e-6;
    block->size = 0;
    const double most_growth = -least_over_directions(axis_count, decay_in, block);
    if (block->size == 0)
        return CHARACTER_VANISHING;
    // The moments of a system's stencils are its coefficients only to the scheme's order.
    const double noise = (block->count == 1 ? nothing : 1e-3 + (is_wave * 0.05)) * block->size;
    if (most_growth > noise)
        return is_wave ? CHARACTER_ELLIPTIC_IN_TIME : CHARACTER_BACKWARD;
    if (is_wave)
        return CHARACTER_HYPERBOLIC;
    if (most_growth < -nothing * block->size)
        return CHARACTER_PARABOLIC;
    return least_over_directions(axis_count, growth_in, block) < -noise ? CHARACTER_DEGENERATE
                                                                        : CHARACTER_DISPERSIVE;
}

// A stencil that lies across a shock mixes two states, so a system's complex speeds count only if they are
// found at more than a few points.
static unsigned characters_of(Block *block) {
    const int sample_count = block->graph->symbol->samples.count;
    int counts[CHARACTER_COUNT] = {0};
    for (block->sample = 0; block->sample < sample_count; block->sample++)
        counts[character_of(block)]++;
    if (8 * counts[CHARACTER_ELLIPTIC_IN_TIME] < sample_count)
        counts[CHARACTER_ELLIPTIC_IN_TIME] = 0;
    unsigned characters = 0;
    for (int i = 0; i < CHARACTER_COUNT; i++)
        characters |= counts[i] ? bit_of(i) : 0;
    return characters;
}

static void class_block(const Graph *graph, int first, Finding *findings) {
    const int size = graph->symbol->size;
    Block block = {.graph = graph};
    for (int i = first; i < size; i++) {
        if (!closes_cycle(graph, graph->longest[(first * size) + i], first, i))
            continue;
        findings[i].group = first;
        if (block.count++ < MOST_IN_TIME)
            block.members[block.count - 1] = i;
    }
    const unsigned characters =
        block.count <= MOST_IN_TIME ? characters_of(&block) : bit_of(CHARACTER_UNKNOWN);
    for (int i = first; i < size; i++)
        if (findings[i].group == first) {
            findings[i].characters = characters;
            graph->is_classed[i] = true;
        }
}

Finding *characters_in_time(Arena *arena, const Solve *solve, int count, Samples samples, int axis_count) {
    const PrincipalSymbol symbol = symbol_of(arena, solve, count, samples, axis_count);
    Finding *findings = NEW_ARRAY(arena, Finding, count);
    for (int i = 0; i < count; i++)
        findings[i] = (Finding){bit_of(CHARACTER_POINTWISE), -1 - i};
    Graph graph = {&symbol, NEW_ARRAY(arena, bool, count), 0, NEW_ARRAY(arena, double, count *count)};
    while ((graph.power = greatest_cycle_mean(arena, &graph)) > 0) {
        find_longest_paths(&graph);
        for (int i = 0; i < count; i++)
            if (!graph.is_classed[i] && closes_cycle(&graph, 0, i, i))
                class_block(&graph, i, findings);
    }
    return findings;
}

// ---- Equations without time ----
//
// A system is elliptic if the terms of the highest degree in its symbol's determinant vanish for no wave.
// That is Douglis and Nirenberg's definition, and takes in Stokes' equations.

typedef struct Leader {
    int degree; // or ABSENT
    double value;
} Leader;

typedef struct Determinant {
    const PrincipalSymbol *symbol;
    int sample, degree;
    double sign;
} Determinant;

// By minors: there is one for each set of columns, with as many of the first rows.
static double determinant_in(void *context, const double wave[COURANT_MAX_AXES]) {
    Determinant *determinant = context;
    const PrincipalSymbol *symbol = determinant->symbol;
    Leader minors[1U << MOST_AT_REST] = {{0, 1}};
    for (unsigned columns = 1; columns < bit_of(symbol->size); columns++) {
        Leader *minor = &minors[columns];
        *minor = (Leader){ABSENT, 0};
        for (int column = 0; column < symbol->size; column++) {
            const SymbolEntry *entry = symbol_entry(symbol, __builtin_popcount(columns) - 1, column);
            const Leader *rest = &minors[columns & ~bit_of(column)];
            if (!(columns & bit_of(column)) || entry->order == ABSENT || rest->degree == ABSENT)
                continue;
            if (entry->order + rest->degree > minor->degree)
                *minor = (Leader){entry->order + rest->degree, 0};
            if (entry->order + rest->degree == minor->degree)
                minor->value += (__builtin_parity(columns >> (unsigned)column) ? 1 : -1) * rest->value *
                                symbol_value(symbol, entry, determinant->sample, wave);
        }
    }
    const Leader whole = minors[bit_of(symbol->size) - 1];
    determinant->degree = whole.degree;
    return determinant->sign * whole.value;
}

static Character character_at_rest(const PrincipalSymbol *symbol, int sample) {
    Determinant determinant = {symbol, sample, .sign = 1};
    const double least = least_over_directions(symbol->axis_count, determinant_in, &determinant);
    determinant.sign = -1;
    const double most = -least_over_directions(symbol->axis_count, determinant_in, &determinant);
    const double noise = nothing * fmax(fabs(least), fabs(most));
    if (determinant.degree == 0)
        return CHARACTER_POINTWISE;
    if (noise == 0)
        return CHARACTER_VANISHING;
    if (least > noise || most < -noise)
        return CHARACTER_ELLIPTIC;
    return least < -noise && most > noise ? CHARACTER_HYPERBOLIC : CHARACTER_PARABOLIC;
}

Finding *characters_at_rest(Arena *arena, const Solve *solve, Samples samples, int axis_count) {
    int size = 0; // the fields alone
    int *places = NEW_ARRAY(arena, int, solve->equations.count);
    for (int i = 0; i < solve->equations.count; i++)
        if (solve->equations.items[i].unknown->place.is_placed)
            places[size++] = i;
    const PrincipalSymbol all = symbol_of(arena, solve, solve->equations.count, samples, axis_count);
    const PrincipalSymbol symbol = {size, axis_count, samples, NEW_ARRAY(arena, SymbolEntry, size * size)};
    for (int i = 0; i < size * size; i++)
        symbol.entries[i] = *symbol_entry(&all, places[i / size], places[i % size]);
    unsigned characters = 0;
    for (int sample = 0; sample < samples.count; sample++)
        characters |=
            bit_of(size <= MOST_AT_REST ? (int)character_at_rest(&symbol, sample) : CHARACTER_UNKNOWN);
    Finding *findings = NEW_ARRAY(arena, Finding, solve->equations.count);
    for (int i = 0; i < size; i++)
        findings[places[i]].characters = characters;
    return findings;
}
