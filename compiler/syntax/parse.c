// The driver. It cuts the tokens into phrases, parses the blocks and strings within each, and hands it to
// the grammar. Each phrase is parsed alone and reports at most one mistake of its own.
#include "compiler/syntax/parse.h"

#include "compiler/base/utf8.h"
#include "compiler/syntax/depth.h"
#include "compiler/syntax/doubts.h"
#include "compiler/syntax/habits.h"
#include "compiler/syntax/layout.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/mend.h"
#include "compiler/syntax/sketch.h"
#include "compiler/syntax/string_literal.h"

// A file with more broken statements than this is not a model, and the rest of it is not looked at.
enum { MAX_BROKEN_STATEMENTS = 100 };

typedef struct Parser {
    Arena *arena;
    Diagnostics *diagnostics;
    Engine *engine;
    int block_depth;
    int broken_count;
    bool is_lenient;
} Parser;

static bool parse_phrase(Parser *parser, TokenKind goal, TokenRange range, Outcome *outcome);

static bool fail(const Parser *parser, Span span, const char *message) {
    diagnose(parser->diagnostics, SEVERITY_ERROR, span, "%s", message);
    return false;
}

static TokenRange tokens_of(const Parser *parser, Span text) {
    const TokenList tokens = lex(parser->arena, text);
    pair_brackets(parser->arena, tokens);
    return (TokenRange){tokens.items, tokens.items + tokens.count - 1};
}

static Expr *parse_text_as_expression(Parser *parser, Span text) {
    Outcome outcome;
    const bool parsed = parse_phrase(parser, TOKEN_GOAL_EXPRESSION, tokens_of(parser, text), &outcome);
    return parsed ? outcome.expression : NULL;
}

static Expr *parse_string(Parser *parser, Span literal) {
    const StringPieceList pieces = split_string(literal, parser->diagnostics);
    Expr *string = NEW(parser->arena, Expr);
    *string = (Expr){.kind = EXPR_STRING, .span = literal};
    EACH (piece, pieces) {
        Expr *value = piece->expression.source ? parse_text_as_expression(parser, piece->expression) : NULL;
        if (piece->expression.source && !value)
            return NULL;
        PUSH(parser->arena, string->parts, (StringPart){piece->text, value, piece->format});
    }
    return pieces.count > 0 ? string : NULL;
}

// Moves `rest` on to the start of the next phrase, if there is one to parse.
static bool find_phrase(const Parser *parser, TokenRange *rest) {
    while (rest->begin < rest->end && rest->begin->kind == TOKEN_SEMICOLON)
        rest->begin++;
    return rest->begin < rest->end && parser->broken_count < MAX_BROKEN_STATEMENTS;
}

static bool check_one_after_colon(const Parser *parser, TokenRange rest) {
    const Token *second = overrun_after_colon(rest);
    return !second || fail(parser, second->span,
                           "only one statement can follow ':': put several in braces, { a; b }, "
                           "or start this one on its own line, indented no deeper");
}

// Parses the phrase with which `rest` begins, and moves past it whether or not it has a mistake.
static bool parse_next(Parser *parser, TokenKind goal, TokenRange *rest, Outcome *outcome) {
    const Token *end = statement_end(*rest);
    // A lone `}` is what an earlier mistake leaves behind if that was a missing `{`.
    const bool is_remnant = rest->begin->kind == TOKEN_CLOSE_BRACE && parser->broken_count > 0;
    const bool parsed = !is_remnant && parse_phrase(parser, goal, (TokenRange){rest->begin, end}, outcome) &&
                        check_one_after_colon(parser, *rest);
    rest->begin = parsed ? end : broken_statement_end(*rest);
    parser->broken_count += !parsed;
    return parsed;
}

static bool parse_items(Parser *parser, TokenKind goal, TokenRange rest, Block *block) {
    bool all_parsed = true;
    while (find_phrase(parser, &rest)) {
        Outcome outcome;
        if (!parse_next(parser, goal, &rest, &outcome))
            all_parsed = false;
        else if (goal == TOKEN_GOAL_RELATION)
            PUSH(parser->arena, block->relations, outcome.relation);
        else if (goal == TOKEN_GOAL_SETTING)
            PUSH(parser->arena, block->settings, outcome.setting);
        else
            PUSH(parser->arena, block->statements, outcome.statement);
    }
    return all_parsed && rest.begin == rest.end;
}

// An open string or a `//` takes the rest of its line, and with it any `}` that was there.
static bool may_have_lost_closer(const Token *brace) {
    return brace->closer[-1].kind == TOKEN_INVALID;
}

static bool parse_block(Parser *parser, TokenKind goal, const Token *brace, Block *block) {
    if (parser->block_depth == MAX_TREE_DEPTH) {
        report_too_deep(brace->span, parser->diagnostics);
        return false;
    }
    if (brace->unpaired && !may_have_lost_closer(brace))
        fail(parser, brace->span, "this '{' is never closed: add '}' at the end of its block");
    parser->block_depth++;
    const bool parsed = parse_items(parser, goal, (TokenRange){brace + 1, brace->closer}, block);
    parser->block_depth--;
    return parsed && !brace->unpaired;
}

// What a block holds, going by the last statement word before it.
static TokenKind goal_of_block(TokenList before) {
    for (int i = before.count - 1; i >= 0 && before.items[i].kind != TOKEN_COLON; i--)
        switch (before.items[i].kind) {
        case TOKEN_ON:
        case TOKEN_SOLVE:
        case TOKEN_PROJECT: return TOKEN_GOAL_RELATION;
        case TOKEN_INTEGRATOR: return TOKEN_GOAL_SETTING;
        case TOKEN_BLOCK: return TOKEN_GOAL_STATEMENT;
        default: break;
        }
    return TOKEN_GOAL_STATEMENT;
}

// Where a value is due, braces are meant as some other bracket, and what is in them is no statement.
static bool stands_for_value(TokenList before) {
    if (before.count == 0)
        return false;
    const TokenKind last = before.items[before.count - 1].kind;
    return opens_group(last) || (awaits_more(last) && last != TOKEN_ELSE && last != TOKEN_THEN);
}

// The block becomes one token. A mistake within it does not stop the phrase around it from being parsed.
static Token fold_block(Parser *parser, TokenList before, const Token *brace, bool *intact) {
    Block *block = NEW(parser->arena, Block);
    if (!stands_for_value(before))
        *intact &= parse_block(parser, goal_of_block(before), brace, block);
    Token folded = *brace;
    folded.kind = TOKEN_BLOCK;
    folded.span = span_join(brace->span, skip_brackets(brace)[-1].span);
    folded.block = block;
    return folded;
}

static TokenList fold_blocks(Parser *parser, TokenRange range, bool *intact) {
    TokenList tokens = {0};
    for (const Token *token = range.begin; token < range.end;) {
        const bool is_block = token->kind == TOKEN_OPEN_BRACE;
        PUSH(parser->arena, tokens, is_block ? fold_block(parser, tokens, token, intact) : *token);
        token = is_block ? skip_brackets(token) : token + 1;
    }
    Span end = tokens.count > 0 ? tokens.items[tokens.count - 1].span : range.end->span;
    end.begin = end.caret = end.end;
    PUSH(parser->arena, tokens, (Token){.kind = TOKEN_END, .span = end});
    return tokens;
}

// Reports the first token that is wrong in itself.
static bool prepare_tokens(Parser *parser, TokenList tokens) {
    EACH (token, tokens) {
        if (token->kind == TOKEN_INVALID)
            return fail(parser, token->span, token->problem);
        if (token->kind == TOKEN_BLOCK && token->starts_line && token != tokens.items)
            return fail(parser, token->span, "'{' goes at the end of the line before");
        if (token->kind == TOKEN_STRING) {
            token->string = parse_string(parser, token->span);
            if (!token->string)
                return false;
        }
    }
    return true;
}

static bool parse_phrase(Parser *parser, TokenKind goal, TokenRange range, Outcome *outcome) {
    bool intact = true;
    const Phrase phrase = {goal, fold_blocks(parser, range, &intact)};
    if (report_foreign_comment(phrase, parser->diagnostics) || !prepare_tokens(parser, phrase.tokens))
        return false;
    *outcome = engine_run(parser->engine, phrase);
    if (outcome->too_deep)
        report_too_deep(phrase.tokens.items[outcome->tokens_taken].span, parser->diagnostics);
    else if (outcome->tokens_taken < phrase.tokens.count)
        report_misfit(parser->engine, phrase, outcome->tokens_taken, parser->diagnostics);
    else if (outcome->refusal.message)
        fail(parser, outcome->refusal.span, outcome->refusal.message);
    else
        return report_doubts(phrase, parser->diagnostics) && (intact || parser->is_lenient);
    return false;
}

// Only the first bad byte is reported: the others have the same cause.
static bool check_encoding(const Parser *parser, const Source *source) {
    for (const char *at = source->text; at < source->text + source->length;) {
        const int offset = (int)(at - source->text);
        const int32_t character = utf8_next(&at);
        const Span span = {source, offset, offset + 1, offset};
        if (character == NOT_A_CHARACTER)
            return fail(parser, span, "this is not UTF-8: save the file as UTF-8 text");
        if (character == '\0')
            return fail(parser, span, "a model cannot hold a NUL byte: save the file as UTF-8 text");
    }
    return true;
}

static void leave_out(const Parser *parser, SyntaxTree *tree, const Token *begin, const Token *end) {
    tree->damaged |= begin < end;
    for (const Token *token = begin; token < end; token++)
        if (is_name(token->kind))
            PUSH(parser->arena, tree->lost_names, (Name){token->word, token->span});
}

// A statement is left out whole for a mistake in its block: a def without its `return` would mislead.
static void parse_statements(Parser *parser, TokenRange rest, SyntaxTree *tree) {
    while (find_phrase(parser, &rest)) {
        const Token *first = rest.begin;
        Outcome outcome;
        if (parse_next(parser, TOKEN_GOAL_STATEMENT, &rest, &outcome) &&
            statement_is_walkable(outcome.statement, parser->diagnostics))
            PUSH(parser->arena, tree->statements, outcome.statement);
        else
            leave_out(parser, tree, first, rest.begin);
    }
    leave_out(parser, tree, rest.begin, rest.end);
}

static Parser new_parser(Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    return (Parser){.arena = arena, .diagnostics = diagnostics, .engine = engine_new(arena)};
}

static Span whole_text(const Source *source) {
    return (Span){.source = source, .end = (int)source->length};
}

// One message takes the place of all that the parse has added to `before`.
static void recognise_sketch(const Parser *parser, SyntaxTree *tree, Diagnostics before) {
    const Span sign = find_sign_of_sketch(tree);
    if (!sign.source)
        return;
    *parser->diagnostics = before;
    *tree = (SyntaxTree){.source = tree->source, .damaged = true, .is_sketch = true};
    fail(parser, sign, "this seems to be a Processing sketch, not a Courant model: both end in .pde");
}

static const SyntaxTree *parse_source(const Source *source, bool is_lenient, Diagnostics *diagnostics) {
    Parser parser = new_parser(diagnostics);
    parser.is_lenient = is_lenient;
    SyntaxTree *tree = NEW(parser.arena, SyntaxTree);
    tree->source = source;
    const Diagnostics before = *diagnostics;
    const TokenRange tokens = tokens_of(&parser, whole_text(source));
    tree->damaged = !check_encoding(&parser, source);
    if (tree->damaged)
        leave_out(&parser, tree, tokens.begin, tokens.end);
    else
        parse_statements(&parser, tokens, tree);
    recognise_sketch(&parser, tree, before);
    return tree;
}

const SyntaxTree *parse_file(const Source *source, Diagnostics *diagnostics) {
    return parse_source(source, false, diagnostics);
}

const SyntaxTree *parse_file_leniently(const Source *source, Diagnostics *diagnostics) {
    return parse_source(source, true, diagnostics);
}

Expr *parse_expression(const Source *source, Diagnostics *diagnostics) {
    Parser parser = new_parser(diagnostics);
    if (!check_encoding(&parser, source))
        return NULL;
    Expr *expr = parse_text_as_expression(&parser, whole_text(source));
    return expr && expression_is_walkable(expr, diagnostics) ? expr : NULL;
}
