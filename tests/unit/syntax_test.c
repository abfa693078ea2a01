// The trees that texts parse to, their positions, and the parser's limits. The wording of errors is tested
// by the models in tests/models/syntax.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "compiler/syntax/parse.h"
#include "tests/unit/syntax_outline.h"

// Each test's state is the diagnostics of its latest parse, which lead to its arena.
static int make_diagnostics(void **state) {
    Arena arena = {0};
    Diagnostics *diagnostics = NEW(&arena, Diagnostics);
    diagnostics->arena = NEW(&arena, Arena);
    *diagnostics->arena = arena;
    *state = diagnostics;
    return 0;
}

static int free_diagnostics(void **state) {
    Arena arena = *((Diagnostics *)*state)->arena;
    arena_free(&arena);
    return 0;
}

static const SyntaxTree *parse(Diagnostics *diagnostics, const char *text) {
    *diagnostics = (Diagnostics){.arena = diagnostics->arena};
    return parse_file(source_from_text(diagnostics->arena, "m.pde", text), diagnostics);
}

static const Expr *expression(Diagnostics *diagnostics, const char *text) {
    *diagnostics = (Diagnostics){.arena = diagnostics->arena};
    return parse_expression(source_from_text(diagnostics->arena, "--set", text), diagnostics);
}

static const char *first_message(const Diagnostics *diagnostics) {
    return diagnostics->list.count > 0 ? diagnostics->list.items[0].message : NULL;
}

// Each gives the outline, or else the first error, so that a failed test shows it.
static const char *read_value(Diagnostics *diagnostics, const char *text) {
    const Expr *expr = expression(diagnostics, text);
    return expr ? outline_expression(diagnostics->arena, expr) : first_message(diagnostics);
}

static const char *read_file(Diagnostics *diagnostics, const char *text) {
    const SyntaxTree *tree = parse(diagnostics, text);
    return tree->damaged ? first_message(diagnostics)
                         : outline_statements(diagnostics->arena, tree->statements);
}

#define VALUE(text, outline) assert_string_equal(read_value(*state, (text)), (outline))
#define READS(text, outline) assert_string_equal(read_file(*state, (text)), (outline))
#define REFUSED(text, words) assert_non_null(strstr(read_file(*state, (text)), (words)))

static void operators_bind_as_in_a_textbook(void **state) {
    VALUE("a - b - c*d/e % f", "((a - b) - (((c * d) / e) % f))");
    VALUE("-x^2", "(-(x ^ 2))");
    VALUE("2^3**-y*z", "((2 ^ (3 ^ (-y))) * z)");
    VALUE("-1 % +4", "((-1) % 4)");
    VALUE("a or not b == c and d", "(a or ((not (b == c)) and d))");
    VALUE("-1..n + 1 != r", "(((-1)..(n + 1)) != r)");
    VALUE("1 + if c then a else b + 2", "(1 + (if c then a else (b + 2)))");
    VALUE("if a then 1 else if b then 2 else 3", "(if a then 1 else (if b then 2 else 3))");
}

static void comparisons_chain_unless_in_parentheses(void **state) {
    VALUE("a < b <= c > d", "(((a < b) and (b <= c)) and (c > d))");
    VALUE("(a < b) < c", "((a < b) < c)");
    VALUE("(a < b < c) == d", "(((a < b) and (b < c)) == d)");
    VALUE("(a) < (b) < c", "((a < b) and (b < c))");
    const Expr *chain = expression(*state, "0 < f(x) < 1");
    assert_ptr_equal(chain->left->right, chain->right->left);
}

static void numbers_and_names_take_every_form(void **state) {
    VALUE("[12, .5, 1., 1e-3, 1.E+2, 0..1, 0.5..1., 5e-324 > 0,]",
          "[12, 0.5, 1, 0.001, 100, (0..1), (0.5..1), (4.94066e-324 > 0)]");
    VALUE("θ*Δp + _x1 + u₀ + 温度", "((((θ * Δp) + _x1) + u₀) + 温度)");
    assert_true(expression(*state, "17.0652165601579626")->number == 17.0652165601579626);
}

static void calls_members_and_comprehensions(void **state) {
    VALUE("-dt(q).y + m[0, 1].x", "((-dt(q).y) + m[0, 1].x)");
    VALUE("x.min..x.max", "(x.min..x.max)");
    VALUE("f() + f(a, scheme = weno5,)", "(f() + f(a, scheme = weno5))");
    VALUE("sum(e for k in 0..3 where c, over = w)", "sum([e for k in (0..3) where c], over = w)");
    VALUE("[i*j for i in a where p for j in b]", "[(i * j) for i in a where p for j in b]");
}

static void strings_hold_text_and_expressions(void **state) {
    VALUE("\"\"", "\"<>\"");
    VALUE("\"{{a}} \\\"b\\\" \\\\ # \\n\"", "\"<{a} \"b\" \\ # \n>\"");
    VALUE("\"t = {t}{ a + 1 :08.3e}.\"", "\"<t = >t<>(a + 1):08.3e<.>\"");
    VALUE("\"{{{n:5d}}}\"", "\"<{>n:5d<}>\"");
}

static void declarations(void **state) {
    READS("param D = 1; var q; option order = 4",
          "param name=D value=1; var name=q; option name=order value=4");
    READS("field v on faces = 0; let U, s = svd(F)",
          "field name=v place=faces value=0; let names=U,s value=svd(F)");
    READS("import fluids; import \"f\"", "import name=fluids; import value=\"<f>\"");
    READS("def f(a, b = 2,) = a", "def name=f value=a arguments=a, b = 2");
    READS("def f() { g(); return 1 }", "def name=f body={call value=g(); return value=1}");
    READS("integrator e { a = [[0]]\n b = [1] }", "integrator name=e arguments=a = [[0]], b = [1]");
}

static void domains(void **state) {
    READS("grid polar r in 0..1 cells n mapped r^2, a in 0..2*pi cells 8 periodic",
          "grid name=polar axis=r:0:1:n mapped=(r ^ 2) axis=a:0:(2 * pi):8 periodic");
    READS("grid like \"p\"; mesh sphere(3)", "grid value=\"<p>\"; mesh value=sphere(3)");
    READS("exclude hole where c", "exclude name=hole filter=c");
    READS("particles p count 4 per cell where c", "particles name=p value=4 filter=c per_cell");
    READS("links l on p joining i, j where c", "links name=l place=p filter=c values=i, j");
    READS("links l on p within 0.5", "links name=l place=p tolerance=0.5");
}

static void equations_and_constraints(void **state) {
    READS("rho*dt(u) = f", "assign targets=(rho * dt(u)) values=f");
    READS("a, b = b, a where c", "assign filter=c targets=a, b values=b, a");
    READS("a += 1; a /= 2", "assign op=+ targets=a values=1; assign op=/ targets=a values=2");
    READS("on x.min, w where c: u = x > 0", "on filter=c targets=x.min, w relation=u == (x > 0)");
    READS("solve a, b with cg(n = 1) { a = b; b = 1 }",
          "solve targets=a, b with=cg(n = 1) relation=a == b relation=b == 1");
    READS("project p: d >= 0 where c for e in r where k",
          "project targets=p relation=d >= 0 where c for e in r where k");
}

static void time_control_and_output(void **state) {
    READS("integrate with rk4 step 0.1 to 2 from 1", "integrate value=2 from=1 step=0.1 with=rk4");
    READS("at end: when c: stop", "at value=end body={when value=c body={stop}}");
    READS("for k in r { repeat 2 { while c {} } }",
          "for name=k value=r body={repeat value=2 body={while value=c}}");
    READS("if a { stop }\nelse if b {} else { f() }",
          "if value=a body={stop} otherwise={if value=b otherwise={call value=f()}}");
    READS("print a, b; expect a == b within 1", "print values=a, b; expect value=(a == b) tolerance=1");
    READS("draw a, b = e to f with magma, points = p",
          "draw value=f arguments=a, b = e with=magma, points = p");
    READS("step: save u to f", "step body={save value=f arguments=u}");
}

static void only_reserved_words_are_reserved(void **state) {
    READS("step = 3; step(u)", "assign targets=step values=3; call value=step(u)");
    READS("integrate from from to step step step", "integrate value=step from=from step=step");
    READS("grid x in 0..cells cells cells", "grid axis=x:0:cells:cells");
    READS("grid polar in 0..1 cells 4; grid like in 0..1 cells 4",
          "grid axis=polar:0:1:4; grid axis=like:0:1:4");
    READS("every steps steps: stop", "every value=steps in_steps body={stop}");
    READS("expect within == 1 within within", "expect value=(within == 1) tolerance=within");
    READS("particles count count per per cell", "particles name=count value=per per_cell");
}

static void statements_go_on_over_lines(void **state) {
    READS("print a +\n\n# why\nb,\nf(\nc\n)", "print values=(a + b), f(c)");
    READS("let a =\nif c\n  then 1\n  else 2\n  - b", "let names=a value=(if c then 1 else (2 - b))");
    READS("  f()\n  -u = 1", "call value=f(); assign targets=(-u) values=1");
    READS("step {\n\tprint a\n\t\t- b\n}", "step body={print values=(a - b)}");
    READS("f()\n  (a) = 1", "call value=f(); assign targets=a values=1");
    READS("\uFEFFprint\u00A01\r\n;;\r\nstep: stop;\r\n# end", "print values=1; step body={stop}");
    READS("", "");
}

static void assert_span(Arena *arena, Span span, const char *text, int column) {
    assert_string_equal(span_text(arena, span), text);
    assert_int_equal(span_position(span).column, column);
}

static void spans_cover_their_nodes(void **state) {
    Arena *arena = ((Diagnostics *)*state)->arena;
    const Stmt *trigger =
        parse(*state, "at end: print (a + b)*f(c), \"θ{x - 1}\" # so\n")->statements.items[0];
    const Stmt *print = trigger->body.items[0];
    const Expr *product = print->values.items[0];
    assert_span(arena, print->span, "print (a + b)*f(c), \"θ{x - 1}\"", 9);
    assert_span(arena, product->span, "(a + b)*f(c)", 22);
    assert_span(arena, product->left->span, "(a + b)", 18);
    assert_span(arena, product->right->span, "f(c)", 23);
    assert_span(arena, print->values.items[1]->parts.items[0].value->span, "x - 1", 34);
}

static void broken_statements_are_left_out_and_their_names_kept(void **state) {
    const Diagnostics *diagnostics = *state;
    const SyntaxTree *tree = parse(*state, "stop\nparam count = (k\nstep { u = ; 3 }\nprint 1");
    assert_true(tree->damaged);
    assert_int_equal(diagnostics->error_count, 3);
    assert_string_equal(outline_statements(diagnostics->arena, tree->statements), "stop; print values=1");
    const char *lost[] = {"count", "k", "step", "u"};
    assert_int_equal(tree->lost_names.count, COUNT_OF(lost));
    for (int i = 0; i < COUNT_OF(lost); i++)
        assert_string_equal(tree->lost_names.items[i].text, lost[i]);
}

static void a_value_is_one_expression(void **state) {
    VALUE("", "expected a value");
    VALUE("1; 2", "expected an operator or the end of the value, but found ';'");
    VALUE("[1, 2", "this '[' is never closed: add ']'");
}

static void bytes_that_are_not_text_are_refused(void **state) {
    REFUSED("print 1 # 20 \xB0\n", "not UTF-8");
    Diagnostics diagnostics = {.arena = ((Diagnostics *)*state)->arena};
    assert_true(
        parse_file(&(Source){.path = "m.pde", .text = "stop\0stop", .length = 9}, &diagnostics)->damaged);
    assert_non_null(strstr(first_message(&diagnostics), "NUL"));
}

// `start`, and then the middle part within `count` copies of the first and the last.
static const char *nest(Arena *arena, const char *start, const char *const parts[3], int count) {
    char *text = arena_alloc(arena, strlen(start) + (size_t)count * (strlen(parts[0]) + strlen(parts[2])) +
                                        strlen(parts[1]) + 1);
    char *end = stpcpy(text, start);
    for (int i = 0; i < 2 * count + 1; i++)
        end = stpcpy(end, parts[(i >= count) + (i > count)]);
    return text;
}

static void assert_limit(Diagnostics *diagnostics, const char *start, const char *const parts[3], int limit) {
    assert_false(parse(diagnostics, nest(diagnostics->arena, start, parts, limit))->damaged);
    const int counts[] = {limit + 1, 10 * MAX_TREE_DEPTH};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        assert_true(parse(diagnostics, nest(diagnostics->arena, start, parts, counts[i]))->damaged);
        assert_int_equal(diagnostics->error_count, 1);
        assert_non_null(strstr(first_message(diagnostics), "more than"));
    }
}

static void depth_is_limited(void **state) {
    const char *const values[][3] = {{"", "1", " + 1"},
                                     {"-", "1", ""},
                                     {"f(a, b = ", "1", ")"},
                                     {"if c then 1 else ", "1", ""},
                                     {"[a for i in r for k in r where ", "1", "]"}};
    for (int i = 0; i < COUNT_OF(values); i++)
        assert_limit(*state, "print ", values[i], MAX_TREE_DEPTH - 2);
    assert_limit(*state, "", (const char *[]){"step {", "stop", "}"}, MAX_TREE_DEPTH - 1);
    assert_limit(*state, "", (const char *[]){"step: ", "stop", ""}, MAX_TREE_DEPTH - 1);
}

static void chains_within_chains_are_limited(void **state) {
    assert_limit(*state, "print ", (const char *[]){"0 < (", "x", ") < 1"}, 4);
    const char *const parts[] = {"0 < 1 < f(", "x", ") < 2 < 3"};
    REFUSED(nest(((Diagnostics *)*state)->arena, "print ", parts, 200), "chains");
}

// Every prefix, and every text with one byte gone, is either whole or has an error: never both or neither.
static void damage_always_comes_with_an_error(void **state) {
    static const char text[] = "grid x in 0..1 cells 4\ndef f(a) {\n  if a < 1 { return [a,\n  θ] }\n}\n"
                               "on x.min: u = -1\nevery 2 steps { print \"{f(t):.2e}\"; stop }\n";
    const Diagnostics *diagnostics = *state;
    for (int i = 0; text[i]; i++)
        for (int keeps_rest = 0; keeps_rest < 2; keeps_rest++) {
            const char *cut =
                arena_format(diagnostics->arena, "%.*s%s", i, text, keeps_rest ? text + i + 1 : "");
            const bool damaged = parse(*state, cut)->damaged;
            assert_int_equal(damaged, diagnostics->error_count > 0);
        }
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, make_diagnostics, free_diagnostics)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(operators_bind_as_in_a_textbook),
        TEST(comparisons_chain_unless_in_parentheses),
        TEST(numbers_and_names_take_every_form),
        TEST(calls_members_and_comprehensions),
        TEST(strings_hold_text_and_expressions),
        TEST(declarations),
        TEST(domains),
        TEST(equations_and_constraints),
        TEST(time_control_and_output),
        TEST(only_reserved_words_are_reserved),
        TEST(statements_go_on_over_lines),
        TEST(spans_cover_their_nodes),
        TEST(broken_statements_are_left_out_and_their_names_kept),
        TEST(a_value_is_one_expression),
        TEST(bytes_that_are_not_text_are_refused),
        TEST(depth_is_limited),
        TEST(chains_within_chains_are_limited),
        TEST(damage_always_comes_with_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
