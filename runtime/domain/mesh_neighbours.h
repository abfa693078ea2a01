// Which triangles or tets meet at a vertex, and which across a side.
#pragma once

#include "runtime/domain/mesh_topology.h"

// The cells at vertex v are cells[first[v]] up to cells[first[v + 1]], in rising order.
typedef struct Stars {
    int64_t vertex_count, largest;
    int64_t *first;
    int32_t *cells;
} Stars;

bool stars_find(Stars *stars, const Elements *cells, int64_t vertex_count); // to be freed in any case
void stars_free(Stars *stars);

// Makes across->ends[k][e] the cell on the other side of that side of cell e which faces its end k; or -1.
// It is to be freed in any case.
bool neighbours_find(Elements *across, const Elements *cells, const Stars *stars, MeshFindings *findings);

// Which of an element's ends holds `value`. One must.
static inline int end_holding(const Elements *elements, int64_t element, int32_t value) {
    int k = 0;
    while (k < MOST_ENDS - 1 && elements->ends[k][element] != value)
        k++;
    return k;
}
