// What an unknown name means in a paper or in another language.
#include <string.h>

#include "compiler/base/lookalikes.h"
#include "compiler/base/utf8.h"
#include "compiler/model/builtins.h"
#include "compiler/syntax/foreign.h"

// "dxx(u)", if the model has a `u` and the grid an `x`.
static const char *derivative_call(const Checker *c, const char *name, size_t length, const char *axes) {
    const char *subject = arena_text(c->arena, name, length);
    const char *derivative = arena_format(c->arena, "d%s", axes);
    const Symbol *symbol = visible_symbol(c, subject);
    return symbol && symbol->declaration->kind != STMT_PARAM && is_builtin(c, derivative)
               ? arena_format(c->arena, "%s(%s)", derivative, subject)
               : NULL;
}

const char *derivative_meant(const Checker *c, const char *name) {
    static const char *const marks[][2] = {{"\u0307", "t"}, {"\u0308", "tt"}}; // Newton's dots
    name = plain_spelling(c->arena, name);
    const size_t length = strlen(name);
    for (size_t cut = length; cut > 1 && length - cut < MAX_DERIVATIVE_NAME;) {
        const char *axes = name + --cut;
        for (int i = 0; i < COUNT_OF(marks); i++)
            if (strcmp(axes, marks[i][0]) == 0)
                axes = marks[i][1];
        const char *call = derivative_call(c, name, cut, axes + (*axes == '_'));
        if (call)
            return call;
    }
    return NULL;
}

static bool is_field(const Checker *c, const char *name) {
    const Symbol *symbol = visible_symbol(c, name);
    return symbol && symbol->declaration->kind == STMT_FIELD;
}

// `aⁿ` and `aᵀ` are names, since their marks are letters.
static const char *advice_on_superscript(const Checker *c, const char *name) {
    const char *mark = strstr(name, "ᵀ");
    mark = mark ? mark : strstr(name, "ⁿ");
    const char *base = mark ? arena_text(c->arena, name, (size_t)(mark - name)) : "";
    if (!mark || !is_known(c, base))
        return NULL;
    return arena_format(c->arena, utf8_next(&mark) == U'ⁿ' ? "write %s^n" : "write transpose(%s)", base);
}

const char *advise_on_foreign_name(const Checker *c, Name name) {
    const char *text = name.text;
    const char *meant = derivative_meant(c, text);
    if (!meant)
        meant = translate_foreign_name(plain_spelling(c->arena, text));
    if (!meant && strncmp(text, "Δ", strlen("Δ")) == 0 && is_field(c, text + strlen("Δ")))
        meant = arena_format(c->arena, "laplacian(%s)", text + strlen("Δ"));
    if (meant)
        return arena_format(c->arena, "did you mean '%s'?", meant);
    const char *subject = text + 1 + (text[0] == 'd' && text[1] == '2');
    if (text[0] == 'd' && is_field(c, subject))
        return arena_format(c->arena, "a derivative is written dx(%s) or dxx(%s)", subject, subject);
    if (is_foreign_library(text) && name.span.source->text[name.span.end] == '.')
        return "built-in names stand alone, as in pi";
    return advice_on_superscript(c, text);
}
