// Strings, and values written into them.
#include <string.h>

#include "compiler/model/checker.h"

// Enough digits to compare results, and too few to show the rounding in t = 0.30000000000000004.
static const char USUAL_FORMAT[] = ".10g";

static void append_literal(Checker *c, Text *text, const char *literal) {
    PUSH(c->arena, *text, (TextPiece){.literal = literal, .flags = ""});
}

static void append_number(Checker *c, Text *text, const Term *number, const char *format) {
    if (!format)
        format = number->is_truth ? "b" : USUAL_FORMAT;
    const size_t flag_count = strlen(format) - 1;
    PUSH(c->arena, *text,
         (TextPiece){.literal = "",
                     .flags = arena_text(c->arena, format, flag_count),
                     .number = number,
                     .conversion = format[flag_count]});
}

static void append_numbers(Checker *c, Text *text, Value value, const char *format) {
    if (!value.shape.rank) {
        append_number(c, text, value.terms[0], format);
        return;
    }
    for (int row = 0; row < value.shape.rows; row++) {
        append_literal(c, text, row ? ", " : "[");
        append_numbers(c, text, row_of(value, row), format);
    }
    append_literal(c, text, "]");
}

void append_value(Checker *c, Text *text, Value value, const char *format, Span span) {
    if (value.kind == VALUE_TEXT && format) {
        error_at(c, span, "a string takes no format");
    } else if (value.kind == VALUE_TEXT) {
        EACH (piece, *value.text)
            PUSH(c->arena, *text, *piece);
    } else if (failed(need_numbers(c, value, span, "this"))) {
        return;
    } else if (place_of(value).is_placed) {
        error_at(c, span,
                 "this has a value at every point, and text holds one; reduce it with max, min, mean or "
                 "integral, sample it at a point, or save it to a file");
    } else if (traits_of(value) & HAS_NOISE) {
        error_at(c, span, "noise() has a meaning only in an equation");
    } else {
        append_numbers(c, text, value, format);
    }
}

Value literal_text(Checker *c, const char *text) {
    Text *whole = NEW(c->arena, Text);
    append_literal(c, whole, text);
    return (Value){.kind = VALUE_TEXT, .text = whole};
}

Value check_string(Checker *c, const Expr *expr) {
    Text *text = NEW(c->arena, Text);
    bool has_failed = false;
    EACH (part, expr->parts) {
        append_literal(c, text, part->text);
        if (!part->value)
            continue;
        const Value value = check_expr(c, part->value);
        has_failed |= failed(value);
        append_value(c, text, value, part->format, part->value->span);
    }
    return has_failed || !need_room(c, text->count, expr->span) ? FAILED
                                                                : (Value){.kind = VALUE_TEXT, .text = text};
}
