// Forward differentiation, by the formulas in the table of operations.
#include <stdlib.h>
#include <string.h>

#include "compiler/ir/walk.h"

enum { FORMULA_DEPTH = 8 };

typedef struct Formula {
    const IrExpr *stack[FORMULA_DEPTH + MAX_ARITY];
    int depth;
} Formula;

static void interpret_word(Ir *ir, Formula *formula, const char *word, const IrExpr *expr) {
    const Operation op = operation_named(word);
    const IrExpr *value = NULL;
    if (op != OPERATION_COUNT) {
        formula->depth -= operations[op].arity;
        value = ir_apply(ir, op, &formula->stack[formula->depth]);
    } else if (word[0] >= 'a') {
        value = word[0] == 'r' ? expr : expr->arguments[word[0] - 'a'];
    } else {
        value = ir_number(ir, strtod(word, NULL));
    }
    formula->stack[formula->depth++] = value;
}

static const IrExpr *partial_of(Ir *ir, const IrExpr *expr, const char *text) {
    Formula formula = {0};
    while (*text) {
        const size_t length = strcspn(text, " ");
        interpret_word(ir, &formula, arena_text(ir->arena, text, length), expr);
        text += length + (text[length] == ' ');
    }
    return formula.stack[0];
}

static const IrExpr *chain_rule(Ir *ir, const IrExpr *expr, const IrExpr *const *inner) {
    // A branch that is not taken must not leak its NaN, as it would through a product with 0.
    if (expr->op == OP_SELECT)
        return ir_select(ir, expr->arguments[0], inner[1], inner[2]);
    if (expr->op == OP_MIN || expr->op == OP_MAX)
        return ir_select(ir, ir_equal(ir, expr, expr->arguments[0]), inner[0], inner[1]);
    const IrExpr *sum = ir_number(ir, 0);
    for (int i = 0; i < expr->arity && i < MAX_ARITY; i++) {
        if (ir_is_number(inner[i], 0))
            continue;
        const char *text = operations[expr->op].partials[i];
        if (!text)
            return NULL;
        const IrExpr *partial = partial_of(ir, expr, text);
        if (!ir_is_number(partial, 0))
            sum = ir_add(ir, sum, ir_multiply(ir, partial, inner[i]));
    }
    return sum;
}

static const IrExpr *derivative_of_node(Ir *ir, const IrExpr *expr, const Table *known) {
    const IrExpr *zero = ir_number(ir, 0);
    if (expr->type < IR_F64 || (expr->kind != IR_OPERATION && expr->kind != IR_CONVERT))
        return zero;
    const IrExpr *inner[MAX_ARITY] = {zero, zero, zero};
    for (int i = 0; i < expr->arity; i++)
        inner[i] = table_get(known, &expr->arguments[i]->id, sizeof expr->id);
    return expr->kind == IR_CONVERT ? inner[0] : chain_rule(ir, expr, inner);
}

const IrExpr *ir_derivative(Ir *ir, const IrExpr *expr, const IrExpr *by) {
    Table known = {0};
    const IrExpr *result = NULL;
    const IrExprList nodes = ir_nodes(ir, &expr, 1);
    EACH (node, nodes) {
        result = *node == by ? ir_number(ir, 1) : derivative_of_node(ir, *node, &known);
        if (!result)
            return NULL;
        table_put(ir->arena, &known, &(*node)->id, sizeof(*node)->id, result);
    }
    return result;
}
