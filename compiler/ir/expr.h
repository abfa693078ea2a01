// Scalar expressions at one point of a sweep, or at none. They are hash-consed: two that compute the same
// thing in the same way are the same pointer.
#pragma once

#include <stdint.h>

#include "compiler/base/table.h"
#include "compiler/ir/operation.h"
#include "runtime/include/abi.h"

enum { MAX_AXES = COURANT_MAX_AXES };

typedef enum IrType { IR_BOOL, IR_I64, IR_F64, IR_F32 } IrType; // mixed operands take the later type

// Numbers over the grid. A persistent array keeps a state; any other holds one intermediate value,
// and shares its buffer with others once that value is dead.
typedef struct IrArray {
    int id;
    const char *name;
    bool is_persistent;
    bool is_borrowed;        // it is persistent, but has no memory: a solve points it at another array's
    bool outlives_procedure; // the runtime reads it when the procedure has returned
    int buffer;              // COURANT_NONE until buffers are assigned
} IrArray;

typedef struct Offset {
    int along[MAX_AXES];
} Offset;

typedef enum IrKind {
    IR_CONSTANT, // number, or integer if the type is IR_I64
    IR_SLOT,     // slot
    IR_LOAD,     // array, at offset from this point
    IR_GATHER,   // array, at the whole numbers in arguments, which stray at most offset from its own points;
                 // integer, unless 0, hints that so many are read along x from the same base
    IR_INDEX,    // this point's along axis
    IR_COORDINATE, // along axis, at offset, from the table that on_faces and wrapped choose
    IR_LOCATE,     // courant_locate(axis, arguments[0])
    IR_CONVERT,    // arguments[0], to this type
    IR_OPERATION,  // op(arguments)
    IR_END,        // array, at the joint's end of this element
    IR_COLLECT, // op of array over the elements whose end this point is. A sum is the transpose of that; an
                // extreme has no derivative of its own

    // Pairs, which a pass turns into the loops below. See pairs.h.
    IR_NEAR, // op of arguments[0] over the pairing's others; only those in the reach arguments[1] need be met
    IR_REACH, // along axis, the other is at arguments[0] and the centre at arguments[1]; then the next axis's
              // reach, or the radius
    IR_OTHER, // array, at the other point of a pair
    IR_OTHER_INDEX,
    IR_OTHER_COORDINATE, // along axis, which is even; on_faces

    // Loops within a point's value. See loops.h.
    IR_OVER, // op of arguments[2], as the turn with this axis goes from arguments[0] up to arguments[1]
    IR_TURN,
    IR_LISTED, // entry arguments[0] of the context's list axis, which changes when slot does
} IrKind;

enum { LOOP_LEVELS = 4, INNERMOST_LEVEL = LOOP_LEVELS - 1 };

// What an expression may vary with, besides the axes.
enum {
    VARIES_WITH_POINT = (1U << (unsigned)MAX_AXES) - 1,
    VARIES_WITH_OTHER = 1U << (unsigned)MAX_AXES,
    VARIES_WITH_TURNS = ((1U << (unsigned)LOOP_LEVELS) - 1) << (MAX_AXES + 1U),
};

static inline unsigned turn_bit(int level) {
    return 1U << (MAX_AXES + 1U + (unsigned)level);
}

// The two kinds of point in a pair: a sweep's own, and others.
typedef struct Pairing {
    int id;
    CourantStagger others;
    CourantExtent other_points;
    Offset window; // how many of the grid's points are likely to be in reach along each axis; 0 if not known
    const struct IrExpr *count;    // of the others, if all of them may be in reach; it never changes
    const struct Pairing *reverse; // null if the centres are not just the points of one array
} Pairing;

// One end of the elements of a set, which lies in the set `base`.
typedef struct Joint {
    int set, end, base;
} Joint;

typedef struct IrExpr IrExpr;
struct IrExpr {
    IrKind kind;
    IrType type;
    Operation op;
    int slot, axis;
    Offset offset;
    bool on_faces, wrapped;
    double number;
    int64_t integer;
    IrArray *array;
    Joint joint; // `set` is also that of a gather's array, or of an other's
    const Pairing *pairing;
    int arity;
    const IrExpr *arguments[MAX_ARITY];

    // These follow from the above.
    int id, depth;
    unsigned varies; // the set of axes along which it may differ from point to point, and the bits above
};
typedef LIST(const IrExpr *) IrExprList;

// Owns the expressions of one program.
typedef struct Ir {
    Arena *arena;
    IrType real; // of arrays
    Table interned;
    int expr_count, array_count, slot_count;
    LIST(int) visited; // by id: the last walk that met each expression
    IrExprList listed; // room for a walk to list them all
    int walk_count;
    bool has_pairs;
} Ir;

IrArray *ir_new_array(Ir *ir, const char *name);
int ir_new_slot(Ir *ir);

const IrExpr *ir_number(Ir *ir, double number);
const IrExpr *ir_integer(Ir *ir, int64_t integer);
const IrExpr *ir_truth(Ir *ir, bool truth);
const IrExpr *ir_slot(Ir *ir, int slot);
const IrExpr *ir_load(Ir *ir, IrArray *array, Offset offset);
const IrExpr *ir_gather(Ir *ir, IrArray *array, const IrExpr *const indices[MAX_AXES], Offset reach);
const IrExpr *ir_across(Ir *ir, IrKind kind, IrArray *array, Joint joint); // IR_END or IR_COLLECT
const IrExpr *ir_collect(Ir *ir, Operation op, IrArray *array, Joint joint);
const IrExpr *ir_index(Ir *ir, int axis);
const IrExpr *ir_coordinate(Ir *ir, int axis, int offset, bool on_faces, bool wrapped);
const IrExpr *ir_locate(Ir *ir, int axis, const IrExpr *coordinate);
const IrExpr *ir_convert(Ir *ir, const IrExpr *value, IrType type);

// Converts the arguments to a common type, folds constants, and drops what changes no value.
const IrExpr *ir_apply(Ir *ir, Operation op, const IrExpr *const *arguments);
const IrExpr *ir_unary(Ir *ir, Operation op, const IrExpr *a);
const IrExpr *ir_binary(Ir *ir, Operation op, const IrExpr *a, const IrExpr *b);
const IrExpr *ir_select(Ir *ir, const IrExpr *condition, const IrExpr *then, const IrExpr *otherwise);

// `sum + weight*value`, where a null sum is empty. It is the only source of fused multiply-adds: the
// compiler's own weighted sums and an equation's terms use them, and all else rounds as it is written.
const IrExpr *ir_accumulate(Ir *ir, const IrExpr *sum, const IrExpr *weight, const IrExpr *value);

// NaN gives `low`.
const IrExpr *ir_confine(Ir *ir, const IrExpr *value, const IrExpr *low, const IrExpr *high);

// A copy of `pattern` with its arguments, array or offset changed.
const IrExpr *ir_rebuild(Ir *ir, const IrExpr *pattern);
const IrExpr *ir_rebuild_verbatim(Ir *ir, const IrExpr *pattern); // neither folded nor simplified

bool ir_is_number(const IrExpr *expr, double number);

static inline bool ir_is_across(const IrExpr *expr) {
    return expr->kind == IR_END || expr->kind == IR_COLLECT;
}

// The set that the array of a load, or of a read across a joint, is on; in a sweep over the set `own`.
static inline int ir_set_read(const IrExpr *read, int own) {
    if (read->kind == IR_LOAD)
        return own;
    return read->kind == IR_END ? read->joint.base : read->joint.set;
}

static inline const IrExpr *ir_add(Ir *ir, const IrExpr *a, const IrExpr *b) {
    return ir_binary(ir, OP_ADD, a, b);
}
static inline const IrExpr *ir_subtract(Ir *ir, const IrExpr *a, const IrExpr *b) {
    return ir_binary(ir, OP_SUBTRACT, a, b);
}
static inline const IrExpr *ir_multiply(Ir *ir, const IrExpr *a, const IrExpr *b) {
    return ir_binary(ir, OP_MULTIPLY, a, b);
}
static inline const IrExpr *ir_divide(Ir *ir, const IrExpr *a, const IrExpr *b) {
    return ir_binary(ir, OP_DIVIDE, a, b);
}
static inline const IrExpr *ir_and(Ir *ir, const IrExpr *a, const IrExpr *b) {
    return ir_binary(ir, OP_AND, a, b);
}
static inline const IrExpr *ir_or(Ir *ir, const IrExpr *a, const IrExpr *b) {
    return ir_binary(ir, OP_OR, a, b);
}
static inline const IrExpr *ir_not(Ir *ir, const IrExpr *a) {
    return ir_unary(ir, OP_NOT, a);
}
static inline const IrExpr *ir_less(Ir *ir, const IrExpr *a, const IrExpr *b) {
    return ir_binary(ir, OP_LESS, a, b);
}
static inline const IrExpr *ir_equal(Ir *ir, const IrExpr *a, const IrExpr *b) {
    return ir_binary(ir, OP_EQUAL, a, b);
}
static inline const IrExpr *ir_abs(Ir *ir, const IrExpr *a) {
    return ir_unary(ir, OP_ABS, a);
}
