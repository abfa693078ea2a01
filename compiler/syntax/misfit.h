// Questions about a phrase that does not fit the grammar. They are answered by parsing changed copies of
// it, so the answers stay true when the grammar changes.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/syntax/engine.h"

typedef struct Misfit {
    Engine *engine;
    Diagnostics *diagnostics;
    Phrase phrase;
    const Token *first, *stuck, *last; // `last` is TOKEN_END
} Misfit;

// Reports an error, and gives true.
__attribute__((format(printf, 3, 4))) bool misfit_report(const Misfit *misfit, Span span, const char *format,
                                                         ...);

// Each gives the token at which the changed phrase gets stuck, or `last + 1` if it is a whole phrase.
// What the grammar's actions refuse counts as stuck at `last`.
const Token *try_inserting(const Misfit *misfit, const Token *before, TokenKind kind);
const Token *try_replacing(const Misfit *misfit, const Token *token, TokenKind kind);

// Whether this could have stood in place of the token that is stuck.
bool would_fit(const Misfit *misfit, TokenKind kind);

// The innermost round or square bracket that is open at the token that is stuck, or null.
const Token *enclosing_bracket(const Misfit *misfit);

// "expected a value or ')', but found ','"
const char *describe_expectation(const Misfit *misfit);
