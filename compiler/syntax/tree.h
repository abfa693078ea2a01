// The syntax tree: what a file says, with positions, and nothing of what it means.
#pragma once

#include "compiler/base/source.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef LIST(Expr *) ExprList;
typedef LIST(Stmt *) StmtList;

typedef struct Name {
    const char *text; // null where an optional name is absent
    Span span;
} Name;
typedef LIST(Name) NameList;

// `name = value` or a bare value, in a call, a `save` or a `with`. A def's parameter has a name, and
// its default or null.
typedef struct Argument {
    Name name;
    Expr *value;
} Argument;
typedef LIST(Argument) ArgumentList;

// Literal text with its escapes resolved, then `{value:format}` unless `value` is null.
typedef struct StringPart {
    const char *text;
    Expr *value;
    const char *format; // valid, and without the colon, as in "8.3e"; or null
} StringPart;

// `for name in domain where filter`
typedef struct Generator {
    Name name;
    Expr *domain, *filter;
} Generator;
typedef LIST(Generator) GeneratorList;

typedef enum Operator {
    OPERATOR_NONE,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_MODULO,
    OPERATOR_POWER,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_LESS,
    OPERATOR_AT_MOST,
    OPERATOR_GREATER,
    OPERATOR_AT_LEAST,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_NOT,
    OPERATOR_NEGATE,
} Operator;

typedef enum ExprKind {
    EXPR_NUMBER,        // number
    EXPR_STRING,        // parts
    EXPR_NAME,          // name
    EXPR_UNARY,         // op left
    EXPR_BINARY,        // left op right; `a < b < c` is `a < b and b < c`, both sharing the node of b
    EXPR_RANGE,         // left..right
    EXPR_IF,            // if condition then left else right
    EXPR_CALL,          // name(arguments); `sum(f for k in r)` has one argument, a comprehension
    EXPR_INDEX,         // left[items]
    EXPR_MEMBER,        // left.name
    EXPR_LIST,          // [items]
    EXPR_COMPREHENSION, // [left generators], or the same without brackets as a call's argument
} ExprKind;

struct Expr {
    ExprKind kind;
    Span span; // all of it; the caret is on the operator, or else at the start
    Operator op;
    double number;
    Name name;
    Expr *left, *right, *condition;
    ExprList items;
    ArgumentList arguments;
    GeneratorList generators;
    LIST(StringPart) parts;
};

// `left op right`, with op one of `=`, `<=` and `>=`. Only `project` has a filter or generators.
typedef struct Relation {
    Span span;
    Operator op;
    Expr *left, *right, *filter;
    GeneratorList generators;
} Relation;

// `name in range cells count periodic mapped map`
typedef struct AxisSyntax {
    Name name;
    Expr *low, *high, *cells, *map;
    bool periodic;
} AxisSyntax;

// After each kind are the members that it uses, in the order of the text; [these] may be absent.
typedef enum StmtKind {
    STMT_PARAM,      // param name = value
    STMT_VAR,        // var name [= value]
    STMT_FIELD,      // field name [on place] [= value]
    STMT_LET,        // let names = value
    STMT_DEF,        // def name(arguments) = value, or def name(arguments) { body }
    STMT_IMPORT,     // import name, or import value (a string)
    STMT_OPTION,     // option name = value
    STMT_GRID,       // grid [name: the geometry] axes, or grid like value
    STMT_EXCLUDE,    // exclude name where filter
    STMT_MESH,       // mesh value
    STMT_PARTICLES,  // particles name count value [per_cell] [where filter]
    STMT_LINKS,      // links name on place joining values [where filter], or ... within tolerance
    STMT_INTEGRATOR, // integrator name { arguments }
    STMT_INTEGRATE,  // integrate [from from] to value [step step] [with with]; the clauses in any order
    STMT_ON,         // on targets [where filter]: relations
    STMT_SOLVE,      // solve targets [with with]: relations
    STMT_PROJECT,    // project targets [with with]: relations
    STMT_ASSIGN,     // targets op= values [where filter]; at the top level, an equation
    STMT_STEP,       // step: body
    STMT_AT,         // at value: body; `start` and `end` are names
    STMT_EVERY,      // every value [in_steps]: body
    STMT_WHEN,       // when value: body
    STMT_IF,         // if value { body } [else { otherwise }]; `else if` is an `if` alone in `otherwise`
    STMT_REPEAT,     // repeat value { body }
    STMT_FOR,        // for name in value { body }
    STMT_WHILE,      // while value { body }
    STMT_STOP,       // stop
    STMT_RETURN,     // return value
    STMT_CALL,       // value, which is a call
    STMT_PRINT,      // print values
    STMT_EXPECT,     // expect value [within tolerance]
    STMT_SAVE,       // save arguments to value [with with]
    STMT_DRAW,       // draw arguments to value [with with]
} StmtKind;

struct Stmt {
    StmtKind kind;
    Span span; // all of it, with the caret at the start
    Operator op;
    Name name, place;
    NameList names;
    Expr *value, *filter, *tolerance, *from, *step;
    ExprList targets, values;
    ArgumentList arguments;
    ArgumentList with; // `with rk4`, `with magma(range = 0..1), image`, `with points = pos`
    LIST(Relation) relations;
    LIST(AxisSyntax) axes;
    StmtList body, otherwise;
    bool per_cell, in_steps;
};

// The grammar takes any statement anywhere; the checker says which may stand where.
typedef struct SyntaxTree {
    const Source *source;
    StmtList statements; // those that parsed
    bool damaged;        // some statement did not, so something that seems to be missing may not be
    bool is_sketch;      // of Processing's, and so damaged and empty
    NameList
        lost_names; // every name in the statements that did not: any of them may have been declared there
} SyntaxTree;
