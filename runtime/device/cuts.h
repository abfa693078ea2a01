// How one axis is cut for tiling. Every cut moves with a task's skew.
//
// The axis is first split into pieces that shrink at both ends, and so need nothing from each other. The
// wedges that open between them come afterwards; the ends of a periodic axis are one such wedge. A piece is
// worked through in windows, which all slide back with the skew.
//
// On an axis that is split among ranks, a rank's pieces and the wedges between them are its *core*. With deep
// halos it also computes some of each neighbour's points: a *guest* piece and the wedge before it, as far as
// its own points come to depend on them. Without, the rim around the core is left to be done sweep by sweep.
#pragma once

#include "runtime/domain/grid.h"

typedef struct AxisCuts {
    int64_t cells, margin, skew; // the last is the greatest of any task
    int64_t granule;             // every cut is at a multiple of this
    int64_t window;              // its length; 0 if the axis is not cut at all
    int shares;                  // for so many threads
    bool periodic;
    bool is_split, has_guests;
    int64_t reach;
    int64_t low, high, thinnest; // then: this rank's cells, and the fewest that any has
} AxisCuts;

typedef struct Piece {
    int64_t low, high; // at skew 0
    bool is_wedge, is_seam;
    int64_t window_count;
    int64_t floor, ceiling; // at skew 0; they close in with it, and no wedge passes them
} Piece;

typedef struct Interval {
    int64_t low, high;
} Interval;

// Pieces come first and wedges after them. Each belongs to the share that its index gives, modulo their
// count. The guests are the pieces from `shares` on.
int cuts_piece_count(const AxisCuts *cuts, bool wedges);
Piece cuts_piece(const AxisCuts *cuts, bool wedges, int index);

// How far beyond its own cells a rank computes, at skew 0.
int64_t cuts_overlap(const AxisCuts *cuts);

// What a task has in all of a rank's own pieces and wedges.
Interval cuts_core(const AxisCuts *cuts, int64_t skew);

// The greatest skew at which the pieces still have a length.
int64_t cuts_most_skew(const AxisCuts *cuts);

// The points of `within` that a task has in a window. Returns the number of intervals: at most 2, at a seam.
int cuts_intervals(const AxisCuts *cuts, const Piece *piece, int64_t window, int64_t skew, Interval within,
                   Interval parts[2]);
