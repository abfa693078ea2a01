#include <string.h>

#include "compiler/base/spelling.h"
#include "compiler/model/checker.h"

// A mistake inside stdlib/ comes from how it was called, and the call is all that the user can mend.
static void report(Checker *c, Severity severity, Span span, const char *format, va_list arguments) {
    const char *message = arena_vformat(c->arena, format, arguments);
    if (span.source && span.source->is_library && c->at.call_site.source)
        diagnose(c->diagnostics, severity, c->at.call_site, "in '%s': %s", c->at.callee, message);
    else
        diagnose(c->diagnostics, severity, span, "%s", message);
}

Value error_at(Checker *c, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(c, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return FAILED;
}

void warn_at(Checker *c, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(c, SEVERITY_WARNING, span, format, arguments);
    va_end(arguments);
}

void note_at(Checker *c, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(c, SEVERITY_NOTE, span, format, arguments);
    va_end(arguments);
}

int find_word(const char *word, const char *const *words) {
    for (int i = 0; word && words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

const char *suggest_word(Checker *c, const char *wrong, const char *const *words) {
    Speller speller = {.wrong = wrong ? wrong : ""};
    const char *list = "";
    for (int i = 0; words[i]; i++) {
        speller_offer(&speller, words[i]);
        list = arena_format(c->arena, "%s%s %s", list, i ? "," : "; choose from", words[i]);
    }
    return speller.best ? arena_format(c->arena, "; did you mean '%s'?", speller.best) : list;
}

const char *describe(Checker *c, Value value) {
    if (value.kind == VALUE_SET || value.kind == VALUE_ELEMENT)
        return value.kind == VALUE_SET ? "a set" : "an element";
    if (value.kind != VALUE_NUMBERS)
        return value.kind == VALUE_TEXT ? "a string" : "a function";
    if (value.shape.rank == 2)
        return arena_format(c->arena, "a %d by %d matrix", value.shape.rows, value.shape.columns);
    return value.shape.rank ? arena_format(c->arena, "a vector of %d", value.shape.rows) : "a number";
}
