// Each rule here knows one kind of slip. It gives true if that explains the misfit, having reported it.
// Where it can, a rule tries its mend on the grammar before suggesting it.
#include "compiler/syntax/mend.h"

#include "compiler/base/spelling.h"
#include "compiler/syntax/foreign.h"
#include "compiler/syntax/habits.h"
#include "compiler/syntax/layout.h"
#include "compiler/syntax/misfit.h"

// How far into a statement a missing colon is looked for. Each place costs a parse.
enum { MAX_HEADER_TOKENS = 48 };

static TokenKind kind_before(const Misfit *misfit, const Token *token) {
    return token > misfit->first ? token[-1].kind : TOKEN_END;
}

static bool is_whole(const Misfit *misfit, const Token *reached) {
    return reached > misfit->last;
}

// Just after the token before this one, which is where something missing would be typed.
static Span gap_before(const Token *token) {
    const Span span = token[-1].span;
    return (Span){span.source, span.end, span.end, span.end};
}

// The first token of the innermost statement, which may follow a colon.
static const Token *statement_start(const Misfit *misfit) {
    const Token *start = misfit->stuck;
    while (start > misfit->first && start[-1].kind != TOKEN_COLON)
        start--;
    return start;
}

// ---- Brackets ----

static const char *closer_of(const Token *opener) {
    return opener->kind == TOKEN_OPEN_ROUND ? ")" : "]";
}

static bool braces_for_value(const Misfit *misfit) {
    const Token *block = misfit->stuck;
    if (block->kind != TOKEN_BLOCK || !would_fit(misfit, TOKEN_NUMBER) || block == misfit->first)
        return false;
    if (block[-1].kind == TOKEN_COLON)
        return misfit_report(misfit, block[-1].span, "a block in braces takes no ':' before it: remove this");
    if (block[-1].kind == TOKEN_ASSIGN && misfit->first->kind == TOKEN_DEF)
        return misfit_report(misfit, block[-1].span, "a def in braces takes no '=' before them: remove this");
    return awaits_more(block[-1].kind) || opens_group(block[-1].kind)
               ? misfit_report(misfit, block->span,
                               "braces hold statements: write a vector as [a, b], and group with ( )")
               : false;
}

// A bracket that has a partner is unclosed all the same if the partner belongs to a later statement.
static bool unclosed_bracket(const Misfit *misfit) {
    const Token *opener = NULL;
    for (const Token *token = misfit->first; token < misfit->stuck; token++)
        if (opens_group(token->kind) && token->unpaired)
            opener = token;
    if (!opener && misfit->stuck->starts_line && misfit->stuck->indent <= misfit->first->indent &&
        !closes_group(misfit->stuck->kind))
        opener = enclosing_bracket(misfit);
    return opener && misfit_report(misfit, opener->span, "this '%s' is never closed: add '%s'",
                                   token_spelling(opener->kind), closer_of(opener));
}

static bool wrong_closer(const Misfit *misfit) {
    const Token *closer = misfit->stuck;
    if (!closes_group(closer->kind) && closer->kind != TOKEN_CLOSE_BRACE)
        return false;
    const Token *opener = enclosing_bracket(misfit);
    if (!opener)
        return misfit_report(misfit, closer->span,
                             "this '%s' closes nothing: remove it, or add the bracket that opens it",
                             token_spelling(closer->kind));
    if (!would_fit(misfit, opener->kind == TOKEN_OPEN_ROUND ? TOKEN_CLOSE_ROUND : TOKEN_CLOSE_SQUARE))
        return false;
    misfit_report(misfit, closer->span, "expected '%s', but found '%s'", closer_of(opener),
                  token_spelling(closer->kind));
    diagnose(misfit->diagnostics, SEVERITY_NOTE, opener->span, "to close this '%s'",
             token_spelling(opener->kind));
    return true;
}

// ---- Words ----

static const char *keyword_meant(const Misfit *misfit, const Token *word) {
    // That the keyword itself fits proves little: something after it must fit too.
    const Token *to_pass = word == misfit->stuck ? word + 1 : misfit->stuck;
    Speller speller = {.wrong = word->word};
    for (TokenKind kind = FIRST_KEYWORD; kind <= LAST_KEYWORD; kind++) {
        Speller nearer = speller;
        speller_offer(&nearer, token_spelling(kind));
        if (nearer.best != speller.best && try_replacing(misfit, word, kind) > to_pass)
            speller = nearer;
    }
    return speller.best;
}

static bool misspelt_keyword(const Misfit *misfit) {
    const Token *start = statement_start(misfit);
    const Token *suspects[] = {start, misfit->stuck};
    for (int i = 0; i < COUNT_OF(suspects); i++) {
        const Token *word = suspects[i];
        if (!is_name(word->kind))
            continue;
        const bool stands_apart = word == misfit->stuck || word + 1 == misfit->stuck;
        const char *meant = stands_apart ? translate_foreign_word(word->word) : NULL;
        if (!meant)
            meant = keyword_meant(misfit, word);
        if (meant)
            return misfit_report(misfit, word->span, "'%s' is not a keyword here: did you mean '%s'?",
                                 word->word, meant);
    }
    return false;
}

static bool reserved_word_as_name(const Misfit *misfit) {
    const Token *word = misfit->stuck;
    if (!is_reserved(word->kind) && word > misfit->first && word != misfit->last)
        word--;
    if (!is_reserved(word->kind) || (word->starts_line && word + 1 == misfit->last))
        return false;
    // A second use of the same word is no reason to doubt the first.
    const Token *reached = try_replacing(misfit, word, TOKEN_NAME);
    if (!is_whole(misfit, reached) && !(reached > misfit->stuck && reached->kind == word->kind))
        return false;
    return misfit_report(misfit, word->span,
                         "'%s' is a reserved word, so it cannot be a name: call this '%s_', say", word->word,
                         word->word);
}

// ---- Lines and blocks ----

static bool stranded_line(const Misfit *misfit) {
    const Token *token = misfit->stuck;
    if (token != misfit->first || !token->starts_line || misfit->phrase.goal == TOKEN_GOAL_EXPRESSION)
        return false;
    const char *spelling = token_spelling(token->kind);
    if (is_binary_operator(token->kind) || token->kind == TOKEN_THEN)
        return misfit_report(
            misfit, token->span,
            "a statement cannot start with '%s': to continue the line before, indent this one deeper",
            spelling);
    if (token->kind == TOKEN_ELSE)
        return misfit_report(
            misfit, token->span,
            "this 'else' has no 'if': it must follow a '}', or be indented deeper than its 'if'");
    if (token->kind >= TOKEN_IN && token->kind <= TOKEN_WITH)
        return misfit_report(misfit, token->span,
                             "a statement cannot start with '%s': join this line to the one before",
                             spelling);
    return false;
}

static bool nothing_after_colon(const Misfit *misfit) {
    if (misfit->stuck != misfit->last || kind_before(misfit, misfit->stuck) != TOKEN_COLON)
        return false;
    return misfit_report(
        misfit, misfit->stuck[-1].span,
        "':' takes one statement, on the same line: for a block, write braces { ... } in its place");
}

static bool control_without_braces(const Misfit *misfit) {
    const Token *stuck = misfit->stuck;
    if (stuck->kind == TOKEN_COLON && would_fit(misfit, TOKEN_BLOCK))
        return misfit_report(misfit, stuck->span, "this statement takes braces, not ':': write { ... }");
    if (statement_start(misfit)->kind != TOKEN_IF)
        return false;
    for (const Token *token = statement_start(misfit); token < stuck; token++)
        if (token->kind == TOKEN_THEN)
            return (is_assignment(stuck->kind) || is_statement_word(stuck->kind) ||
                    stuck->kind == TOKEN_BLOCK) &&
                   misfit_report(misfit, token->span,
                                 "'then' chooses a value: for statements, write 'if c { ... }'");
    return false;
}

static bool missing_colon(const Misfit *misfit) {
    const Token *start = statement_start(misfit);
    for (const Token *token = start + 1; token <= misfit->stuck && token - start < MAX_HEADER_TOKENS; token++)
        if (is_whole(misfit, try_inserting(misfit, token, TOKEN_COLON)))
            return misfit_report(misfit, gap_before(token), "missing ':' before the %s",
                                 start->kind == TOKEN_ON || start->kind == TOKEN_SOLVE ||
                                         start->kind == TOKEN_PROJECT
                                     ? "equation"
                                     : "statement");
    return false;
}

// ---- Signs ----

// Whether the statement ran on into a line that looks like one of its own.
static const Token *accidental_continuation(const Misfit *misfit) {
    for (const Token *token = misfit->stuck; token > misfit->first; token--)
        if (token->starts_line)
            return awaits_more(token[-1].kind) && token->indent <= misfit->first->indent ? token - 1 : NULL;
    return NULL;
}

static bool unfinished_line(const Misfit *misfit) {
    const Token *sign = accidental_continuation(misfit);
    if (!sign || !is_assignment(misfit->stuck->kind) || enclosing_bracket(misfit))
        return false;
    return misfit_report(misfit, sign->span,
                         "expected a value after '%s': as it is, the next line is read as that value",
                         token_spelling(sign->kind));
}

// `on x = 0: ...` and `on boundary: u = v = 0`
static bool equals_in_condition(const Misfit *misfit) {
    if (misfit->first->kind != TOKEN_ON || misfit->stuck->kind != TOKEN_ASSIGN || enclosing_bracket(misfit))
        return false;
    const Token *start = statement_start(misfit);
    if (misfit->stuck == misfit->first + 2 && is_name(misfit->stuck[-1].kind)) {
        const char *axis = misfit->stuck[-1].word;
        return misfit_report(misfit, misfit->stuck->span,
                             "a wall is named as an end of its axis: write %s.min or %s.max", axis, axis);
    }
    return start != misfit->first &&
           misfit_report(misfit, misfit->stuck->span,
                         "a condition has one '=': write several in a block, as in { u = 0; v = 0 }");
}

static bool wrong_equals(const Misfit *misfit) {
    const Token *sign = misfit->stuck;
    if (sign->kind == TOKEN_ASSIGN && try_replacing(misfit, sign, TOKEN_EQUAL) > sign + 1)
        return misfit_report(misfit, sign->span, "'=' gives a value: to compare, write '=='");
    if (sign->kind == TOKEN_ASSIGN && would_fit(misfit, TOKEN_IN))
        return misfit_report(misfit, sign->span, "a range is given with 'in', not '=', as in 'x in 0..1'");
    if (sign->kind == TOKEN_EQUAL && would_fit(misfit, TOKEN_ASSIGN))
        return misfit_report(misfit, sign->span, "'==' compares: to give a value, write '='");
    return false;
}

static bool sampled_component(const Misfit *misfit) {
    const Token *opener = misfit->stuck;
    if (opener->kind != TOKEN_OPEN_ROUND || opener - misfit->first < 3 || opener[-2].kind != TOKEN_DOT ||
        !is_name(opener[-3].kind))
        return false;
    return misfit_report(misfit, opener->span,
                         "only a name can be called: write %s(...).%s, or '*' to multiply", opener[-3].word,
                         opener[-1].word);
}

static bool wrong_separator(const Misfit *misfit) {
    const Token *opener = enclosing_bracket(misfit);
    const Token *stuck = misfit->stuck;
    if (!opener)
        return false;
    if (opener->kind == TOKEN_OPEN_SQUARE)
        return stuck->kind == TOKEN_SEMICOLON &&
               misfit_report(misfit, stuck->span, "a matrix is a list of rows: write [[a, b], [c, d]]");
    const TokenKind owner = kind_before(misfit, opener);
    if (stuck->kind != TOKEN_COMMA || is_name(owner) || !would_fit(misfit, TOKEN_CLOSE_ROUND))
        return false;
    if (is_statement_word(owner))
        return misfit_report(misfit, opener->span, "'%s' takes no parentheses around its list",
                             token_spelling(owner));
    return misfit_report(misfit, opener->span, "a vector takes square brackets: write [a, b]");
}

static bool where_in_value(const Misfit *misfit) {
    return misfit->stuck->kind == TOKEN_WHERE && enclosing_bracket(misfit) && would_fit(misfit, TOKEN_STAR) &&
           misfit_report(
               misfit, misfit->stuck->span,
               "inside a value, 'where' follows a 'for'; to leave points out, write 'if c then a else 0'");
}

static bool several_declarations(const Misfit *misfit) {
    const TokenKind word = statement_start(misfit)->kind;
    const bool declares = word == TOKEN_PARAM || word == TOKEN_FIELD || word == TOKEN_VAR ||
                          word == TOKEN_LET || word == TOKEN_OPTION || word == TOKEN_IMPORT;
    return declares && misfit->stuck->kind == TOKEN_COMMA && would_fit(misfit, TOKEN_END) &&
           misfit_report(misfit, misfit->stuck->span,
                         "write a separate '%s' for each, on its own line or after ';'",
                         token_spelling(word));
}

// ---- Things left out ----

// The grammar would take each of these in places where nobody means it: `x 2` is no product.
static bool is_plausible(const Misfit *misfit, TokenKind missing) {
    const TokenKind next = misfit->stuck->kind;
    switch (missing) {
    case TOKEN_STAR:
        return next != TOKEN_NUMBER && next != TOKEN_STRING && misfit->stuck[-1].kind != TOKEN_STRING;
    case TOKEN_COMMA: return enclosing_bracket(misfit) || is_reserved(statement_start(misfit)->kind);
    case TOKEN_WITH: return is_name(next);
    default: return !is_name(missing) || !would_fit(misfit, TOKEN_NAME);
    }
}

// Of the tokens that are easily left out, the one that lets the parse get furthest; or TOKEN_END.
static TokenKind best_insertion(const Misfit *misfit) {
    static const TokenKind candidates[] = {TOKEN_STAR,  TOKEN_CELLS, TOKEN_THEN,  TOKEN_ELSE,
                                           TOKEN_IN,    TOKEN_TO,    TOKEN_COUNT, TOKEN_ASSIGN,
                                           TOKEN_COMMA, TOKEN_WITH,  TOKEN_STEP};
    TokenKind best = TOKEN_END;
    const Token *furthest = misfit->stuck;
    for (int i = 0; i < COUNT_OF(candidates); i++) {
        const Token *reached = try_inserting(misfit, misfit->stuck, candidates[i]);
        if (reached > furthest && is_plausible(misfit, candidates[i])) {
            best = candidates[i];
            furthest = reached;
        }
    }
    return best;
}

static bool missing_star(const Misfit *misfit) {
    Arena *arena = misfit->diagnostics->arena;
    const Token *stuck = misfit->stuck;
    const char *left = closes_group(stuck[-1].kind) ? "(...)" : span_text(arena, stuck[-1].span);
    const char *right = opens_group(stuck->kind) ? "(...)" : span_text(arena, stuck->span);
    const char *other = "";
    if (is_name(stuck->kind) && would_fit(misfit, TOKEN_WITH))
        other = arena_format(arena, ", and a method 'with %s'", right);
    else if (is_name(stuck[-1].kind) && stuck - 1 != statement_start(misfit))
        other = arena_format(arena, ", and a call %s(%s)", left, right);
    else if (is_name(stuck->kind) && stuck[-1].kind == TOKEN_NUMBER && !touches_next(stuck - 1) &&
             misfit->first->kind == TOKEN_PARAM)
        other = "; a unit belongs in a comment";
    return misfit_report(misfit, stuck->span, "missing '*': a product is written %s*%s%s", left, right,
                         other);
}

static bool missing_token(const Misfit *misfit) {
    if (misfit->stuck == misfit->first || misfit->stuck == misfit->last)
        return false;
    const TokenKind missing = best_insertion(misfit);
    if (missing == TOKEN_STAR)
        return missing_star(misfit);
    return missing != TOKEN_END &&
           misfit_report(misfit, misfit->stuck->span, "missing '%s' before this", token_spelling(missing));
}

static bool missing_clause(const Misfit *misfit) {
    if (!would_fit(misfit, TOKEN_STAR))
        return false;
    if (would_fit(misfit, TOKEN_ELSE))
        return misfit_report(misfit, gap_before(misfit->stuck),
                             "missing 'else': a value needs both branches, as in 'if c then a else 0'");
    if (would_fit(misfit, TOKEN_CELLS))
        return misfit_report(misfit, gap_before(misfit->stuck),
                             "missing 'cells': an axis says how many it has, as in 'x in 0..1 cells 64'");
    return false;
}

void report_misfit(Engine *engine, Phrase phrase, int stuck, Diagnostics *diagnostics) {
    // The surer a rule, the earlier it comes.
    static bool (*const rules[])(const Misfit *) = {
        report_foreign_habit,   braces_for_value,      unclosed_bracket, wrong_closer,
        misspelt_keyword,       reserved_word_as_name, stranded_line,    nothing_after_colon,
        control_without_braces, missing_colon,         unfinished_line,  equals_in_condition,
        wrong_equals,           sampled_component,     wrong_separator,  where_in_value,
        several_declarations,   missing_token,         missing_clause,
    };
    const Token *first = phrase.tokens.items;
    const Misfit misfit = {engine, diagnostics,   phrase,
                           first,  first + stuck, first + phrase.tokens.count - 1};
    for (int i = 0; i < COUNT_OF(rules); i++)
        if (rules[i](&misfit))
            return;
    misfit_report(&misfit, misfit.stuck->span, "%s", describe_expectation(&misfit));
}
