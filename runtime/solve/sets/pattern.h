// Where the Jacobian of a problem on sets can have entries.
//
// Fields with the same points share a place, and each of its points is a node. A node has a row and a column
// for each of those fields, and a link to every node that its equations can read. Vars are left out.
#pragma once

#include "runtime/solve/algebra/holding.h"

typedef struct Place {
    CourantStagger stagger;
    int32_t first_node, point_count;
    int32_t first_row, field_count;
    int32_t *fields; // their numbers among the unknowns
} Place;

typedef struct Pattern {
    const Space *space;
    Place *places;
    int32_t place_count;
    int32_t *place_of, *rank_of; // by unknown; the second is among the fields of its place

    int32_t node_count;
    int32_t *first_rows;             // by node, and one more
    int32_t *first_links, *links;    // compressed by nodes, each in order
    int32_t *offsets;                // by link: where its entries begin, within each row of the node
    int32_t size, *starts, *columns; // compressed by rows, each in order
} Pattern;

bool pattern_find(Pattern *pattern, Holding *holding);

// COURANT_NONE if there is none.
int32_t pattern_link(const Pattern *pattern, int32_t from, int32_t to);

int32_t pattern_row(const Pattern *pattern, int32_t unknown, const int64_t point[COURANT_MAX_AXES]);

static inline int32_t pattern_node_size(const Pattern *pattern, int32_t node) {
    return pattern->first_rows[node + 1] - pattern->first_rows[node];
}

// Between a vector and a list with a number for each row. Vars come back as 0.
void pattern_gather(const Pattern *pattern, const Vector *vector, double *list);
void pattern_scatter(const Pattern *pattern, const double *list, Vector *vector);
