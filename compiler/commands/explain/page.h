// The layout of an explanation on standard output, and words for what it lists.
#pragma once

#include "compiler/base/source.h"
#include "compiler/commands/text.h"

void page_section(const char *title);
void page_subject(const char *text);

// A label, and beside it text that is folded to the page's width. Without a label it goes on from the last.
__attribute__((format(printf, 3, 4))) void page_entry(Arena *arena, const char *label, const char *format,
                                                      ...);
void page_verbatim(const char *line); // in the column of that text

const char *words_joined(Arena *arena, Strings words); // "a, b and c"
void words_add_once(Arena *arena, Strings *words, const char *word);
const char *words_counted(Arena *arena, double count, const char *noun);     // "1 step", "2 steps"
const char *words_for_cells(Arena *arena, const int *cells, int axis_count); // "64 x 32"

const char *span_quoted(Arena *arena, Span span); // its text on one line, cut if it is long
const char *span_where(Arena *arena, Span span, const Source *main); // "line 7", or "parts.pde, line 7"
bool span_equals(Span a, Span b);
