#include "compiler/syntax/build.h"

void refuse(Builder *builder, Span span, const char *format, ...) {
    if (builder->outcome.refusal.message)
        return;
    va_list arguments;
    va_start(arguments, format);
    builder->outcome.refusal = (Refusal){span, arena_vformat(builder->arena, format, arguments)};
    va_end(arguments);
}

Operator operator_of(TokenKind kind) {
    switch (kind) {
    case TOKEN_PLUS:
    case TOKEN_PLUS_ASSIGN: return OPERATOR_ADD;
    case TOKEN_MINUS:
    case TOKEN_MINUS_ASSIGN: return OPERATOR_SUBTRACT;
    case TOKEN_STAR:
    case TOKEN_STAR_ASSIGN: return OPERATOR_MULTIPLY;
    case TOKEN_SLASH:
    case TOKEN_SLASH_ASSIGN: return OPERATOR_DIVIDE;
    case TOKEN_PERCENT: return OPERATOR_MODULO;
    case TOKEN_POWER: return OPERATOR_POWER;
    case TOKEN_EQUAL: return OPERATOR_EQUAL;
    case TOKEN_UNEQUAL: return OPERATOR_UNEQUAL;
    case TOKEN_LESS: return OPERATOR_LESS;
    case TOKEN_AT_MOST: return OPERATOR_AT_MOST;
    case TOKEN_GREATER: return OPERATOR_GREATER;
    case TOKEN_AT_LEAST: return OPERATOR_AT_LEAST;
    case TOKEN_AND: return OPERATOR_AND;
    case TOKEN_OR: return OPERATOR_OR;
    default: return OPERATOR_NONE;
    }
}

static Expr *node(Builder *builder, Expr expr) {
    return arena_copy(builder->arena, &expr, sizeof expr);
}

static Span around(Span left, Span sign, Span right) {
    return span_join(span_join(sign, left), right);
}

Expr *widen(Expr *expr, Span first, Span last) {
    expr->span = around(first, expr->span, last);
    return expr;
}

Expr *bracket(Expr *expr, const Token *opener, const Token *closer) {
    expr->span = span_join(opener->span, closer->span);
    return expr;
}

Name name_of(const Token *token) {
    return (Name){token->word, token->span};
}

Expr *build_number(Builder *builder, const Token *token) {
    return node(builder, (Expr){.kind = EXPR_NUMBER, .span = token->span, .number = token->number});
}

Expr *build_name(Builder *builder, Name name) {
    return node(builder, (Expr){.kind = EXPR_NAME, .span = name.span, .name = name});
}

// `a*not b + c` would be a*(not (b + c)), which is not how it reads.
static void refuse_open_not(Builder *builder, const Expr *operand) {
    if (operand->op == OPERATOR_NOT && operand->span.begin == operand->span.caret)
        refuse(builder, operand->span, "'not' needs parentheses here, to show how far it reaches: (not c)");
}

Expr *build_unary(Builder *builder, Operator op, const Token *sign, Expr *operand) {
    if (op != OPERATOR_NOT)
        refuse_open_not(builder, operand);
    const Span span = span_join(sign->span, operand->span);
    return node(builder, (Expr){.kind = EXPR_UNARY, .span = span, .op = op, .left = operand});
}

static Expr *join(Builder *builder, Operator op, Expr *left, const Token *sign, Expr *right) {
    const Span span = around(left->span, sign->span, right->span);
    return node(builder, (Expr){.kind = EXPR_BINARY, .span = span, .op = op, .left = left, .right = right});
}

Expr *build_binary(Builder *builder, Expr *left, const Token *sign, Expr *right) {
    const Operator op = operator_of(sign->kind);
    if (op != OPERATOR_AND && op != OPERATOR_OR)
        refuse_open_not(builder, right);
    return join(builder, op, left, sign, right);
}

static bool is_comparison(Operator op) {
    return op >= OPERATOR_EQUAL && op <= OPERATOR_AT_LEAST;
}

bool is_comparison_chain(const Expr *expr) {
    return expr->op == OPERATOR_AND && expr->right->span.begin < expr->left->span.end;
}

// Parentheses leave no node, but they make a span start before that of its first operand.
bool is_open_comparison(const Expr *expr) {
    return (is_comparison(expr->op) || is_comparison_chain(expr)) &&
           expr->span.begin == expr->left->span.begin;
}

Expr *build_comparison(Builder *builder, Expr *left, const Token *sign, Expr *right) {
    if (!is_open_comparison(left))
        return build_binary(builder, left, sign, right);
    Expr *shared = is_comparison_chain(left) ? left->right->right : left->right;
    return join(builder, OPERATOR_AND, left, sign, build_binary(builder, shared, sign, right));
}

Expr *build_range(Builder *builder, Expr *low, const Token *sign, Expr *high) {
    const Span span = around(low->span, sign->span, high->span);
    return node(builder, (Expr){.kind = EXPR_RANGE, .span = span, .left = low, .right = high});
}

Expr *build_choice(Builder *builder, const Token *word, Expr *condition, Expr *left, Expr *right) {
    const Span span = span_join(word->span, right->span);
    return node(builder,
                (Expr){.kind = EXPR_IF, .span = span, .condition = condition, .left = left, .right = right});
}

Expr *build_call(Builder *builder, Name name, ArgumentList arguments, const Token *closer) {
    const Span span = span_join(name.span, closer->span);
    return node(builder, (Expr){.kind = EXPR_CALL, .span = span, .name = name, .arguments = arguments});
}

Expr *build_index(Builder *builder, Expr *left, const Token *opener, ExprList items, const Token *closer) {
    const Span span = around(left->span, opener->span, closer->span);
    return node(builder, (Expr){.kind = EXPR_INDEX, .span = span, .left = left, .items = items});
}

Expr *build_member(Builder *builder, Expr *left, Name name) {
    const Span span = span_join(name.span, left->span);
    return node(builder, (Expr){.kind = EXPR_MEMBER, .span = span, .left = left, .name = name});
}

Expr *build_list(Builder *builder, const Token *opener, ExprList items, const Token *closer) {
    return bracket(node(builder, (Expr){.kind = EXPR_LIST, .items = items}), opener, closer);
}

Expr *build_comprehension(Builder *builder, Expr *element, GeneratorList generators) {
    Span span = span_join(element->span, generators_span(generators));
    span.caret = span.begin;
    return node(builder,
                (Expr){.kind = EXPR_COMPREHENSION, .span = span, .left = element, .generators = generators});
}

Span generators_span(GeneratorList generators) {
    const Generator *last = &generators.items[generators.count - 1];
    return span_join(generators.items[0].name.span, (last->filter ? last->filter : last->domain)->span);
}
