#include "runtime/base/wording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/text_stream.h"

// Whether printf would show nothing but zeros, before which a minus sign only misleads.
static bool shows_as_zero(const char *format, double number) {
    char shown[64];
    const int length = snprintf(shown, sizeof shown, format, number);
    return number == 0 || (length < (int)sizeof shown && isfinite(number) && !strpbrk(shown, "123456789"));
}

static void write_number(FILE *stream, const CourantPiece *piece, double number) {
    const char *flags = piece->flags ? piece->flags : "";
    char format[48];
    if (piece->conversion == 'b') {
        fprintf(stream, "%*s", (int)strtol(flags, NULL, 10), number != 0 ? "true" : "false");
        return;
    }
    if (piece->conversion == 'd') {
        snprintf(format, sizeof format, "%%%.*s.0f", (int)strcspn(flags, "."), flags);
        number = round(number);
    } else {
        snprintf(format, sizeof format, "%%%.32s%c", flags, piece->conversion);
    }
    if (signbit(number) && (isnan(number) || shows_as_zero(format, number)))
        number = fabs(number);
    fprintf(stream, format, number);
}

char *wording_expand(const CourantText *text, const double *slots, char *const *given) {
    TextStream expanded;
    FILE *stream = text_stream_open(&expanded);
    if (!stream)
        return NULL;
    for (int32_t i = 0; i < text->count; i++) {
        const CourantPiece *piece = &text->pieces[i];
        if (piece->param && given[piece->param - 1]) {
            fputs(given[piece->param - 1], stream);
            i += piece->length;
        }
        if (piece->text)
            fputs(piece->text, stream);
        if (piece->slot != COURANT_NONE)
            write_number(stream, piece, slots[piece->slot]);
    }
    return text_stream_close(&expanded);
}

static const char *after_start(const char *text, const char *start) {
    const size_t length = start ? strlen(start) : 0;
    return text && strncmp(text, start ? start : "", length) == 0 ? text + length : NULL;
}

bool wording_fits(CourantText text, char *const *given, const char *expanded) {
    static const char number_letters[] = " +-.0123456789aefilnrstu"; // with inf, nan, true and false
    if (text.count <= 0)
        return !*expanded;
    const CourantPiece *piece = text.pieces;
    const char *replacement = piece->param ? given[piece->param - 1] : NULL;
    const int32_t used = 1 + (replacement ? piece->length : 0);
    const CourantText later = {piece + used, text.count - used};
    const char *rest = after_start(after_start(expanded, replacement), piece->text);
    if (!rest || piece->slot == COURANT_NONE)
        return rest && wording_fits(later, given, rest);
    for (size_t length = strspn(rest, number_letters); length > 0; length--)
        if (wording_fits(later, given, rest + length))
            return true;
    return false;
}

Amount wording_bytes(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1000;
    Amount amount;
    snprintf(amount.text, sizeof amount.text, "%.3g %s", bytes, units[unit]);
    return amount;
}
