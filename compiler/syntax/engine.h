// Runs the parser that Lemon makes from grammar.y, at the end of which these functions are.
#pragma once

#include "compiler/syntax/token.h"

// One statement, relation, setting or expression, as the grammar sees it: each block is a single
// TOKEN_BLOCK, and the last token is TOKEN_END.
typedef struct Phrase {
    TokenKind goal; // TOKEN_GOAL_STATEMENT and so on
    TokenList tokens;
} Phrase;

// A mistake in a phrase that fits the grammar.
typedef struct Refusal {
    Span span;
    const char *message; // null if there is none
} Refusal;

typedef struct Outcome {
    int tokens_taken; // if not all of them, the next is the one that does not fit
    bool too_deep;    // for the parser's stack
    Refusal refusal;  // the first one
    union {           // by the goal
        Stmt *statement;
        Relation relation;
        Argument setting;
        Expr *expression;
    };
} Outcome;

typedef struct Engine Engine;

Engine *engine_new(Arena *arena);
Outcome engine_run(Engine *engine, Phrase phrase);
