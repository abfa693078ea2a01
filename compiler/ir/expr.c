#include "compiler/ir/expr.h"

#include <math.h>
#include <string.h>

enum { LARGEST_MULTIPLIED_POWER = 16 };

IrArray *ir_new_array(Ir *ir, const char *name) {
    IrArray *array = NEW(ir->arena, IrArray);
    *array = (IrArray){.id = ir->array_count++, .name = name, .buffer = COURANT_NONE};
    return array;
}

int ir_new_slot(Ir *ir) {
    return ir->slot_count++;
}

static unsigned variation_of(const IrExpr *expr) {
    if (expr->kind == IR_LOAD || ir_is_across(expr))
        return VARIES_WITH_POINT;
    if (expr->kind >= IR_OTHER && expr->kind <= IR_OTHER_COORDINATE)
        return VARIES_WITH_OTHER;
    if (expr->kind == IR_TURN)
        return turn_bit(expr->axis);
    if (expr->kind == IR_INDEX || expr->kind == IR_COORDINATE)
        return 1U << (unsigned)expr->axis;
    unsigned varies = 0;
    for (int i = 0; i < expr->arity; i++)
        varies |= expr->arguments[i]->varies;
    if (expr->kind == IR_OVER)
        return (varies & (turn_bit(expr->axis) - 1)) | VARIES_WITH_POINT;
    return expr->kind == IR_NEAR ? VARIES_WITH_POINT : varies;
}

static int depth_of(const IrExpr *expr) {
    int depth = 0;
    for (int i = 0; i < expr->arity; i++)
        depth = expr->arguments[i]->depth > depth ? expr->arguments[i]->depth : depth;
    return 1 + depth;
}

static const IrExpr *intern(Ir *ir, IrExpr wanted) {
    int32_t key[16] = {0,
                       0,
                       0,
                       (int32_t)((wanted.kind << 16U) | (wanted.op << 4U) | (wanted.type << 2U)) +
                           (2 * wanted.on_faces) + wanted.wrapped,
                       wanted.slot,
                       wanted.axis,
                       wanted.offset.along[0],
                       wanted.offset.along[1],
                       wanted.offset.along[2],
                       (wanted.joint.set * COURANT_MAX_ENDS) + wanted.joint.end,
                       wanted.pairing ? wanted.pairing->id : -1,
                       wanted.array ? wanted.array->id : -1};
    memcpy(&key[12], &wanted.number, sizeof wanted.number);
    memcpy(&key[14], &wanted.integer, sizeof wanted.integer);
    for (int i = 0; i < wanted.arity; i++)
        key[i] = wanted.arguments[i]->id;
    const IrExpr *found = table_get(&ir->interned, key, sizeof key);
    if (found)
        return found;
    wanted.id = ir->expr_count++;
    wanted.varies = variation_of(&wanted);
    wanted.depth = depth_of(&wanted);
    need_depth(wanted.depth);
    found = arena_copy(ir->arena, &wanted, sizeof wanted);
    table_put(ir->arena, &ir->interned, key, sizeof key, found);
    PUSH(ir->arena, ir->visited, 0);
    PUSH(ir->arena, ir->listed, NULL);
    return found;
}

static const IrExpr *constant(Ir *ir, IrType type, double number) {
    if (type == IR_I64)
        return ir_integer(ir, (int64_t)number);
    if (type == IR_BOOL)
        number = number != 0;
    return intern(
        ir, (IrExpr){.kind = IR_CONSTANT, .type = type, .number = type == IR_F32 ? (float)number : number});
}

const IrExpr *ir_number(Ir *ir, double number) {
    return constant(ir, IR_F64, number);
}

const IrExpr *ir_integer(Ir *ir, int64_t integer) {
    return intern(
        ir, (IrExpr){.kind = IR_CONSTANT, .type = IR_I64, .integer = integer, .number = (double)integer});
}

const IrExpr *ir_truth(Ir *ir, bool truth) {
    return constant(ir, IR_BOOL, truth);
}

const IrExpr *ir_slot(Ir *ir, int slot) {
    return intern(ir, (IrExpr){.kind = IR_SLOT, .type = IR_F64, .slot = slot});
}

const IrExpr *ir_load(Ir *ir, IrArray *array, Offset offset) {
    return intern(ir, (IrExpr){.kind = IR_LOAD, .type = ir->real, .array = array, .offset = offset});
}

const IrExpr *ir_gather(Ir *ir, IrArray *array, const IrExpr *const indices[MAX_AXES], Offset reach) {
    IrExpr gather = {.kind = IR_GATHER, .type = ir->real, .array = array, .offset = reach, .arity = MAX_AXES};
    for (int axis = 0; axis < MAX_AXES; axis++)
        gather.arguments[axis] = ir_convert(ir, indices[axis], IR_I64);
    return intern(ir, gather);
}

const IrExpr *ir_across(Ir *ir, IrKind kind, IrArray *array, Joint joint) {
    return intern(ir, (IrExpr){.kind = kind, .type = ir->real, .array = array, .joint = joint});
}

const IrExpr *ir_collect(Ir *ir, Operation op, IrArray *array, Joint joint) {
    return intern(ir,
                  (IrExpr){.kind = IR_COLLECT, .type = ir->real, .op = op, .array = array, .joint = joint});
}

const IrExpr *ir_index(Ir *ir, int axis) {
    return intern(ir, (IrExpr){.kind = IR_INDEX, .type = IR_I64, .axis = axis});
}

const IrExpr *ir_coordinate(Ir *ir, int axis, int offset, bool on_faces, bool wrapped) {
    IrExpr coordinate = {
        .kind = IR_COORDINATE, .type = IR_F64, .axis = axis, .on_faces = on_faces, .wrapped = wrapped};
    coordinate.offset.along[axis] = offset;
    return intern(ir, coordinate);
}

const IrExpr *ir_locate(Ir *ir, int axis, const IrExpr *coordinate) {
    return intern(ir, (IrExpr){.kind = IR_LOCATE,
                               .type = IR_F64,
                               .axis = axis,
                               .arity = 1,
                               .arguments = {ir_convert(ir, coordinate, IR_F64)}});
}

const IrExpr *ir_convert(Ir *ir, const IrExpr *value, IrType type) {
    if (value->type == type)
        return value;
    if (value->kind == IR_CONSTANT)
        return constant(ir, type, value->number);
    // A truth value survives any conversion, so it need not make the detour.
    if (value->kind == IR_CONVERT && value->arguments[0]->type == IR_BOOL)
        value = value->arguments[0];
    if (value->type == type)
        return value;
    return intern(ir, (IrExpr){.kind = IR_CONVERT, .type = type, .arity = 1, .arguments = {value}});
}

bool ir_is_number(const IrExpr *expr, double number) {
    return expr->kind == IR_CONSTANT && expr->number == number;
}

static bool works_on_integers(Operation op) {
    return op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY || (op >= OP_LESS && op <= OP_SHIFT_RIGHT);
}

static IrType operand_type(Operation op, const IrExpr *const *arguments) {
    if (op == OP_AND || op == OP_OR || op == OP_NOT)
        return IR_BOOL;
    IrType type = IR_BOOL;
    for (int i = op == OP_SELECT; i < operations[op].arity; i++)
        type = arguments[i]->type > type ? arguments[i]->type : type;
    if (type == IR_BOOL)
        return op == OP_SELECT ? IR_BOOL : IR_F64;
    return type == IR_I64 && !works_on_integers(op) ? IR_F64 : type;
}

// Integers wrap around, as hashes need.
static const IrExpr *fold_integers(Ir *ir, Operation op, int64_t left, int64_t right) {
    const uint64_t a = (uint64_t)left;
    const uint64_t b = (uint64_t)right;
    switch (op) {
    case OP_ADD: return ir_integer(ir, (int64_t)(a + b));
    case OP_SUBTRACT: return ir_integer(ir, (int64_t)(a - b));
    case OP_MULTIPLY: return ir_integer(ir, (int64_t)(a * b));
    case OP_XOR: return ir_integer(ir, (int64_t)(a ^ b));
    case OP_SHIFT_RIGHT: return ir_integer(ir, (int64_t)(a >> b));
    case OP_LESS: return ir_truth(ir, left < right);
    case OP_AT_MOST: return ir_truth(ir, left <= right);
    default: return ir_truth(ir, left == right);
    }
}

static const IrExpr *fold(Ir *ir, const IrExpr *expr) {
    double numbers[MAX_ARITY] = {0};
    for (int i = 0; i < expr->arity; i++) {
        if (expr->arguments[i]->kind != IR_CONSTANT)
            return NULL;
        numbers[i] = expr->arguments[i]->number;
    }
    if (expr->arity == 2 && expr->arguments[0]->type == IR_I64)
        return fold_integers(ir, expr->op, expr->arguments[0]->integer, expr->arguments[1]->integer);
    // Alone among the operations, this would give another float if it were first rounded to a double.
    if (expr->op == OP_MULTIPLY_ADD && expr->type == IR_F32)
        return constant(ir, IR_F32, fmaf((float)numbers[0], (float)numbers[1], (float)numbers[2]));
    return constant(ir, expr->type, operation_fold(expr->op, numbers));
}

static const IrExpr *whole_power(Ir *ir, const IrExpr *base, int exponent) {
    if (exponent < 0)
        return ir_divide(ir, ir_number(ir, 1), whole_power(ir, base, -exponent));
    if (exponent <= 1)
        return exponent ? base : constant(ir, base->type, 1);
    const IrExpr *root = whole_power(ir, base, exponent / 2);
    const IrExpr *square = ir_multiply(ir, root, root);
    return exponent % 2 ? ir_multiply(ir, square, base) : square;
}

static const IrExpr *simplify_power(Ir *ir, const IrExpr *base, const IrExpr *exponent) {
    if (ir_is_number(exponent, 0.5))
        return ir_unary(ir, OP_SQRT, base);
    const double n = exponent->number;
    const bool is_small =
        exponent->kind == IR_CONSTANT && n == floor(n) && fabs(n) <= LARGEST_MULTIPLIED_POWER;
    return is_small ? whole_power(ir, base, (int)n) : NULL;
}

// Dividing by a power of two is the one division that a multiplication matches exactly.
static const IrExpr *simplify_quotient(Ir *ir, const IrExpr *a, const IrExpr *b) {
    int exponent = 0;
    if (b->kind != IR_CONSTANT || fabs(frexp(b->number, &exponent)) != 0.5 || exponent < -100 ||
        exponent > 100)
        return NULL;
    return ir_multiply(ir, a, ir_number(ir, 1 / b->number));
}

static const IrExpr *without_identity(const IrExpr *a, const IrExpr *b, double identity) {
    if (ir_is_number(a, identity))
        return b;
    return ir_is_number(b, identity) ? a : NULL;
}

static const IrExpr *simplify_logic(const IrExpr *a, const IrExpr *b, bool identity) {
    if (ir_is_number(a, !identity) || a == b)
        return a;
    return ir_is_number(b, !identity) ? b : without_identity(a, b, identity);
}

static const IrExpr *simplify_select(const IrExpr *condition, const IrExpr *then, const IrExpr *otherwise) {
    if (ir_is_number(condition, 1) || then == otherwise)
        return then;
    return ir_is_number(condition, 0) ? otherwise : NULL;
}

// Only rules that keep NaN and infinity: 0*x stays as it is.
static const IrExpr *simplify(Ir *ir, Operation op, const IrExpr *const *arguments) {
    const IrExpr *a = arguments[0];
    switch (op) {
    case OP_ADD: return without_identity(a, arguments[1], 0);
    case OP_SUBTRACT: return ir_is_number(arguments[1], 0) ? a : NULL;
    case OP_MULTIPLY: return without_identity(a, arguments[1], 1);
    case OP_DIVIDE: return simplify_quotient(ir, a, arguments[1]);
    case OP_POWER: return simplify_power(ir, a, arguments[1]);
    case OP_AND: return simplify_logic(a, arguments[1], true);
    case OP_OR: return simplify_logic(a, arguments[1], false);
    case OP_SELECT: return simplify_select(a, arguments[1], arguments[2]);
    case OP_NEGATE:
    case OP_NOT: return a->kind == IR_OPERATION && a->op == op ? a->arguments[0] : NULL;
    default: return NULL;
    }
}

const IrExpr *ir_apply(Ir *ir, Operation op, const IrExpr *const *arguments) {
    const IrType type = operand_type(op, arguments);
    IrExpr expr = {.kind = IR_OPERATION,
                   .type = operation_gives_truth(op) ? IR_BOOL : type,
                   .op = op,
                   .arity = operations[op].arity};
    const IrExpr *operands[MAX_ARITY] = {arguments[0], arguments[0], arguments[0]};
    for (int i = 0; i < expr.arity && i < MAX_ARITY; i++) {
        const bool is_condition = op == OP_SELECT && i == 0;
        operands[i] =
            is_condition ? ir_convert(ir, arguments[i], IR_BOOL) : ir_convert(ir, arguments[i], type);
        expr.arguments[i] = operands[i];
    }
    const IrExpr *simpler = op == OP_SELECT || operations[op].reads_table ? NULL : fold(ir, &expr);
    if (!simpler)
        simpler = simplify(ir, op, operands);
    return simpler ? simpler : intern(ir, expr);
}

const IrExpr *ir_unary(Ir *ir, Operation op, const IrExpr *a) {
    return ir_apply(ir, op, (const IrExpr *[]){a, a, a});
}

const IrExpr *ir_binary(Ir *ir, Operation op, const IrExpr *a, const IrExpr *b) {
    return ir_apply(ir, op, (const IrExpr *[]){a, b, b});
}

const IrExpr *ir_select(Ir *ir, const IrExpr *condition, const IrExpr *then, const IrExpr *otherwise) {
    return ir_apply(ir, OP_SELECT, (const IrExpr *[]){condition, then, otherwise});
}

const IrExpr *ir_accumulate(Ir *ir, const IrExpr *sum, const IrExpr *weight, const IrExpr *value) {
    if (!sum)
        return ir_multiply(ir, weight, value);
    if (ir_is_number(weight, 1) || ir_is_number(weight, -1))
        return ir_binary(ir, weight->number > 0 ? OP_ADD : OP_SUBTRACT, sum, value);
    return ir_apply(ir, OP_MULTIPLY_ADD, (const IrExpr *[]){weight, value, sum});
}

const IrExpr *ir_confine(Ir *ir, const IrExpr *value, const IrExpr *low, const IrExpr *high) {
    return ir_select(ir, ir_less(ir, low, value), ir_select(ir, ir_less(ir, value, high), value, high), low);
}

const IrExpr *ir_rebuild(Ir *ir, const IrExpr *pattern) {
    if (pattern->kind == IR_OPERATION)
        return ir_apply(ir, pattern->op, pattern->arguments);
    if (pattern->kind == IR_CONVERT)
        return ir_convert(ir, pattern->arguments[0], pattern->type);
    return intern(ir, *pattern);
}

const IrExpr *ir_rebuild_verbatim(Ir *ir, const IrExpr *pattern) {
    return intern(ir, *pattern);
}
