#include "compiler/commands/lsp/comments.h"

#include <string.h>

#include "compiler/syntax/lexer.h"

enum { MOST_LINES = 40 };

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static const char *start_of_line(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

static const char *words_of(Arena *arena, const char *at) {
    at = skip_blanks(at);
    if (*at != '#')
        return "";
    at = skip_blanks(at + strspn(at, "#"));
    return arena_text(arena, at, strcspn(at, "\r\n"));
}

// A line such as `# ---- Forces ----` heads a section, and describes no one thing.
static bool is_comment_line(Arena *arena, const char *line) {
    return *skip_blanks(line) == '#' && strncmp(words_of(arena, line), "--", 2) != 0;
}

static const char *comment_from(Arena *arena, const char *line) {
    const char *text = "";
    for (int count = 0; count < MOST_LINES && is_comment_line(arena, line); count++) {
        text = arena_format(arena, "%s%s%s", text, *text ? "\n" : "", words_of(arena, line));
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return text;
}

Span first_line_of(Arena *arena, Span code) {
    const Token *first = lex(arena, code).items;
    const Token *last = first;
    while (last->kind != TOKEN_END && last[1].kind != TOKEN_END && !last[1].starts_line)
        last++;
    return span_join(first->span, last->span);
}

// On the statement's first line, or else after its end.
static const char *comment_beside(Arena *arena, Span statement) {
    const char *text = statement.source->text;
    const char *comment = words_of(arena, text + first_line_of(arena, statement).end);
    return *comment ? comment : words_of(arena, text + statement.end);
}

const char *comment_on(Arena *arena, Span statement) {
    const char *text = statement.source->text;
    const char *beside = comment_beside(arena, statement);
    const char *line = start_of_line(text, text + statement.begin);
    if (skip_blanks(line) != text + statement.begin)
        return beside;
    while (line > text && is_comment_line(arena, start_of_line(text, line - 1)))
        line = start_of_line(text, line - 1);
    // What stands at the very top is more likely about the whole file.
    const char *above = *beside && line == text ? "" : comment_from(arena, line);
    return arena_format(arena, "%s%s%s", above, *above && *beside ? "\n\n" : "", beside);
}

const char *comment_at_top(Arena *arena, const Source *source) {
    return comment_from(arena, source->text);
}
