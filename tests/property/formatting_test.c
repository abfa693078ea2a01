// On every .pde file of the project, as it is and spaced at random, formatting keeps the tree and all but
// white space, and a second time changes nothing. It runs from the project's root.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "compiler/commands/paths.h"
#include "compiler/format/format.h"
#include "compiler/syntax/compare.h"
#include "compiler/syntax/layout.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/parse.h"
#include "tests/property/dice.h"

typedef LIST(char) Text;

static void append(Arena *arena, Text *text, const char *more) {
    for (; *more; more++)
        PUSH(arena, *text, *more);
}

static const char *finish(Arena *arena, Text text) {
    PUSH(arena, text, '\0');
    return text.items;
}

static const char *without_spaces(Arena *arena, const char *text) {
    Text kept = {0};
    for (; *text; text++)
        if (!strchr(" \t\r\n", *text))
            PUSH(arena, kept, *text);
    return finish(arena, kept);
}

static const SyntaxTree *parse(Arena *arena, const char *text) {
    return parse_file(source_from_text(arena, "m.pde", text), &(Diagnostics){.arena = arena});
}

static const char *format(Arena *arena, const char *text) {
    return format_source(arena, source_from_text(arena, "m.pde", text), &(Diagnostics){.arena = arena});
}

// Null if all is well.
static const char *fault_in_formatting(Arena *arena, const char *text, const SyntaxTree *tree) {
    const char *once = format(arena, text);
    if (!once)
        return "it is refused";
    if (!same_statements(tree->statements, parse(arena, once)->statements))
        return "its tree changes";
    const char *twice = format(arena, once);
    return twice && strcmp(once, twice) == 0 ? NULL : "a second time changes it";
}

static Strings project_models(Arena *arena) {
    static const char *const folders[] = {"docs", "editor", "examples", "stdlib", "tests"};
    Strings files = {0}, models = {0};
    for (int i = 0; i < COUNT_OF(folders); i++)
        assert_true(path_find_files(arena, folders[i], &files));
    EACH (file, files)
        if (text_ends_with(*file, ".pde"))
            PUSH(arena, models, *file);
    return models;
}

static const char *read_text(Arena *arena, const char *path) {
    const char *reason = NULL;
    const Source *source = source_read(arena, path, &reason);
    return source ? source->text : reason;
}

static void every_model_is_formatted_or_has_a_syntax_error(void **state) {
    (void)state;
    Arena arena = {0};
    const Strings models = project_models(&arena);
    int refused = 0;
    EACH (path, models) {
        const ArenaMark mark = arena_mark(&arena);
        const char *text = read_text(&arena, *path);
        const SyntaxTree *tree = parse(&arena, text);
        const char *fault = tree->damaged ? NULL : fault_in_formatting(&arena, text, tree);
        if (fault)
            fail_msg("%s: %s", *path, fault);
        if (tree->damaged)
            assert_null(format(&arena, text));
        refused += tree->damaged;
        arena_rewind(&arena, mark);
    }
    assert_in_range(refused, 1, models.count / 10);
    arena_free(&arena);
}

// ---- Random spacing ----

typedef struct Scrambler {
    Arena *arena;
    Dice dice;
    Text text;
    int depth;  // in round and square brackets
    int indent; // of the latest line that starts a statement
} Scrambler;

static void add_spaces(Scrambler *scrambler, int count) {
    append(scrambler->arena, &scrambler->text, arena_format(scrambler->arena, "%*s", count, ""));
}

static void break_line(Scrambler *scrambler, int indent) {
    static const char *const ends[] = {"\n", "\n", "\n", " \r\n", "\n\n\n", "# θ\n", "\t# { \"\n", "  #\n"};
    do {
        append(scrambler->arena, &scrambler->text, PICK(&scrambler->dice, ends));
        add_spaces(scrambler, indent);
    } while (one_in(&scrambler->dice, 4));
}

static bool may_break_before(const Scrambler *scrambler, const Token *token) {
    const TokenKind before = token[-1].kind, kind = token->kind;
    const bool follows_operand = before == TOKEN_NUMBER || before == TOKEN_NAME || closes_group(before);
    return scrambler->depth > 0 || awaits_more(before) || kind == TOKEN_THEN || kind == TOKEN_ELSE ||
           (is_binary_operator(kind) && follows_operand);
}

static bool is_punctuation(TokenKind kind) {
    return kind >= TOKEN_PLUS && kind <= TOKEN_SEMICOLON && kind != TOKEN_RANGE && kind != TOKEN_DOT;
}

// A statement is indented no deeper than the one before it, which it could else be taken to carry on.
static void separate(Scrambler *scrambler, const Token *token) {
    Dice *dice = &scrambler->dice;
    const bool is_inner = may_break_before(scrambler, token);
    const bool starts_statement = token->starts_line && !is_inner && token[-1].kind != TOKEN_OPEN_BRACE;
    if (token[-1].kind == TOKEN_OPEN_BRACE && one_in(dice, 2))
        break_line(scrambler, scrambler->indent = roll(dice, 9));
    else if (token->kind == TOKEN_CLOSE_BRACE ? one_in(dice, 2) : starts_statement)
        break_line(scrambler, scrambler->indent);
    else if (is_inner && (token->starts_line || one_in(dice, 12)))
        break_line(scrambler, scrambler->depth > 0 ? roll(dice, 20) : scrambler->indent + 1 + roll(dice, 9));
    else
        add_spaces(scrambler,
                   roll(dice, 3) + !(is_punctuation(token[-1].kind) || is_punctuation(token->kind)));
}

static const char *scramble(Arena *arena, const Source *source, uint64_t seed) {
    Scrambler scrambler = {.arena = arena, .dice = {seed}};
    const TokenList tokens = lex(arena, (Span){.source = source, .end = (int)source->length});
    EACH (token, tokens) {
        if (token != tokens.items)
            separate(&scrambler, token);
        append(arena, &scrambler.text, span_text(arena, token->span));
        scrambler.depth += opens_group(token->kind) - closes_group(token->kind);
    }
    return finish(arena, scrambler.text);
}

// Gives false if the new spacing does not mean the same, as now and then it will not.
static bool try_scrambled(Arena *arena, const char *path, const SyntaxTree *tree, uint64_t seed) {
    const char *text = scramble(arena, tree->source, seed);
    if (!same_statements(tree->statements, parse(arena, text)->statements))
        return false;
    const char *fault = fault_in_formatting(arena, text, tree);
    if (!fault && strcmp(without_spaces(arena, text), without_spaces(arena, format(arena, text))) != 0)
        fault = "more than white space changes";
    if (fault) {
        fputs(text, stderr);
        fail_msg("%s, with the seed %llu: %s", path, (unsigned long long)seed, fault);
    }
    return true;
}

static void so_is_every_model_spaced_at_random(void **state) {
    (void)state;
    Arena arena = {0};
    const Strings models = project_models(&arena);
    const Rounds rounds = rounds_or(2);
    int tried = 0;
    EACH (path, models)
        for (int round = 0; round < rounds.count; round++) {
            const ArenaMark mark = arena_mark(&arena);
            const SyntaxTree *tree = parse(&arena, read_text(&arena, *path));
            tried +=
                !tree->damaged && try_scrambled(&arena, *path, tree, rounds.first_seed + (uint64_t)round);
            arena_rewind(&arena, mark);
        }
    print_message("%d texts from %d files\n", tried, models.count);
    assert_true(tried > 0.85 * models.count * rounds.count);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_is_formatted_or_has_a_syntax_error),
        cmocka_unit_test(so_is_every_model_spaced_at_random),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
