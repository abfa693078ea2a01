#include "tests/property/phrases.h"

#include <string.h>

typedef struct Pattern {
    const char *text;
    unsigned needs; // a set of Feature
    int derivatives;
} Pattern;

// Arguments are kept within each function's domain, and growth is tamed, so that most runs stay finite.
static const Pattern arithmetic[] = {
    {.text = "($e + $e)"},
    {.text = "($e - $e)"},
    {.text = "($e*$e)"},
    {.text = "($e*$e + $e)"},
    {.text = "($e/(1.5 + sin($e)))"},
    {.text = "(-$e/$k)"},
    {.text = "($e % 0.7)", HAS_JUMPS},
    {.text = "(asinh($e)^$k + (2 + cos($e))^-2)"},
    {.text = "(0.5 + abs($e))^sin($e)"},
    {.text = "min($e, $e)"},
    {.text = "max($e, clamp($e, -0.5, 0.8))"},
    {.text = "(if $c then $e else $e)", HAS_JUMPS},
    {.text = "(if $c then $e else $n)", HAS_JUMPS},
    {.text = "($c*$e + $c)", HAS_JUMPS},
    {.text = "(if $f > 0.1 then log($f) else sign($e))", HAS_JUMPS},
    {.text = "(floor(3*$e) + ceil($e) + round(2*$e))", HAS_JUMPS},
    {.text = "(sqrt(abs($e)) + cbrt($e))", HAS_JUMPS},
    {.text = "(exp(-abs($e)) + log10(1 + abs($e)))"},
    {.text = "tan(cos($e))"},
    {.text = "(asin(sin($e)) + acos(tanh($e)))", HAS_JUMPS},
    {.text = "atan2($e, $e)", HAS_JUMPS},
    {.text = "sinh(atan($e))"},
    {.text = "(acosh(1 + cosh(sin($e))) + atanh(erf($e)/2))"},
    {.text = "gamma(1 + erfc($e))"},
    {.text = "(bessel_j(1, 2 + sin($e)) + bessel_y(0, 2 + cos($e)))"},
    {.text = "(bessel_i(2, 2 + sin($e)) + bessel_k(0.5, 2 + cos($e)))"},
    {.text = "(random() + $e)", HAS_CHANCE},
    {.text = "(gaussian()*$e)", HAS_CHANCE},
    {.text = "($s + $e)"},
};

static const Pattern stencils[] = {
    {"diff($f, $a, 1)", HAS_GRID, 1},
    {"diff($f, $a, 2)", HAS_GRID, 2},
    {"diff($f, $a, 3)", HAS_GRID, 3},
    {"diff($f, $a, 4)", HAS_GRID, 4},
    {"diff($e, $a, 1)", HAS_GRID, 1},
    {"diff($f*$e, $a, 1)", HAS_GRID, 1},
    {"diff($e, $a, 2)", HAS_GRID, 2},
    {"laplacian($f)", HAS_GRID, 2},
    {"laplacian($f + $e)", HAS_GRID, 2},
    {"div($v)", HAS_GRID, 1},
    {"div($e*grad($f))", HAS_GRID, 2},
    {"div(harmonic(2 + sin($f))*grad($f))", HAS_GRID, 2},
    {"dot(grad($f), grad($e))", HAS_GRID, 1},
    {"dot($v, $v)", HAS_GRID, 0},
    {"norm($v)", HAS_GRID, 0},
    {"curl($v)", HAS_PLANE, 1},
    {"shift($f, $a, $k)", HAS_GRID, 0},
    {"shift($e, $a, -$k)", HAS_GRID, 1},
    {"shift($e, $a, $k - 5/2)", HAS_GRID, 1},
    {"advect($f, $v, scheme = $u)", HAS_GRID, 1},
    {"div(upwind($f, $v, scheme = $u))", HAS_GRID, 1},
    {"diff(flux($f^2/2, $f, abs($f), scheme = $u), $a, 1)", HAS_FLAT_GRID, 1},
    {"$f($p)", HAS_GRID | HAS_SMALL_STENCILS, 0},
    {"sample($f + $e, $p, linear)", HAS_GRID, 0},
    {"sample($f, $p, cubic)", HAS_GRID | HAS_SMALL_STENCILS, 0},
    {"($e + delta($P))", HAS_GRID, 0},
};

static const Pattern vectors[] = {
    {"$V", HAS_GRID, 0},
    {"grad($f)", HAS_GRID, 1},
    {"grad($f + $e)", HAS_GRID, 1},
    {"($e*$v)", HAS_GRID, 0},
    {"$w", HAS_VECTOR_FIELD, 0},
    {"($w - $v)", HAS_VECTOR_FIELD, 0},
    {"laplacian($w)", HAS_VECTOR_FIELD | HAS_FLAT_GRID, 2},
    {"advect($w, $w, scheme = upwind1)", HAS_VECTOR_FIELD | HAS_FLAT_GRID, 1},
    {"curl($f)", HAS_PLANE, 1},
    {"curl($v)", HAS_SPACE, 1},
};

static const Pattern truths[] = {
    {.text = "($e < $e)"},        {.text = "($e >= $n)"}, {.text = "(-0.5 < $e <= 0.5)"},
    {.text = "(floor($e) == 0)"}, {.text = "($e != $e)"}, {.text = "($c and not $c)"},
    {.text = "($c or $c)"},
};

static const Pattern unplaced[] = {
    {.text = "sin($N + t)"},
    {"mean($f + $e)", HAS_GRID, 0},
    {"sin(sum($f*$e))", HAS_GRID, 0},
    {"asinh(integral($f + $e))", HAS_GRID, 0},
    {"min($f + $e)", HAS_GRID, 0},
    {"max($f - $e)", HAS_GRID, 0},
    {"mean($f + $e, over = $m)", HAS_WALL, 0},
    {"asinh(integral(dn($f), over = $m))", HAS_WALL, 1},
    {"$f($P)", HAS_GRID | HAS_SMALL_STENCILS, 0},
    {"mean($a + $A)", HAS_GRID, 0},
};

static const Pattern statements[] = {
    {.text = "$f = asinh($e)"},
    {.text = "$f += 0.1*asinh($e)"},
    {.text = "$f *= cos($e)"},
    {.text = "$f = asinh($e) where $c", HAS_JUMPS},
    {"$f, $h = asinh($h + $e), asinh($f - $e)", HAS_SECOND_FIELD, 0},
    {"$f, $h = $h, $f", HAS_SECOND_FIELD, 0},
    {"$w = asinh($v)", HAS_VECTOR_FIELD, 0},
    {"$w.$a, $f = asinh($e), asinh($e)", HAS_VECTOR_FIELD, 0},
    {.text = "q = asinh($s)"},
    {.text = "q, $f = asinh($s), asinh(q + $e)"},
    {.text = "let $l = $e\n$+$b\n$f = asinh($l + $e)"},
    {"let $l = $k*$f^0\n$f = asinh($f^$l + $e)", HAS_GRID, 0},
    {"field $l = $e\n$+$b\n$l = asinh($e)\n$f = asinh($l + $e)", HAS_GRID, 0},
    {.text = "var $l = $s\n$l += $s\n$f = asinh($l + $e)"},
    {.text = "if $s > 0.2 {\n$b\n} else {\n$b\n}"},
    {.text = "repeat $k {\n$b\n}"},
    {.text = "for $l in 1..2 {\n$b\n$f = asinh($l*$e)\n}"},
    {.text = "var $l = 0\nwhile $l < 1.5 + sin($s) {\n$l += 1\n$b\n}"},
    {.text = "print \"{$s:.17g} {$s:.17g}\""},
    {.text = "expect $e == $f within 0.5"},
    {.text = "save $f, other = $f + $e to \"out{steps}.csv\""},
    {.text = "if $s > 0.9 { stop }"},
};

static const char *const literals[] = {"0", "1", "2", "0.5", "0.3", "1.7", "(-1)", "(-0.4)", "3", "pi"};
static const char *const schemes[] = {"centered", "upwind1", "upwind1", "upwind3", "upwind3", "weno5"};

// What stays the same throughout one pattern.
typedef struct Binding {
    int field;
    const char *axis, *local;
} Binding;

const char *pick_word(Author *author, Words words) {
    return words.items[roll(&author->dice, words.count)];
}

static const char *expand(Author *author, const char *pattern, const char *axis);

static const char *expand_one_of(Author *author, const Pattern *patterns, int count) {
    const Pattern *pattern = NULL;
    do
        pattern = &patterns[roll(&author->dice, count)];
    while ((pattern->needs & ~author->features) || pattern->derivatives > author->derivatives);
    author->derivatives -= pattern->derivatives;
    author->depth--;
    const char *text = expand(author, pattern->text, NULL);
    author->depth++;
    author->derivatives += pattern->derivatives;
    return text;
}

#define ONE_OF(author, patterns) expand_one_of((author), (patterns), COUNT_OF(patterns))

static const char *leaf(Author *author) {
    Dice *dice = &author->dice;
    if (author->locals.count && one_in(dice, 2))
        return pick_word(author, author->locals);
    if (author->vector_fields.count && one_in(dice, 6))
        return expand(author, "$w.$a", NULL);
    if (author->axes.count && one_in(dice, 6))
        return pick_word(author, author->axes);
    return expand(author, one_in(dice, 4) ? "$N" : "$f", NULL);
}

static const char *number(Author *author) {
    if (author->depth <= 0 || one_in(&author->dice, 6))
        return leaf(author);
    return author->axes.count && one_in(&author->dice, 2) ? ONE_OF(author, stencils)
                                                          : ONE_OF(author, arithmetic);
}

static const char *truth(Author *author) {
    return author->depth <= 0 ? expand(author, "($f < $n)", NULL) : ONE_OF(author, truths);
}

static const char *smooth_formula(Author *author) {
    const char *phase = arena_format(author->arena, "0.%d + t", 1 + roll(&author->dice, 9));
    EACH (axis, author->axes)
        phase = arena_format(author->arena, "%s + %d.3*%s", phase, roll(&author->dice, 3), *axis);
    return arena_format(author->arena, "0.6*sin(%s)", phase);
}

// A statement's expressions are as deep inside a block as outside.
static const char *statement(Author *author) {
    const int local_count = author->locals.count;
    author->depth++;
    const char *text = ONE_OF(author, statements);
    author->depth--;
    author->locals.count = local_count;
    return text;
}

static const char *block(Author *author) {
    if (author->nesting <= 0)
        return expand(author, "$f = asinh($f + $e)", NULL);
    author->nesting--;
    const char *text = statement(author);
    if (one_in(&author->dice, 2))
        text = arena_format(author->arena, "%s\n%s", text, statement(author));
    author->nesting++;
    return text;
}

static const char *expand_word(Author *author, char letter, const Binding *binding) {
    switch (letter) {
    case 'f': return author->fields.items[binding->field];
    case 'h': return author->fields.items[binding->field ? 0 : 1];
    case 'w': return pick_word(author, author->vector_fields);
    case 'a': return binding->axis;
    case 'A': return pick_word(author, author->axes);
    case 'm': return pick_word(author, author->walls);
    case 'l': return binding->local;
    case 'n': return PICK(&author->dice, literals);
    case 'N':
        return one_in(&author->dice, 2) ? PICK(&author->dice, literals) : pick_word(author, author->numbers);
    case 'k': return arena_format(author->arena, "%d", 1 + roll(&author->dice, 3));
    case 'u': return PICK(&author->dice, schemes);
    default: return "?";
    }
}

static const char *expand_letter(Author *author, char letter, const Binding *binding) {
    switch (letter) {
    case 'e': return number(author);
    case 'c': return truth(author);
    case 's': return ONE_OF(author, unplaced);
    case 'g': return smooth_formula(author);
    case 'b': return block(author);
    case 'v': return author->depth > 0 ? ONE_OF(author, vectors) : compose_vector(author, "$e");
    case 'V': return compose_vector(author, "$e");
    case 'p': return compose_vector(author, "$a + 2*sin($e)");
    case 'P': return compose_vector(author, "$a.max - 0.$k*($a.max - $a.min)");
    case '+': PUSH(author->arena, author->locals, binding->local); return "";
    default: return expand_word(author, letter, binding);
    }
}

static const char *expand(Author *author, const char *pattern, const char *axis) {
    Binding binding = {.axis = axis || !author->axes.count ? axis : pick_word(author, author->axes)};
    binding.field = author->fields.count ? roll(&author->dice, author->fields.count) : 0;
    if (strstr(pattern, "$l"))
        binding.local = arena_format(author->arena, "local%d", ++author->name_count);
    const char *text = "";
    for (const char *mark = strchr(pattern, '$'); mark; mark = strchr(pattern, '$')) {
        text = arena_format(author->arena, "%s%.*s%s", text, (int)(mark - pattern), pattern,
                            expand_letter(author, mark[1], &binding));
        pattern = mark + 2;
    }
    return arena_format(author->arena, "%s%s", text, pattern);
}

const char *compose(Author *author, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *filled = arena_vformat(author->arena, pattern, arguments);
    va_end(arguments);
    return expand(author, filled, NULL);
}

const char *compose_vector(Author *author, const char *pattern) {
    const char *text = "";
    EACH (axis, author->axes)
        text = arena_format(author->arena, "%s%s%s", text, *text ? ", " : "", expand(author, pattern, *axis));
    return arena_format(author->arena, "[%s]", text);
}
