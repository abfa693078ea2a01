// Where statements and blocks end. This is settled before any parsing, from brackets, line ends and
// indentation alone, so that a mistake in one statement cannot spread to the next.
#pragma once

#include "compiler/syntax/token.h"

// Sets `closer` and `unpaired`.
void pair_brackets(Arena *arena, TokenList tokens);

// Whether a line that ends in this goes on.
bool awaits_more(TokenKind kind);

// The token after this one, or after its partner if it is an opening bracket.
const Token *skip_brackets(const Token *token);

// The end of the statement with which `rest` begins, before its semicolon if it has one.
const Token *statement_end(TokenRange rest);

// If that statement has a colon, the start of a second one that seems to be under it too; or else null.
const Token *overrun_after_colon(TokenRange rest);

// The end of a statement with a mistake. The deeper lines under it are most likely meant as part of it.
const Token *broken_statement_end(TokenRange rest);
