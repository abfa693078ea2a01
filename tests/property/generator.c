#include "tests/property/generator.h"

#include <string.h>

#include "tests/property/phrases.h"

enum { MOST_AXES = 3 };

typedef struct Draft {
    Author author;
    Dice *dice;
    const char *text;
    int order;
    bool has_pole, has_hole, is_second_order;
    bool is_large; // in cells and in steps
} Draft;

// Adds a line.
#define WRITE(draft, ...) write_line((draft), compose(&(draft)->author, __VA_ARGS__))

static void write_line(Draft *d, const char *line) {
    d->text = arena_format(d->author.arena, "%s%s\n", d->text, line);
}

static void add_word(Draft *d, Words *words, const char *word) {
    PUSH(d->author.arena, *words, word);
}

// ---- The grid ----

typedef struct AxisForm {
    const char *name;
    const char *range; // null for cells of a handy size, from anywhere
    bool is_periodic;  // always; an axis without a range is at times
    bool has_pole[2];
} AxisForm;

typedef struct Geometry {
    const char *name;
    AxisForm axes[MOST_AXES];
} Geometry;

static const Geometry flat = {"", {{.name = "x"}, {.name = "y"}, {.name = "z"}}};

#define RADIUS                                                                                               \
    {                                                                                                        \
        "r", "0..4", false, {                                                                                \
            true, false                                                                                      \
        }                                                                                                    \
    }
#define ANNULUS {.name = "r", .range = "2..6"}
#define TURN(name)                                                                                           \
    {                                                                                                        \
        name, "0..2*pi", true, {                                                                             \
            false, false                                                                                     \
        }                                                                                                    \
    }

static const Geometry curved[] = {
    {"polar ", {RADIUS}},
    {"polar ", {RADIUS, TURN("theta")}},
    {"polar ", {ANNULUS, TURN("theta")}},
    {"polar ", {ANNULUS, {.name = "theta", .range = "0..2"}}},
    {"cylindrical ", {RADIUS, {.name = "z"}}},
    {"cylindrical ", {RADIUS, TURN("theta"), {.name = "z"}}},
    {"spherical ", {RADIUS}},
    {"spherical ", {RADIUS, {"theta", "0..pi", false, {true, true}}}},
    {"spherical ", {ANNULUS, {"theta", "0..pi", false, {true, true}}, TURN("phi")}},
};

// Rows lie around the widths of vectors. The rest are short, to keep the evaluator's time down.
static int cell_count(Draft *d, int axis, int axis_count, bool is_periodic) {
    static const int rows[] = {7, 8, 9, 13, 15, 16, 17, 23, 31, 32, 33, 37};
    if (d->is_large && !one_in(d->dice, 8))
        return (axis ? 30 : 60) + roll(d->dice, axis_count == MOST_AXES ? 10 : 100);
    if (one_in(d->dice, is_periodic ? 3 : 12))
        return 1 + roll(d->dice, 5);
    if (axis == 0)
        return rows[roll(d->dice, axis_count == MOST_AXES ? 3 : COUNT_OF(rows))];
    return (d->order == 2 ? 5 : 7) + roll(d->dice, 2);
}

static const char *axis_text(Draft *d, const AxisForm *form, int axis, int axis_count) {
    Author *author = &d->author;
    const char *name = form->name;
    const bool is_periodic = form->is_periodic || (!form->range && one_in(d->dice, 3));
    const int cells = cell_count(d, axis, axis_count, is_periodic);
    add_word(d, &author->axes, name);
    d->has_pole |= form->has_pole[0];
    for (int side = 0; side < 2 && !is_periodic; side++)
        if (!form->has_pole[side])
            add_word(d, &author->walls, compose(author, "%s.%s", name, side ? "max" : "min"));
    const char *range = form->range ? form->range : compose(author, "-1..%g", (0.7 * cells) - 1);
    const bool is_mapped = !form->range && one_in(d->dice, 5);
    return compose(author, "%s in %s cells %d%s%s", name, range, cells, is_periodic ? " periodic" : "",
                   is_mapped ? compose(author, " mapped %s + 0.2*sin(%s)", name, name) : "");
}

static void write_grid(Draft *d) {
    static const int flat_axis_counts[] = {0, 1, 1, 1, 2, 2, 2, 2, 3, 3};
    Author *author = &d->author;
    const Geometry *geometry = one_in(d->dice, 4) ? &PICK(d->dice, curved) : &flat;
    int count = geometry == &flat ? PICK(d->dice, flat_axis_counts) : MOST_AXES;
    while (count && !geometry->axes[count - 1].name)
        count--;
    if (!count)
        return;
    const char *line = compose(author, "grid %s", geometry->name);
    for (int axis = 0; axis < count; axis++)
        line = compose(author, "%s%s%s", line, axis ? ", " : "",
                       axis_text(d, &geometry->axes[axis], axis, count));
    write_line(d, line);
    const unsigned by_count[] = {0, 0, HAS_PLANE, HAS_SPACE};
    author->features |= by_count[count] | HAS_GRID;
    author->features |= (author->walls.count ? HAS_WALL : 0U) | (geometry == &flat ? HAS_FLAT_GRID : 0U);
    d->has_hole = count < MOST_AXES && d->order == 2 && one_in(d->dice, 4);
    if (d->has_hole)
        WRITE(d, "exclude hole where norm(position - %s) < 1.1",
              compose_vector(author, "0.7*$a.min + 0.3*$a.max"));
}

// ---- States ----

static void write_states(Draft *d) {
    static const char *const names[] = {"u", "v", "c"};
    static const char *const places[] = {"", " on faces", " on faces", " on edges"};
    Author *author = &d->author;
    const bool has_grid = author->axes.count > 0;
    WRITE(d, "param k = 0.$k\nvar q = 0.$k");
    add_word(d, &author->numbers, "k");
    add_word(d, &author->numbers, "q");
    add_word(d, &author->numbers, "t");
    for (int i = 0, count = roll(d->dice, 2) ? 2 : 1; i < count; i++) {
        const char *place = has_grid && !d->has_pole && one_in(d->dice, 4) ? " on nodes" : "";
        WRITE(d, "%s %s%s = $g + 0.3*random()", has_grid ? "field" : "var", names[i], place);
        add_word(d, &author->fields, names[i]);
    }
    author->features |= author->fields.count > 1 ? HAS_SECOND_FIELD : 0U;
    if (!has_grid || author->axes.count * d->order > 12 || !one_in(d->dice, 3))
        return;
    const char *place = places[roll(d->dice, COUNT_OF(places) - d->has_pole)];
    WRITE(d, "field w%s = %s", place, compose_vector(author, "$g"));
    add_word(d, &author->vector_fields, "w");
    author->features |= HAS_VECTOR_FIELD;
}

// ---- Boundary conditions ----

static void write_condition(Draft *d, const char *wall, const char *name) {
    const Words fields = d->author.fields;
    const char *other = fields.items[strcmp(name, fields.items[0]) == 0 ? fields.count - 1 : 0];
    switch (roll(d->dice, 7)) {
    case 0: WRITE(d, "on %s: %s = $n", wall, name); break;
    case 1: WRITE(d, "on %s: %s = $g + 0.1*q", wall, name); break;
    case 2: WRITE(d, "on %s: dn(%s) = 0", wall, name); break;
    case 3: WRITE(d, "on %s: dn(%s) = $g", wall, name); break;
    case 4: WRITE(d, "on %s: dn(%s) + 2*%s = $g", wall, name, name); break;
    case 5: WRITE(d, "on %s: -dn(%s) = 0.1*%s^3 + $g", wall, name, name); break;
    default: WRITE(d, "on %s: dn(%s) = -0.2*%s", wall, name, other); break;
    }
}

static void write_conditions(Draft *d, const char *name) {
    EACH (wall, d->author.walls) {
        write_condition(d, *wall, name);
        if (d->author.axes.count > 1 && one_in(d->dice, 6))
            write_condition(d,
                            compose(&d->author, "%s where sin(4*(%s + %s)) > 0", *wall,
                                    d->author.axes.items[0], d->author.axes.items[1]),
                            name);
    }
    if (d->has_hole)
        write_condition(d, "hole", name);
}

static void write_vector_conditions(Draft *d) {
    Author *author = &d->author;
    EACH (wall, author->walls) {
        const char *left = one_in(d->dice, 2) ? "w" : "dn(w)";
        WRITE(d, "on %s: %s = %s", *wall, left, compose_vector(author, "$g"));
    }
    if (d->has_hole)
        WRITE(d, "on hole: w = %s", compose_vector(author, "0"));
}

// ---- Equations ----

static void write_fourth_order(Draft *d, const char *left, const char *name) {
    if (one_in(d->dice, 2)) {
        WRITE(d, "let %s_bend = laplacian(%s) + asinh(%s)", name, name, name);
        WRITE(d, "%s = -0.1*laplacian(%s_bend)", left, name);
        write_conditions(d, name);
        EACH (wall, d->author.walls)
            WRITE(d, "on %s: dn(%s_bend) = $g", *wall, name);
        return;
    }
    WRITE(d, "%s = -0.1*laplacian(laplacian(%s)) + sin($f)", left, name);
    EACH (wall, d->author.walls)
        WRITE(d, "on %s { %s = $g; dn(%s) = 0 }", *wall, name, name);
}

static void write_conservation_law(Draft *d, const char *left, const char *name) {
    WRITE(d, "let %s_flow = (0.3 + 0.1*sin($f))*grad(%s)", name, name);
    WRITE(d, "%s = div(%s_flow)", left, name);
    EACH (wall, d->author.walls) {
        if (one_in(d->dice, 3))
            write_condition(d, *wall, name);
        else
            WRITE(d, "on %s: dot(%s_flow, normal) = $g", *wall, name);
    }
    if (d->has_hole)
        write_condition(d, "hole", name);
}

static void write_equation(Draft *d, const char *name, bool has_noise) {
    Author *author = &d->author;
    const char *left = compose(author, "%s(%s)", d->is_second_order ? "dtt" : "dt", name);
    if (author->axes.count && !d->has_hole && one_in(d->dice, 8)) {
        write_fourth_order(d, left, name);
        return;
    }
    if (author->axes.count && one_in(d->dice, 7)) {
        write_conservation_law(d, left, name);
        return;
    }
    const char *damping =
        d->is_second_order && one_in(d->dice, 3) ? compose(author, " - k*dt(%s)", name) : "";
    WRITE(d, "%s = %s(%s) + asinh($e)%s%s", left, author->axes.count ? "0.2*laplacian" : "-sin", name,
          damping, has_noise ? " + 0.1*cos($f)*noise()" : "");
    write_conditions(d, name);
}

static void write_rates(Draft *d, bool may_have_noise) {
    Author *author = &d->author;
    EACH (field, author->fields)
        write_equation(d, *field, may_have_noise && one_in(d->dice, 6));
    if (author->vector_fields.count) {
        WRITE(d, "dt(w) = %s + asinh(%s)", compose_vector(author, "0.2*laplacian(w.$a)"),
              one_in(d->dice, 2) ? "grad($f)" : "$V");
        write_vector_conditions(d);
    }
    if (one_in(d->dice, 3))
        WRITE(d, "dt(q) = asinh($s)");
}

static void write_equations(Draft *d) {
    static const char *const fixed[] = {"euler", "euler", "midpoint", "ssprk3", "rk4", "heun"};
    static const char *const symplectic[] = {"symplectic_euler", "verlet", "yoshida4"};
    static const char *const free_running[] = {"with bs3(tolerance = 1e-2)", "with heun(tolerance = 1e-2)",
                                               "with dopri5(tolerance = 1e-2)", "with ssprk3",
                                               "step 0.004/(1 + max(abs(q), 0.5)) with midpoint"};
    const bool is_fixed = !one_in(d->dice, 4);
    d->is_second_order = is_fixed && one_in(d->dice, 4);
    write_rates(d, is_fixed);
    if (is_fixed)
        WRITE(d, "integrate to %s step 0.002 with %s", d->is_large ? "0.023" : "0.005",
              d->is_second_order ? PICK(d->dice, symplectic) : PICK(d->dice, fixed));
    else
        WRITE(d, "integrate to 0.005 %s", PICK(d->dice, free_running));
}

// ---- Statements ----

// A field that is not stepped needs no conditions, and is then extrapolated.
static void write_bare_conditions(Draft *d, bool are_needed) {
    EACH (field, d->author.fields)
        if (are_needed || one_in(d->dice, 2))
            write_conditions(d, *field);
    if (d->author.vector_fields.count && (are_needed || one_in(d->dice, 2)))
        write_vector_conditions(d);
}

static void write_step_block(Draft *d) {
    d->author.features |= HAS_CHANCE;
    WRITE(d, "step {\n$b\n}");
}

// Unlike a step, a trigger may take any derivatives without more conditions.
static void write_trigger(Draft *d, const char *moment) {
    d->author.derivatives = 4;
    const char *heading = compose(&d->author, "%s", moment);
    d->author.features |= HAS_CHANCE;
    WRITE(d, "%s {\n$b\n}", heading);
}

static void write_evolution(Draft *d) {
    static const char *const moments[] = {"at start", "at end", "every 2 steps", "when $s > 0"};
    switch (roll(d->dice, 4)) {
    case 0:
        write_bare_conditions(d, false);
        write_trigger(d, "at start");
        return;
    case 1:
        write_bare_conditions(d, true);
        write_step_block(d);
        WRITE(d, "integrate to %d step 1", d->is_large ? 7 : 2);
        return;
    default:
        write_equations(d);
        if (one_in(d->dice, 4))
            write_step_block(d);
        else if (one_in(d->dice, 4))
            write_trigger(d, PICK(d->dice, moments));
    }
}

static void write_declarations(Draft *d, Arena *arena, uint64_t seed, bool may_be_single, bool is_large) {
    static const int orders[] = {2, 2, 2, 2, 4, 4, 6, 8};
    *d = (Draft){.author = {.arena = arena, .dice = {seed}, .derivatives = 2},
                 .dice = &d->author.dice,
                 .text = "",
                 .is_large = is_large};
    d->order = PICK(d->dice, orders);
    WRITE(d, "option order = %d\noption precision = %s", d->order,
          one_in(d->dice, 3) && may_be_single ? "single" : "double");
    write_grid(d);
    // Wide stencils in three dimensions, and those beside a hole, multiply quickly as they nest.
    const bool is_costly = d->has_hole || d->author.axes.count * d->order > 8;
    d->author.depth = is_costly ? 1 : 2 + (d->author.axes.count < 2);
    d->author.features |= is_costly && !d->has_hole ? 0U : HAS_SMALL_STENCILS;
    d->author.nesting = 1 + roll(d->dice, 2);
    write_states(d);
}

const char *generate_model(Arena *arena, uint64_t seed) {
    Draft d;
    write_declarations(&d, arena, seed, true, false);
    write_evolution(&d);
    return d.text;
}

const char *generate_equations(Arena *arena, uint64_t seed) {
    Draft d;
    write_declarations(&d, arena, seed, false, false);
    write_rates(&d, false);
    return d.text;
}

const char *generate_large_model(Arena *arena, uint64_t seed) {
    Draft d;
    write_declarations(&d, arena, seed, true, true);
    write_evolution(&d);
    return d.text;
}
