// The grammar of Courant, for Lemon: LALR(1), with no conflicts.
//
// It describes one phrase at a time. layout.c has found where each statement ends, and parse.c has parsed
// what stands in braces and strings, so a BLOCK is one token here and there are no rules for recovery.
// Any statement may stand anywhere; the checker says which make sense where.

%include {
#include "compiler/syntax/build.h"

#define STATEMENT(first, ...) build_statement(builder, (first), &(Stmt){.kind = __VA_ARGS__})
#define APPEND(list, item) PUSH(builder->arena, list, item)
#define START(list, item) do { (list) = (__typeof__(list)){0}; APPEND(list, item); } while (0)

// The parser's state comes from the arena, so Lemon's functions that call malloc are left out.
#define Grammar_ENGINEALWAYSONSTACK
}

%name Grammar
%token_prefix TOKEN_
%token_type {const Token *}
%extra_context {Builder *builder}
%syntax_error { builder->stuck = true; }

// A level of the tree takes at most eight entries, so this holds any tree within MAX_TREE_DEPTH.
%stack_size 16100
%stack_overflow { builder->stuck = builder->outcome.too_deep = true; }

// ---- Tokens, in the groups that token.h tests for ----

// A name, and the keywords that are free for use as names.
%token NAME CELLS CELL COUNT FROM JOINING LIKE MAPPED PER PERIODIC STEP STEPS WITHIN.

// Reserved words: those of statements alone, and then the rest.
%token AT DEF DRAW EVERY EXCLUDE EXPECT FIELD GRID IMPORT INTEGRATE INTEGRATOR LET LINKS MESH ON OPTION
       PARAM PARTICLES PRINT PROJECT REPEAT RETURN SAVE SOLVE STOP VAR WHEN WHILE.
%token FOR IF THEN ELSE IN TO WHERE WITH AND OR NOT.

%token PLUS MINUS STAR SLASH PERCENT POWER EQUAL UNEQUAL LESS AT_MOST GREATER AT_LEAST RANGE.
%token ASSIGN PLUS_ASSIGN MINUS_ASSIGN STAR_ASSIGN SLASH_ASSIGN.
%token OPEN_ROUND CLOSE_ROUND OPEN_SQUARE CLOSE_SQUARE OPEN_BRACE CLOSE_BRACE COMMA DOT COLON SEMICOLON.
%token NUMBER STRING BLOCK INVALID.

// Operators, loosest first.
%right ELSE.
%left OR.
%left AND.
%right NOT.
%left EQUAL UNEQUAL LESS AT_MOST GREATER AT_LEAST.
%nonassoc RANGE.
%left PLUS MINUS.
%left STAR SLASH PERCENT.
%right SIGN.
%right POWER.

// ---- Phrases: a first token that is not in the text says which kind is wanted ----

phrase ::= GOAL_STATEMENT statement(S). { builder->outcome.statement = S; }
phrase ::= GOAL_RELATION relation(R).   { builder->outcome.relation = R; }
phrase ::= GOAL_SETTING named(A).       { builder->outcome.setting = A; }
phrase ::= GOAL_EXPRESSION expr(E).     { builder->outcome.expression = E; }

// ---- Declarations ----

%type statement {Stmt *}
statement(S) ::= PARAM(K) name(N) ASSIGN expr(E).  { S = STATEMENT(K, STMT_PARAM, .name = N, .value = E); }
statement(S) ::= OPTION(K) name(N) ASSIGN expr(E). { S = STATEMENT(K, STMT_OPTION, .name = N, .value = E); }
statement(S) ::= LET(K) names(N) ASSIGN expr(E).   { S = STATEMENT(K, STMT_LET, .names = N, .value = E); }
statement(S) ::= VAR(K) name(N) initial(E).        { S = STATEMENT(K, STMT_VAR, .name = N, .value = E); }
statement(S) ::= FIELD(K) name(N) initial(E).      { S = STATEMENT(K, STMT_FIELD, .name = N, .value = E); }
statement(S) ::= FIELD(K) name(N) ON name(P) initial(E).
    { S = STATEMENT(K, STMT_FIELD, .name = N, .place = P, .value = E); }
statement(S) ::= DEF(K) name(N) signature(A) ASSIGN expr(E).
    { S = STATEMENT(K, STMT_DEF, .name = N, .arguments = A, .value = E); }
statement(S) ::= DEF(K) name(N) signature(A) block(B).
    { S = STATEMENT(K, STMT_DEF, .name = N, .arguments = A, .body = B); }
statement(S) ::= IMPORT(K) name(N).                { S = STATEMENT(K, STMT_IMPORT, .name = N); }
statement(S) ::= IMPORT(K) STRING(T).              { S = STATEMENT(K, STMT_IMPORT, .value = T->string); }
statement(S) ::= INTEGRATOR(K) name(N) BLOCK(B).
    { S = STATEMENT(K, STMT_INTEGRATOR, .name = N, .arguments = B->block->settings); }

%type initial {Expr *}
initial(E) ::= .               { E = NULL; }
initial(E) ::= ASSIGN expr(V). { E = V; }

%type signature {ArgumentList}
signature(L) ::= OPEN_ROUND CLOSE_ROUND.                          { L = (ArgumentList){0}; }
signature(L) ::= OPEN_ROUND parameters(P) last_comma CLOSE_ROUND. { L = P; }

%type parameters {ArgumentList}
parameters(L) ::= name(N) initial(E).                     { START(L, ((Argument){N, E})); }
parameters(L) ::= parameters(L) COMMA name(N) initial(E). { APPEND(L, ((Argument){N, E})); }

// ---- Grids, meshes, particles and links ----

statement(S) ::= grid(S).
statement(S) ::= GRID(K) LIKE expr(E).             { S = STATEMENT(K, STMT_GRID, .value = E); }
statement(S) ::= MESH(K) expr(E).                  { S = STATEMENT(K, STMT_MESH, .value = E); }
statement(S) ::= EXCLUDE(K) name(N) WHERE expr(F). { S = STATEMENT(K, STMT_EXCLUDE, .name = N, .filter = F); }
statement(S) ::= PARTICLES(K) name(N) COUNT expr(E) filter(F).
    { S = STATEMENT(K, STMT_PARTICLES, .name = N, .value = E, .filter = F); }
statement(S) ::= PARTICLES(K) name(N) COUNT expr(E) PER CELL filter(F).
    { S = STATEMENT(K, STMT_PARTICLES, .name = N, .value = E, .per_cell = true, .filter = F); }
statement(S) ::= LINKS(K) name(N) ON name(P) JOINING exprs(V) filter(F).
    { S = STATEMENT(K, STMT_LINKS, .name = N, .place = P, .values = V, .filter = F); }
statement(S) ::= LINKS(K) name(N) ON name(P) WITHIN expr(E) filter(F).
    { S = STATEMENT(K, STMT_LINKS, .name = N, .place = P, .tolerance = E, .filter = F); }

%type grid {Stmt *}
grid(S) ::= GRID(K) axis(A).         { S = STATEMENT(K, STMT_GRID); APPEND(S->axes, A); }
grid(S) ::= GRID(K) NAME(G) axis(A). { S = STATEMENT(K, STMT_GRID, .name = name_of(G)); APPEND(S->axes, A); }
grid(S) ::= grid(S) COMMA axis(A).   { APPEND(S->axes, A); }

%type axis {AxisSyntax}
axis(A) ::= extent(A).
axis(A) ::= extent(A) PERIODIC.                { A.periodic = true; }
axis(A) ::= extent(A) MAPPED expr(M).          { A.map = M; }
axis(A) ::= extent(A) PERIODIC MAPPED expr(M). { A.periodic = true; A.map = M; }
axis(A) ::= extent(A) MAPPED expr(M) PERIODIC. { A.periodic = true; A.map = M; }

%type extent {AxisSyntax}
extent(A) ::= name(N) IN expr(R) CELLS expr(C). { A = build_axis(builder, N, R, C); }

// ---- Equations, conditions and constraints ----

statement(S) ::= exprs(T) ASSIGN|PLUS_ASSIGN|MINUS_ASSIGN|STAR_ASSIGN|SLASH_ASSIGN(O) exprs(V) filter(F).
    { S = build_assignment(builder, T, O, V, F); }
statement(S) ::= ON(K) exprs(T) filter(F) relations(R).
    { S = add_relations(builder, STATEMENT(K, STMT_ON, .targets = T, .filter = F), R); }
statement(S) ::= SOLVE(K) exprs(T) with(W) relations(R).
    { S = add_relations(builder, STATEMENT(K, STMT_SOLVE, .targets = T, .with = W), R); }
statement(S) ::= PROJECT(K) exprs(T) with(W) relations(R).
    { S = add_relations(builder, STATEMENT(K, STMT_PROJECT, .targets = T, .with = W), R); }

%type relations {const Block *}
relations(B) ::= BLOCK(T). { B = T->block; }
relations(B) ::= COLON relation(R).
    { Block *one = NEW(builder->arena, Block); APPEND(one->relations, R); B = one; }

%type relation {Relation}
relation(R) ::= sides(R) filter(F).               { R = restrict_relation(R, F, (GeneratorList){0}); }
relation(R) ::= sides(R) filter(F) generators(G). { R = restrict_relation(R, F, G); }

// `a <= b` is an expression already, so it is taken apart afterwards.
%type sides {Relation}
sides(R) ::= expr(A) ASSIGN(O) expr(B). { R = build_equation(A, O, B); }
sides(R) ::= expr(E).                   { R = build_inequality(builder, E); }

// ---- Time ----

statement(S) ::= integrate(S).                   { S = finish_integrate(builder, S); }
statement(S) ::= STEP(K) body(B).                { S = STATEMENT(K, STMT_STEP, .body = B); }
statement(S) ::= AT(K) expr(E) body(B).          { S = STATEMENT(K, STMT_AT, .value = E, .body = B); }
statement(S) ::= WHEN(K) expr(E) body(B).        { S = STATEMENT(K, STMT_WHEN, .value = E, .body = B); }
statement(S) ::= EVERY(K) expr(E) body(B).       { S = STATEMENT(K, STMT_EVERY, .value = E, .body = B); }
statement(S) ::= EVERY(K) expr(E) STEPS body(B).
    { S = STATEMENT(K, STMT_EVERY, .value = E, .in_steps = true, .body = B); }

%type integrate {Stmt *}
integrate(S) ::= INTEGRATE(K).                         { S = STATEMENT(K, STMT_INTEGRATE); }
integrate(S) ::= integrate(S) FROM|TO|STEP(K) expr(E). { S = set_clause(builder, S, K, E); }
integrate(S) ::= integrate(S) WITH(K) arguments(W).    { S = set_method(builder, S, K, W); }

%type body {StmtList}
body(L) ::= block(L).
body(L) ::= COLON statement(S). { START(L, S); }

// ---- Control ----

statement(S) ::= conditional(S).
statement(S) ::= REPEAT(K) expr(E) block(B). { S = STATEMENT(K, STMT_REPEAT, .value = E, .body = B); }
statement(S) ::= WHILE(K) expr(E) block(B).  { S = STATEMENT(K, STMT_WHILE, .value = E, .body = B); }
statement(S) ::= FOR(K) name(N) IN expr(E) block(B).
    { S = STATEMENT(K, STMT_FOR, .name = N, .value = E, .body = B); }
statement(S) ::= STOP(K).                    { S = STATEMENT(K, STMT_STOP); }
statement(S) ::= RETURN(K) expr(E).          { S = STATEMENT(K, STMT_RETURN, .value = E); }
statement(S) ::= expr(E).                    { S = build_lone_expression(builder, E); }

%type conditional {Stmt *}
conditional(S) ::= IF(K) expr(C) block(B) otherwise(O).
    { S = STATEMENT(K, STMT_IF, .value = C, .body = B, .otherwise = O); }

%type otherwise {StmtList}
otherwise(L) ::= .                    { L = (StmtList){0}; }
otherwise(L) ::= ELSE block(B).       { L = B; }
otherwise(L) ::= ELSE conditional(S). { START(L, S); }

%type block {StmtList}
block(L) ::= BLOCK(T). { L = T->block->statements; }

// ---- Output ----

statement(S) ::= PRINT(K) exprs(V). { S = STATEMENT(K, STMT_PRINT, .values = V); }
statement(S) ::= EXPECT(K) expr(E). { S = STATEMENT(K, STMT_EXPECT, .value = E); }
statement(S) ::= EXPECT(K) expr(E) WITHIN expr(T).
    { S = STATEMENT(K, STMT_EXPECT, .value = E, .tolerance = T); }
statement(S) ::= SAVE(K) arguments(A) TO expr(E) with(W).
    { S = STATEMENT(K, STMT_SAVE, .arguments = A, .value = E, .with = W); }
statement(S) ::= DRAW(K) arguments(A) TO expr(E) with(W).
    { S = STATEMENT(K, STMT_DRAW, .arguments = A, .value = E, .with = W); }

// ---- Expressions ----

%type expr {Expr *}
expr(E) ::= operand(E).
expr(E) ::= IF(K) expr(C) THEN expr(A) ELSE expr(B). [ELSE] { E = build_choice(builder, K, C, A, B); }
expr(E) ::= expr(A) OR(O) expr(B).                 { E = build_binary(builder, A, O, B); }
expr(E) ::= expr(A) AND(O) expr(B).                { E = build_binary(builder, A, O, B); }
expr(E) ::= NOT(O) expr(A).                        { E = build_unary(builder, OPERATOR_NOT, O, A); }
expr(E) ::= expr(A) EQUAL|UNEQUAL|LESS|AT_MOST|GREATER|AT_LEAST(O) expr(B).
                                                   { E = build_comparison(builder, A, O, B); }
expr(E) ::= expr(A) RANGE(O) expr(B).              { E = build_range(builder, A, O, B); }
expr(E) ::= expr(A) PLUS|MINUS(O) expr(B).         { E = build_binary(builder, A, O, B); }
expr(E) ::= expr(A) STAR|SLASH|PERCENT(O) expr(B). { E = build_binary(builder, A, O, B); }
expr(E) ::= MINUS(O) expr(A). [SIGN]               { E = build_unary(builder, OPERATOR_NEGATE, O, A); }
expr(E) ::= PLUS(O) expr(A). [SIGN]                { E = widen(A, O->span, A->span); }
expr(E) ::= expr(A) POWER(O) expr(B).              { E = build_binary(builder, A, O, B); }

%type operand {Expr *}
operand(E) ::= NUMBER(T).                                     { E = build_number(builder, T); }
operand(E) ::= STRING(T).                                     { E = T->string; }
operand(E) ::= name(N).                                       { E = build_name(builder, N); }
operand(E) ::= name(N) OPEN_ROUND inputs(A) CLOSE_ROUND(C).   { E = build_call(builder, N, A, C); }
operand(E) ::= operand(A) DOT name(N).                        { E = build_member(builder, A, N); }
operand(E) ::= OPEN_ROUND(O) expr(A) CLOSE_ROUND(C).          { E = widen(A, O->span, C->span); }
operand(E) ::= OPEN_SQUARE(O) comprehension(A) CLOSE_SQUARE(C). { E = bracket(A, O, C); }
operand(E) ::= OPEN_SQUARE(O) exprs(L) last_comma CLOSE_SQUARE(C). { E = build_list(builder, O, L, C); }
operand(E) ::= operand(A) OPEN_SQUARE(O) exprs(L) last_comma CLOSE_SQUARE(C).
                                                              { E = build_index(builder, A, O, L, C); }

%type inputs {ArgumentList}
inputs(L) ::= . { L = (ArgumentList){0}; }
inputs(L) ::= arguments(L) last_comma.
inputs(L) ::= reduced(L) last_comma.

// Only named arguments may follow a comprehension, or `for k in a, b` would have two readings.
%type reduced {ArgumentList}
reduced(L) ::= comprehension(E).          { START(L, (Argument){.value = E}); }
reduced(L) ::= reduced(L) COMMA named(A). { APPEND(L, A); }

%type comprehension {Expr *}
comprehension(E) ::= expr(A) generators(G). { E = build_comprehension(builder, A, G); }

%type generators {GeneratorList}
generators(L) ::= generator(G).               { START(L, G); }
generators(L) ::= generators(L) generator(G). { APPEND(L, G); }

%type generator {Generator}
generator(G) ::= FOR name(N) IN expr(D) filter(F). { G = (Generator){N, D, F}; }

// ---- Shared pieces ----

%type filter {Expr *}
filter(E) ::= .              { E = NULL; }
filter(E) ::= WHERE expr(C). { E = C; }

%type with {ArgumentList}
with(L) ::= .                  { L = (ArgumentList){0}; }
with(L) ::= WITH arguments(A). { L = A; }

%type arguments {ArgumentList}
arguments(L) ::= argument(A).                    { START(L, A); }
arguments(L) ::= arguments(L) COMMA argument(A). { APPEND(L, A); }

%type argument {Argument}
argument(A) ::= named(A).
argument(A) ::= expr(E). { A = (Argument){.value = E}; }

%type named {Argument}
named(A) ::= name(N) ASSIGN expr(E). { A = (Argument){N, E}; }

%type exprs {ExprList}
exprs(L) ::= expr(E).                { START(L, E); }
exprs(L) ::= exprs(L) COMMA expr(E). { APPEND(L, E); }

%type names {NameList}
names(L) ::= name(N).                { START(L, N); }
names(L) ::= names(L) COMMA name(N). { APPEND(L, N); }

// As a rule and not a %fallback, this has Lemon prove that no keyword ever stands in a name's way.
// LIKE and STEP are listed apart because they compete with a name, and Lemon does not look inside a `|`.
%type name {Name}
name(N) ::= NAME(T). { N = name_of(T); }
name(N) ::= LIKE(T). { N = name_of(T); }
name(N) ::= STEP(T). { N = name_of(T); }
name(N) ::= CELLS|CELL|COUNT|FROM|JOINING|MAPPED|PER|PERIODIC|STEPS|WITHIN(T). { N = name_of(T); }

last_comma ::= .
last_comma ::= COMMA.

%code {
struct Engine {
    Arena *arena;
    yyParser parser;
};

Engine *engine_new(Arena *arena) {
    Engine *engine = NEW(arena, Engine);
    engine->arena = arena;
    return engine;
}

Outcome engine_run(Engine *engine, Phrase phrase) {
    const Token *tokens = phrase.tokens.items;
    const int count = phrase.tokens.count;
    Builder builder = {.arena = engine->arena, .whole = span_join(tokens[0].span, tokens[count - 1].span)};
    GrammarInit(&engine->parser, &builder);
    Grammar(&engine->parser, phrase.goal, NULL);
    for (const Token *token = tokens; token < tokens + count && !builder.stuck; token++) {
        Grammar(&engine->parser, token->kind, token);
        builder.outcome.tokens_taken += !builder.stuck;
    }
    return builder.outcome;
}
}
