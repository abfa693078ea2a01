// The formatter's style, and the safety net under it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/format/fidelity.h"
#include "compiler/format/format.h"
#include "compiler/syntax/compare.h"
#include "compiler/syntax/parse.h"
#include "tests/unit/arena_support.h"

typedef const char *const Pair[2];

static const char *formatted(Arena *arena, const char *text) {
    Diagnostics diagnostics = {.arena = arena};
    const char *result = format_source(arena, source_from_text(arena, "m.pde", text), &diagnostics);
    return result ? result : diagnostics.list.items[0].message;
}

// The first of each pair becomes the second, which then stays.
static void check_pairs(Arena *arena, const Pair *pairs, int count) {
    for (int i = 0; i < count; i++) {
        assert_string_equal(formatted(arena, pairs[i][0]), pairs[i][1]);
        assert_string_equal(formatted(arena, pairs[i][1]), pairs[i][1]);
    }
}

static const SyntaxTree *tree_of(Arena *arena, const char *text) {
    const SyntaxTree *tree =
        parse_file(source_from_text(arena, "m.pde", text), &(Diagnostics){.arena = arena});
    if (tree->damaged)
        fail_msg("this does not parse: %s", text);
    return tree;
}

static void formulas_are_set_as_in_a_textbook(void **state) {
    static Pair pairs[] = {
        {"dt ( u )=D * dxx(u)-u ^ 2 / 3+ - v", "dt(u) = D*dxx(u) - u^2/3 + -v\n"},
        {"print 2 ** - 1,a%b,( - x ) . y [ 0 , 1 , ]", "print 2**-1, a % b, (-x).y[0, 1,]\n"},
        {"expect(0<x<=1)and not(c)within-e", "expect (0 < x <= 1) and not (c) within -e\n"},
        {"let a=[k for k in-2 .. n-1 where(k)]", "let a = [k for k in -2..n - 1 where (k)]\n"},
        {"on x . min :-k*dn(u)=f(a=1)", "on x.min: -k*dn(u) = f(a = 1)\n"},
        {"print 1.50E+3,.5,\"{ a+b }  # c\"", "print 1.50E+3, .5, \"{ a+b }  # c\"\n"},
        {"a = 1\n- b = 2\n(c) = 3;-d=4", "a = 1\n-b = 2\n(c) = 3; -d = 4\n"},
    };
    check_pairs(*state, pairs, COUNT_OF(pairs));
}

static void tokens_are_not_run_together(void **state) {
    static Pair pairs[] = {
        {"let r = 1.  ..2", "let r = 1. .. 2\n"},
        {"let r = 0.. .5", "let r = 0 .. .5\n"},
        {"let r = 1 .e5", "let r = 1 . e5\n"},
    };
    check_pairs(*state, pairs, COUNT_OF(pairs));
}

static void soft_keywords_are_told_from_names(void **state) {
    static Pair pairs[] = {
        {"integrate from-1 to step -1 step(a+b)/step (2)",
         "integrate from -1 to step - 1 step (a + b)/step(2)\n"},
        {"grid x in 0..1 cells(cells)periodic mapped-x", "grid x in 0..1 cells (cells) periodic mapped -x\n"},
        {"grid like(like)\nstep (1)\nstep :count [0]=1", "grid like (like)\nstep(1)\nstep: count[0] = 1\n"},
        {"particles p count(4)per cell", "particles p count (4) per cell\n"},
        {"links l on p joining-i,i+1", "links l on p joining -i, i + 1\n"},
    };
    check_pairs(*state, pairs, COUNT_OF(pairs));
}

static void blocks_are_indented(void **state) {
    static Pair pairs[] = {
        {"  on x.min{a=0 ;b=0}\n  step{ }", "on x.min { a = 0; b = 0 }\nstep {}\n"},
        {"step {\n\tif a {\nb = 1\n      }else{\nstop\n}\n }",
         "step {\n  if a {\n    b = 1\n  } else {\n    stop\n  }\n}\n"},
        {"if a { b = 1 }\n    else { stop }", "if a { b = 1 }\nelse { stop }\n"},
        // Indenting only the second line would put it under the colon.
        {"step { at 1: a = 1\nb = 2 }", "step {\n  at 1: a = 1\n  b = 2\n}\n"},
    };
    check_pairs(*state, pairs, COUNT_OF(pairs));
}

static void further_lines_go_under_their_value(void **state) {
    static Pair pairs[] = {
        {"let 温θ = a\n + b\n *c", "let 温θ = a\n          + b\n          * c\n"},
        {"let a = f(b,\nc + [d,\ne])", "let a = f(b,\n          c + [d,\n               e])\n"},
        {"let a = f(\nb,\n      )", "let a = f(\n  b,\n)\n"},
        {"def f(a) =\na\n - 1", "def f(a) =\n  a\n    - 1\n"},
        {"def f(a) =\nif a then 1\n else 2", "def f(a) =\n  if a then 1\n  else 2\n"},
        {"let b = if a then\n1\n else\n2", "let b = if a then\n          1\n        else\n          2\n"},
        {"grid x in 0..1 cells 2,\ny in 0..1 cells 2", "grid x in 0..1 cells 2,\n     y in 0..1 cells 2\n"},
        {"draw u to f with zoom = 2,\ngray", "draw u to f with zoom = 2,\n  gray\n"},
        {"while a and\nb {\nstop\n}", "while a and\n      b {\n  stop\n}\n"},
    };
    check_pairs(*state, pairs, COUNT_OF(pairs));
}

static void a_padded_matrix_gets_straight_columns(void **state) {
    static Pair pairs[] = {
        {"a = [[0,  0, 0],\n[1 / 2, f(θ,1), 0],\nb]",
         "a = [[0,   0,       0],\n     [1/2, f(θ, 1), 0],\n     b]\n"},
        {"a = [\n[ 1, 2],\n[10, 3],\n]", "a = [\n  [1,  2],\n  [10, 3],\n]\n"},
        {"a = [[0, 0],\n[1/2, 0]]", "a = [[0, 0],\n     [1/2, 0]]\n"},
        {"a = [[0,   0], [1/2, 0]]", "a = [[0, 0], [1/2, 0]]\n"},
    };
    check_pairs(*state, pairs, COUNT_OF(pairs));
}

static void comments_keep_their_places(void **state) {
    static Pair pairs[] = {
        {"a = 1 #x  \nθθθ = 2 # y\n\nb = 3# z", "a = 1     #x\nθθθ = 2   # y\n\nb = 3   # z\n"},
        {"a = 1        # x\nbb = 2       # y", "a = 1        # x\nbb = 2       # y\n"},
        {"a    =    1  # x\n             # y\n # z\nb = 2", "a = 1   # x\n        # y\n# z\nb = 2\n"},
        {"step { # x\n# y\nstop\n# z\n}", "step {   # x\n  # y\n  stop\n  # z\n}\n"},
        {"step {\n    stop\n# exit: 0\n}", "step {\n  stop\n# exit: 0\n}\n"},
        {"a = [1, # x\n # y\n2]", "a = [1,   # x\n     # y\n     2]\n"},
        {"a = 1 # x\nb = \"a string that is long enough to stand apart\" # y",
         "a = 1   # x\nb = \"a string that is long enough to stand apart\"   # y\n"},
        {"  # alone", "# alone\n"},
    };
    check_pairs(*state, pairs, COUNT_OF(pairs));
}

static void blank_lines_and_line_ends(void **state) {
    static Pair pairs[] = {
        {"\n\na = 1\n \n\n# x\n\n\nstep {\n\nstop\n\n}\n\n", "a = 1\n\n# x\n\nstep {\n  stop\n}\n"},
        {"a = 1 # x\r\n\r\nb = 2\nc = 3", "a = 1   # x\r\n\r\nb = 2\r\nc = 3\r\n"},
        {" \n\t\n", ""},
    };
    check_pairs(*state, pairs, COUNT_OF(pairs));
}

static void a_syntax_error_gives_no_text(void **state) {
    Diagnostics diagnostics = {.arena = *state};
    assert_null(format_source(*state, source_from_text(*state, "m.pde", "a=1\nb = (2"), &diagnostics));
    assert_int_equal(diagnostics.error_count, 1);
}

// Each pair differs in one member of one node.
static void trees_that_differ_anywhere_are_told_apart(void **state) {
    static Pair pairs[] = {
        {"stop", "stop; stop"},
        {"param a = 1", "option a = 1"},
        {"param a = 1", "param b = 1"},
        {"var a", "var a = 0"},
        {"let a, b = 1", "let a, c = 1"},
        {"field a on faces", "field a on edges"},
        {"a = 1", "a += 1"},
        {"a = 1", "b = 1"},
        {"a = 1", "a = 2"},
        {"a = 1 where b", "a = 1 where c"},
        {"def f(a) = 1", "def f(b) = 1"},
        {"expect a within 1", "expect a within 2"},
        {"integrate from 0 to 2", "integrate from 1 to 2"},
        {"integrate to 2 step 1", "integrate to 2 step 2"},
        {"integrate to 2 with a", "integrate to 2 with b"},
        {"every 1: stop", "every 1 steps: stop"},
        {"particles p count 1", "particles p count 1 per cell"},
        {"if a { stop }", "if a {}"},
        {"if a {} else { stop }", "if a {} else {}"},
        {"project u: u <= 0", "project u: u >= 0"},
        {"project u: u = 0", "project u: v = 0"},
        {"project u: u = 0", "project u: u = 1"},
        {"project u: u = 0 where a", "project u: u = 0 where b"},
        {"project u: u = 0 for a in v", "project u: u = 0 for b in v"},
        {"grid x in 0..2 cells 2", "grid y in 0..2 cells 2"},
        {"grid x in 0..2 cells 2", "grid x in 1..2 cells 2"},
        {"grid x in 0..2 cells 2", "grid x in 0..3 cells 2"},
        {"grid x in 0..2 cells 2", "grid x in 0..2 cells 3"},
        {"grid x in 0..2 cells 2", "grid x in 0..2 cells 2 periodic"},
        {"grid x in 0..2 cells 2", "grid x in 0..2 cells 2 mapped x"},
        {"print f", "print f()"},
        {"print a + b", "print a - b"},
        {"print a + b", "print c + b"},
        {"print a + b", "print a + c"},
        {"print if a then 1 else 2", "print if b then 1 else 2"},
        {"print [1]", "print [2]"},
        {"print f(1)", "print f(2)"},
        {"print [1 for k in a]", "print [1 for k in b]"},
        {"print [1 for k in a]", "print [1 for k in a where k]"},
        {"print \"a\"", "print \"b\""},
        {"print \"{a}\"", "print \"{b}\""},
        {"print \"{a:.1f}\"", "print \"{a:.2f}\""},
    };
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        const StmtList first = tree_of(*state, pairs[i][0])->statements;
        assert_true(
            same_statements(first, tree_of(*state, arena_format(*state, "\n %s", pairs[i][0]))->statements));
        if (same_statements(first, tree_of(*state, pairs[i][1])->statements))
            fail_msg("'%s' passes for '%s'", pairs[i][1], pairs[i][0]);
    }
}

static void the_safety_net_catches_what_a_formatter_could_spoil(void **state) {
    const SyntaxTree *tree = tree_of(*state, "print (1.0), f # x\n(g())\n");
    assert_null(find_infidelity(*state, tree, " print(1.0),f# x\n\n ( g() )"));
    static Pair spoilt[] = {
        {"print (1.0), f(g()) # x", "what it means"},
        {"print (1.0), f # x (g())", "what it means"},
        {"print (1.0), f # x\n(g())\n)", "what it means"},
        {"print 1.0, f # x\n(g())", "a word or a symbol"},
        {"print (1), f # x\n(g())", "a word or a symbol"},
        {"print (1.0), f # x\n(g());", "a word or a symbol"},
        {"print (1.0), f\n(g())", "a comment"},
        {"print (1.0), f # y\n(g())", "a comment"},
        {"print (1.0), f\n# x\n(g())", "a comment"},
        {"print (1.0), f\n(g()) # x", "a comment"},
    };
    for (int i = 0; i < COUNT_OF(spoilt); i++) {
        const char *found = find_infidelity(*state, tree, spoilt[i][0]);
        assert_string_equal(found ? found : "nothing", spoilt[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(formulas_are_set_as_in_a_textbook),
        ARENA_TEST(tokens_are_not_run_together),
        ARENA_TEST(soft_keywords_are_told_from_names),
        ARENA_TEST(blocks_are_indented),
        ARENA_TEST(further_lines_go_under_their_value),
        ARENA_TEST(a_padded_matrix_gets_straight_columns),
        ARENA_TEST(comments_keep_their_places),
        ARENA_TEST(blank_lines_and_line_ends),
        ARENA_TEST(a_syntax_error_gives_no_text),
        ARENA_TEST(trees_that_differ_anywhere_are_told_apart),
        ARENA_TEST(the_safety_net_catches_what_a_formatter_could_spoil),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
