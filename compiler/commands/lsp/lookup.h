// Asks the checker what a name means, even if the statement that it stands in is only half typed.
#pragma once

#include "compiler/commands/lsp/sources.h"
#include "compiler/commands/lsp/spot.h"

typedef struct Lookup {
    const Inspection *inspection; // of a text that may differ from the document, on that statement's lines
    const Use *use;               // null for what is not a name of a value, a def, a method or an import
} Lookup;

Lookup look_up(const Query *query, const Spot *spot);

// The spot of another token of the same text.
Spot spot_of(const Query *query, const Token *token);
