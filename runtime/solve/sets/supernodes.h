// The shape of a Cholesky factor, as CHOLMOD orders and groups it, and how its work is shared out.
//
// A supernode is a run of columns with the same rows, the first of which are those columns themselves. Its
// entries lie in tiles of TILE rows, each column by column.
#pragma once

#include "runtime/solve/sets/pattern.h"

enum { TILE = 8, BRANCHES = 8 };

// These rows of an earlier supernode are among the columns of a later one.
typedef struct Update {
    int32_t source, first_row, end_row;
} Update;

typedef struct Supernode {
    int32_t first_column, width, height;
    int32_t *rows; // with room for whole tiles
    int32_t *sums; // likewise: where in a list each row's share of a forward solve is added
    int64_t start; // of its entries
    Update *updates;
    int32_t update_count;
    int32_t branch; // COURANT_NONE in the trunk
    double operations;
} Supernode;

// Branches do not depend on each other, and the trunk depends on all of them.
typedef struct Supernodes {
    Supernode *items;
    int32_t count, size;
    int32_t *order; // by column of the factor: the row of the pattern
    int64_t *homes; // by entry of the pattern: its place among the factor's, or COURANT_NONE
    int64_t entry_count;
    double operations;
    int32_t *members, first_members[BRANCHES + 2]; // by branch, and then of the trunk
    int32_t trunk_width, *trunk_columns; // a list has `size` numbers, and then that many for each branch
} Supernodes;

// Returns false if the run has failed. Leaves `count` 0 if the library is missing, or the factor too dear.
bool supernodes_find(Supernodes *supernodes, const Pattern *pattern, Holding *holding,
                     double most_operations);

static inline int64_t supernode_tile_count(const Supernode *node) {
    return (node->height + TILE - 1) / TILE;
}

// Of a row's entry in the first column, from the supernode's start. Those of later columns are TILE apart.
static inline int64_t supernode_row_offset(const Supernode *node, int64_t row) {
    return row / TILE * TILE * node->width + row % TILE;
}
