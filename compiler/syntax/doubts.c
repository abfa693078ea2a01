#include "compiler/syntax/doubts.h"

#include <string.h>

// What has been seen so far between a pair of brackets, or outside all of them.
typedef struct Group {
    const Token *opener;      // null outside brackets
    const Token *close_comma; // the first that could be a decimal mark
    const Token *leaning_sign;
    bool has_comma, has_spaced_comma, has_generator;
    bool takes_several; // outside brackets: after `a, b =` or `joining`
    bool takes_one;     // outside brackets: after `a =`
} Group;
typedef LIST(Group) GroupStack;

static const char *text_at(const Token *token) {
    return token->span.source->text + token->span.begin;
}

static int count_digits(const Token *token) {
    return token->kind == TOKEN_NUMBER ? (int)strspn(text_at(token), "0123456789") : 0;
}

static bool is_whole_number(const Token *token) {
    return token->kind == TOKEN_NUMBER && count_digits(token) == token->span.end - token->span.begin;
}

static bool is_between_digits(const Token *comma) {
    const Token *after = comma + 1;
    return comma->kind == TOKEN_COMMA && is_whole_number(comma - 1) && touches_next(comma - 1) &&
           touches_next(comma) && count_digits(after) > 0 &&
           (is_whole_number(after) || text_at(after)[count_digits(after)] != '.');
}

const char *advise_on_decimal_comma(Arena *arena, const Token *token) {
    if (!is_between_digits(token))
        return NULL;
    const bool may_part_thousands = token[-1].number > 0 && count_digits(token + 1) == 3;
    return arena_format(arena, "a number has a decimal point, as in %s.%s%s",
                        span_text(arena, token[-1].span), span_text(arena, token[1].span),
                        may_part_thousands ? ", and no mark between its thousands" : "");
}

// Nobody lists 05, or computes with a plain 0 as in `x*0,5`.
static bool reads_oddly_as_list(const Token *comma, const Token *first) {
    const bool follows_operator =
        comma - 1 > first && comma[-2].kind >= TOKEN_PLUS && comma[-2].kind <= TOKEN_POWER;
    return (*text_at(comma + 1) == '0' && count_digits(comma + 1) > 1) ||
           (comma[-1].number == 0 && follows_operator);
}

// `1,1,1` is no number.
static bool is_in_chain(const Token *comma, const Token *first) {
    return (comma - first >= 3 && is_between_digits(comma - 2)) || is_between_digits(comma + 2);
}

static bool ends_operand(TokenKind kind) {
    return kind == TOKEN_NUMBER || is_name(kind) || closes_group(kind);
}

// As in MATLAB's `[1 -2]`.
static bool leans_on_next(const Token *sign) {
    return (sign->kind == TOKEN_PLUS || sign->kind == TOKEN_MINUS) && ends_operand(sign[-1].kind) &&
           !sign->starts_line && !touches_next(sign - 1) && touches_next(sign);
}

static void warn_of_comma(const Token *comma, Diagnostics *diagnostics) {
    diagnose(diagnostics, SEVERITY_WARNING, comma->span,
             "this is read as two numbers: %s; if two are meant, put a space after the comma",
             advise_on_decimal_comma(diagnostics->arena, comma));
}

static bool note_comma(Group *group, const Token *comma, const Token *first, Diagnostics *diagnostics) {
    group->has_comma = true;
    group->has_spaced_comma |= !touches_next(comma) && !comma[1].starts_line;
    if (!is_between_digits(comma) || group->takes_several)
        return true;
    if (group->takes_one) {
        diagnose(diagnostics, SEVERITY_ERROR, comma->span, "%s",
                 advise_on_decimal_comma(diagnostics->arena, comma));
        return false;
    }
    const bool could_be_mark = !is_in_chain(comma, first);
    if (reads_oddly_as_list(comma, first) || (could_be_mark && !group->opener))
        warn_of_comma(comma, diagnostics);
    else if (could_be_mark && !group->close_comma)
        group->close_comma = comma;
    return true;
}

static void note_token(Group *group, const Token *token) {
    group->has_generator |= token->kind == TOKEN_FOR;
    if (group->opener) {
        if (!group->leaning_sign && leans_on_next(token))
            group->leaning_sign = token;
    } else if (token->kind == TOKEN_COLON) {
        *group = (Group){0};
    } else if (token->kind == TOKEN_JOINING || is_assignment(token->kind)) {
        group->takes_several = token->kind == TOKEN_JOINING || group->has_comma;
        group->takes_one = !group->takes_several;
    }
}

// One who puts spaces after some commas of a list may have meant the others as decimal marks.
static void close_group(const Group *group, const Token *first, Diagnostics *diagnostics) {
    const Token *opener = group->opener;
    if (group->close_comma && group->has_spaced_comma)
        warn_of_comma(group->close_comma, diagnostics);
    const bool is_vector =
        opener->kind == TOKEN_OPEN_SQUARE && (opener == first || !ends_operand(opener[-1].kind));
    if (is_vector && group->leaning_sign && !group->has_comma && !group->has_generator)
        diagnose(diagnostics, SEVERITY_WARNING, group->leaning_sign->span,
                 "this vector has one component: for two, put a comma before the sign, and for one, a space "
                 "after it");
}

bool report_doubts(Phrase phrase, Diagnostics *diagnostics) {
    const Token *first = phrase.tokens.items;
    GroupStack outer = {0};
    Group group = {0};
    EACH (token, phrase.tokens) {
        if (opens_group(token->kind)) {
            PUSH(diagnostics->arena, outer, group);
            group = (Group){.opener = token};
        } else if (closes_group(token->kind) && group.opener) {
            close_group(&group, first, diagnostics);
            group = outer.items[--outer.count];
        } else if (token->kind != TOKEN_COMMA) {
            note_token(&group, token);
        } else if (!note_comma(&group, token, first, diagnostics)) {
            return false;
        }
    }
    return true;
}
