#include "runtime/domain/mesh_neighbours.h"

#include <stdlib.h>
#include <string.h>

bool stars_find(Stars *stars, const Elements *cells, int64_t vertex_count) {
    const int end_count = elements_end_count(cells);
    *stars = (Stars){.vertex_count = vertex_count,
                     .first = calloc((size_t)vertex_count + 2, sizeof *stars->first),
                     .cells = calloc((size_t)(cells->count * end_count) + 1, sizeof *stars->cells)};
    if (!stars->first || !stars->cells)
        return false;
    int64_t *next = stars->first + 1;
    for (int k = 0; k < end_count; k++)
        for (int64_t e = 0; e < cells->count; e++)
            next[cells->ends[k][e] + 1]++;
    for (int64_t v = 1; v <= vertex_count; v++) {
        stars->largest = next[v] > stars->largest ? next[v] : stars->largest;
        next[v] += next[v - 1];
    }
    for (int64_t e = 0; e < cells->count; e++)
        for (int k = 0; k < end_count; k++)
            stars->cells[next[cells->ends[k][e]]++] = (int32_t)e;
    return true;
}

void stars_free(Stars *stars) {
    free(stars->first);
    free(stars->cells);
    *stars = (Stars){0};
}

// Sides are paired at their lowest vertex, in a hash table that is small enough to stay in the cache.
typedef struct Side {
    uint64_t key; // its other vertices; 0 in a free slot
    int32_t cell, facing_end;
} Side;

typedef struct Pairing {
    const Elements *cells;
    Elements *across;
    MeshFindings *findings;
    Side *table;
    int end_count, bits;
} Pairing;

static int bits_for(int64_t cells_at_vertex) {
    int bits = 3;
    while ((INT64_C(1) << bits) <= 3 * cells_at_vertex)
        bits++;
    return bits;
}

static bool have_same_ends(const Pairing *pairing, Side side, int32_t other) {
    const int32_t tip = pairing->cells->ends[side.facing_end][side.cell];
    for (int k = 0; k < pairing->end_count; k++)
        if (pairing->cells->ends[k][other] == tip)
            return true;
    return false;
}

static bool blame(const Pairing *pairing, MeshFaultKind fault, int32_t a, int32_t b, int32_t c) {
    pairing->findings->fault = fault;
    memcpy(pairing->findings->culprits, (int32_t[]){a, b, c}, sizeof pairing->findings->culprits);
    return false;
}

static bool pair_side(const Pairing *pairing, Side side) {
    uint64_t slot = (side.key * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - pairing->bits);
    while (pairing->table[slot].key && pairing->table[slot].key != side.key)
        slot = (slot + 1) & ((UINT64_C(1) << pairing->bits) - 1);
    const Side first = pairing->table[slot];
    if (!first.key) {
        pairing->table[slot] = side;
        return true;
    }
    int32_t *second = &pairing->across->ends[first.facing_end][first.cell];
    if (have_same_ends(pairing, side, first.cell))
        return blame(pairing, MESH_REPEATED, first.cell, side.cell, -1);
    if (*second >= 0)
        return have_same_ends(pairing, side, *second)
                   ? blame(pairing, MESH_REPEATED, *second, side.cell, -1)
                   : blame(pairing, MESH_BRANCHED, first.cell, *second, side.cell);
    *second = side.cell;
    pairing->across->ends[side.facing_end][side.cell] = first.cell;
    return true;
}

// Of the cell's sides, pairs those whose lowest vertex is `vertex`.
static bool pair_sides(const Pairing *pairing, int32_t cell, int32_t vertex) {
    int32_t higher[MOST_ENDS] = {0}, ends[MOST_ENDS] = {0};
    int count = 0, lower_end = -1;
    for (int k = 0; k < pairing->end_count; k++) {
        const int32_t end = pairing->cells->ends[k][cell];
        higher[count] = end;
        ends[count] = k;
        count += end > vertex;
        lower_end = end < vertex ? k : lower_end;
    }
    const int wanted = pairing->end_count - 2;
    for (int left_out = lower_end < 0 ? 0 : wanted; count >= wanted && left_out <= wanted; left_out++) {
        const uint64_t p = (uint64_t)higher[left_out == 0];
        const uint64_t q = wanted == 2 ? (uint64_t)higher[left_out == 2 ? 1 : 2] : 0;
        const Side side = {p < q ? p << 32 | q : q << 32 | p, cell,
                           lower_end < 0 ? ends[left_out] : lower_end};
        if (!pair_side(pairing, side))
            return false;
    }
    return true;
}

bool neighbours_find(Elements *across, const Elements *cells, const Stars *stars, MeshFindings *findings) {
    Pairing pairing = {cells, across, findings, .end_count = elements_end_count(cells)};
    if (!elements_reserve(across, pairing.end_count, cells->count))
        return false;
    across->count = cells->count;
    for (int k = 0; k < pairing.end_count; k++)
        memset(across->ends[k], -1, (size_t)cells->count * sizeof(int32_t));
    pairing.table = malloc(sizeof(Side) << bits_for(stars->largest));
    bool ok = pairing.table != NULL;
    for (int32_t v = 0; ok && v < stars->vertex_count; v++) {
        pairing.bits = bits_for(stars->first[v + 1] - stars->first[v]);
        memset(pairing.table, 0, sizeof(Side) << pairing.bits);
        for (int64_t i = stars->first[v]; ok && i < stars->first[v + 1]; i++)
            ok = pair_sides(&pairing, stars->cells[i], v);
    }
    free(pairing.table);
    return ok;
}
