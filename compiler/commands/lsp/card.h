// What there is to say about a name or a word, for a hover, a completion or a signature.
#pragma once

#include "compiler/commands/lsp/glossary.h"
#include "compiler/commands/lsp/query.h"
#include "compiler/commands/lsp/spot.h"
#include "compiler/commands/text.h"
#include "compiler/model/inspection.h"

// Any but the heading may be empty.
typedef struct Card {
    const char *heading; // code: how it is declared or used
    const char *summary; // its shape, place and value
    const char *comment;
    const char *origin; // the file, if it is another
    bool is_callable;
    Strings parameters; // each as the heading has it, with any default
} Card;

// That of `scheme = upwind3` is `scheme`.
const char *parameter_name(Arena *arena, const char *parameter);

Card card_of_meaning(const Inspection *inspection, Meaning meaning, const char *name);
Card card_of_entry(Arena *arena, const Entry *entry);
Card card_of_module(Arena *arena, const Source *module);

// For a name that is made of the axes', as `dx` and `dxy(f)` are. The heading is null for any other.
Card card_of_derivative(const Checker *c, const char *name, bool is_called);

// "a vector of 2, on faces"; of several, each in turn.
const char *describe_values(Checker *c, ValueList values);

// The card of a name or a word at its spot, with a null heading if nothing is known (hover.c).
Card card_of_name(const Query *query, const Spot *spot);

json_t *card_to_markup(const Query *query, Card card);
