// Errors and warnings about a model, collected during a compilation and printed as clang does.
#pragma once

#include <stdio.h>

#include "compiler/base/source.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct Diagnostic {
    Severity severity; // a note belongs to the error or warning before it
    Span span;         // without a source, the message stands alone
    const char *message;
} Diagnostic;

typedef struct Diagnostics {
    Arena *arena;
    LIST(Diagnostic) list;
    int error_count;
    int data_error_count; // of those, how many are a data file's fault
    Span focus;           // what is being worked on, for the error if the budget runs out
    bool dropped_last;    // the last error or warning was a repeat, so its notes are dropped too
} Diagnostics;

// A message that was already given at the same place is dropped: a def's mistake shows once, not once a call.
void diagnose_v(Diagnostics *diagnostics, Severity severity, Span span, const char *format,
                va_list arguments);
__attribute__((format(printf, 4, 5))) void diagnose(Diagnostics *diagnostics, Severity severity, Span span,
                                                    const char *format, ...);

// Prints in the order of the text, each note after its owner, in colour if the stream is a terminal.
void diagnostics_print(const Diagnostics *diagnostics, FILE *stream);

// The two halves of that, for text that is shown later.
bool diagnostics_use_colour(FILE *stream);
void diagnostics_write(const Diagnostics *diagnostics, bool in_colour, FILE *stream);
