// What the tokens around a place say of it. They are there even when its statement does not parse.
#pragma once

#include "compiler/syntax/token.h"

typedef struct Spot {
    const Token *token; // at the place; null in a comment, in a string's text, or between tokens
    const Token *first; // of its innermost statement, or of what a string's braces hold
    unsigned words;     // the vocabularies that may stand there

    const Token *callee;   // the name before the innermost open `(` that has one; or null
    const Token *argument; // the first token of the argument to it that the place is in
    int argument_index;

    const char *closers; // for all the brackets that are open
} Spot;

// For the token that holds the byte at `offset`.
Spot find_spot(Arena *arena, const Source *source, int offset);

// The same, or for the word that ends at `offset`, since an editor's cursor is often just behind one.
Spot find_spot_near(Arena *arena, const Source *source, int offset);

// Puts a letter at `offset`, so that there is a name even before one is typed.
Spot find_spot_of_typing(Arena *arena, const Source *source, int offset);

const Token *token_before(const Spot *spot); // within the statement; or null
bool names_argument(const Spot *spot);       // it is the `like` of `f(like = u)`
