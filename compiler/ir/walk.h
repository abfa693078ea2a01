// Listing, rewriting and differentiating expressions. Each visits a shared node once.
#pragma once

#include "compiler/ir/expr.h"

// Every node under the roots, arguments before their users.
IrExprList ir_nodes(Ir *ir, const IrExpr *const *roots, int root_count);

int ir_cost(IrExprList nodes);
bool ir_contains(Ir *ir, const IrExpr *expr, const IrExpr *part);

typedef struct Rewriter Rewriter;
struct Rewriter {
    Ir *ir;
    // Given each load and gather, its arguments already rewritten; returns it or what replaces it.
    // May be null.
    const IrExpr *(*rewrite_read)(Rewriter *rewriter, const IrExpr *read);
    void *context;
    // Simplifying can change rounding, as of a power that turns out to be whole. After lowering, none may.
    bool is_verbatim;
    Table done;
};

// Settles in advance what one expression becomes.
void ir_replace(Rewriter *rewriter, const IrExpr *old, const IrExpr *replacement);
const IrExpr *ir_rewrite(Rewriter *rewriter, const IrExpr *expr);

// The derivative by one node, a load or a slot. Null if it passes through an operation that has none.
const IrExpr *ir_derivative(Ir *ir, const IrExpr *expr, const IrExpr *by);
