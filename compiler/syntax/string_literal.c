#include "compiler/syntax/string_literal.h"

#include <string.h>

#include "compiler/base/utf8.h"

// So a width or a precision is at most 99, and a formatted number fits a small buffer.
enum { MAX_FORMAT_DIGITS = 2 };

typedef struct Reader {
    Diagnostics *diagnostics;
    const Source *source;
    const char *at, *end; // `end` is at the closing quote
    char *out;            // where the next byte of text goes
} Reader;

static Span between(const Reader *reader, const char *begin, const char *end) {
    const char *text = reader->source->text;
    return (Span){reader->source, (int)(begin - text), (int)(end - text), (int)(begin - text)};
}

static bool fail(const Reader *reader, const char *begin, const char *end, const char *message) {
    diagnose(reader->diagnostics, SEVERITY_ERROR, between(reader, begin, end), "%s", message);
    return false;
}

static bool read_escape(Reader *reader) {
    const char *backslash = reader->at++;
    switch (utf8_next(&reader->at)) {
    case 'n': *reader->out++ = '\n'; return true;
    case 't': *reader->out++ = '\t'; return true;
    case '"': *reader->out++ = '"'; return true;
    case '\\': *reader->out++ = '\\'; return true;
    default:
        return fail(reader, backslash, reader->at,
                    "a string has only the escapes \\n, \\t, \\\" and \\\\: for a backslash, write two");
    }
}

// Up to the next expression, or the end.
static bool read_text(Reader *reader) {
    while (reader->at < reader->end) {
        const char byte = *reader->at;
        const bool is_brace = byte == '{' || byte == '}';
        if (byte == '\\') {
            if (!read_escape(reader))
                return false;
        } else if (!is_brace || reader->at[1] == byte) {
            *reader->out++ = byte;
            reader->at += is_brace ? 2 : 1;
        } else if (byte == '}') {
            return fail(reader, reader->at, reader->at + 1, "this '}' has no '{': for a brace, write '}}'");
        } else {
            break;
        }
    }
    *reader->out++ = '\0';
    return true;
}

// A format is [width][.precision] and a letter. A width that starts with 0 pads with zeros.
static const char *format_problem(const char *format) {
    static const char digits[] = "0123456789";
    const char *width = format + (*format == '0');
    const char *point = width + strspn(width, digits);
    const size_t precision_digits = *point == '.' ? strspn(point + 1, digits) : 0;
    const char *letter = precision_digits > 0 ? point + 1 + precision_digits : point;
    if (strlen(letter) != 1 || !strchr("efgd", *letter))
        return "a format is a width, a precision and one of e, f, g and d, as in {x:.3e}, {x:8.2f} or {n:5d}";
    if (point - width > MAX_FORMAT_DIGITS || precision_digits > MAX_FORMAT_DIGITS)
        return "a width or a precision is at most 99";
    if (*letter == 'd' && precision_digits > 0)
        return "'d' shows a whole number, so it takes no precision: use 'f'";
    return NULL;
}

static bool read_expression(Reader *reader, StringPiece *piece) {
    const char *opener = reader->at;
    const char *closer = opener + 1 + strcspn(opener + 1, "{}\"");
    if (*closer != '}')
        return fail(reader, opener, opener + 1,
                    "this '{' is never closed: add '}', or for a brace write '{{'");
    const char *colon = opener + strcspn(opener, ":}");
    if (opener + 1 + strspn(opener + 1, " \t") == colon)
        return fail(reader, opener, closer + 1, "expected a value between the braces, as in {t} or {t:.3f}");
    piece->expression = between(reader, opener + 1, colon);
    reader->at = closer + 1;
    if (colon == closer)
        return true;
    piece->format = span_text(reader->diagnostics->arena, between(reader, colon + 1, closer));
    const char *problem = format_problem(piece->format);
    return !problem || fail(reader, colon + 1, closer, problem);
}

StringPieceList split_string(Span literal, Diagnostics *diagnostics) {
    const char *text = literal.source->text;
    // The pieces' texts share a buffer. Each one's NUL takes the room of a brace or a quote.
    Reader reader = {diagnostics, literal.source, text + literal.begin + 1, text + literal.end - 1,
                     arena_alloc(diagnostics->arena, (size_t)(literal.end - literal.begin))};
    StringPieceList pieces = {0};
    do {
        StringPiece piece = {.text = reader.out};
        if (!read_text(&reader) || (reader.at < reader.end && !read_expression(&reader, &piece)))
            return (StringPieceList){0};
        PUSH(diagnostics->arena, pieces, piece);
    } while (reader.at < reader.end);
    return pieces;
}
