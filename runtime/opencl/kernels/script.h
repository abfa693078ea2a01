// A multigrid cycle as a list of passes over one pool of floats. This is both C and OpenCL C.
#ifndef COURANT_KERNEL_SCRIPT_H
#define COURANT_KERNEL_SCRIPT_H

enum { SCRIPT_FIELDS = 12, NOWHERE = -1 };

// An array in the pool.
typedef struct Sheet {
    int origin, row, plane;
} Sheet;

// A coefficient at the point itself, times a value at a neighbour. Both are arrays of the pass's level.
typedef struct Term {
    int weight, value;
    int offset[3];
} Term;

typedef struct Terms {
    int first, count;
} Terms;

// One field's equation on one level.
typedef struct FieldEquation {
    int values, source;
    Terms links, centres, sums; // with other points; with its own point; and their totals
    int inverses[SCRIPT_FIELDS];
} FieldEquation;

// What goes into an index along the axis of a transfer: one value as it is, and two with weights. Each is an
// index along that axis, or NOWHERE.
typedef struct Blend {
    int whole, ends[2], weights[2];
} Blend;

enum {
    PASS_MOVE,     // to = from, or 0 if that is NOWHERE
    PASS_RELAX,    // solves all the fields' equations at each point
    PASS_RESIDUAL, // to = what one equation lacks
    PASS_DEDUCT,   // takes from each source what the values account for
    PASS_TRANSFER, // to = blends of from, along one axis
    PASS_INVERT,   // values = the coarsest level's inverse times its sources; a point is one of its rows
    PASS_ON_HOST,  // the same by the host, where the inverse would be too large
};

typedef struct ScriptPass {
    int kind;
    int first[3], count[3], spacing; // of its points
    int lengths[3], periods[3];      // of the level; a period is 0 between walls
    Sheet to, from, weights[2];      // the strides of `to` are the level's, but in a transfer
    int adds;                        // to what is in `to`
    int equation, field, field_count;
    int axis, blend;
} ScriptPass;

#endif
