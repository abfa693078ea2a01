// Ways to cut a box into smaller ones.
#pragma once

#include "runtime/domain/grid.h"

enum { MOST_BLOCKS = 256, MOST_WINDOW_PIECES = 27, MOST_SHELL_PIECES = 2 * COURANT_MAX_AXES };

// A thread's share of a box, which may be empty. Where it can, it is the same rows for every box of a grid.
CourantBox partition_share(const Domain *domain, const CourantBox *box, int share, int share_count);

// The blocks in which a reduction is taken. They depend on the box alone, and so then do the sum's bits.
typedef struct Blocks {
    int along[COURANT_MAX_AXES];
    int count;
} Blocks;

Blocks partition_blocks(const CourantBox *box);
Blocks partition_into(const CourantBox *box, int wanted); // at most so many
CourantBox partition_block(const CourantBox *box, const Blocks *blocks, int index);

// The parts of a box that lie in a window or in its periodic images. Returns how many there are.
int partition_clip(const Domain *domain, const CourantBox *box, const CourantBox *window,
                   CourantBox pieces[MOST_WINDOW_PIECES]);

// The parts of a box that lie outside `hole`, which may be null. Returns how many there are.
int partition_shell(const CourantBox *box, const CourantBox *hole, CourantBox pieces[MOST_SHELL_PIECES]);
