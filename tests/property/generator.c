#include "tests/property/generator.h"

#include <string.h>

#include "compiler/commands/text.h"
#include "tests/property/phrases.h"

enum { MOST_AXES = 3 };

typedef enum Size { SIZE_SMALL, SIZE_LONG, SIZE_LARGE } Size; // all but the first take more steps too

typedef struct Draft {
    Author author;
    Dice *dice;
    const char *text;
    int order;
    Size size;
    int long_axis;           // of a grid of SIZE_LONG
    const char *shared_wall; // whose conditions for both fields are solved together; or null
    bool has_pole, has_hole, has_nodes;
    bool is_second_order, marks_implicit;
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
    if (d->size == SIZE_LONG && axis == d->long_axis)
        return axis ? 48 + roll(d->dice, 20) : 170 + roll(d->dice, 60);
    if (d->size == SIZE_LARGE && !one_in(d->dice, 8))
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
    if (form->range && axis == 0 && cells > 40) // a radius, whose cells must not get too small for the steps
        range = compose(author, "%s + %d", range, cells / 3);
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
    d->long_axis = one_in(d->dice, 3) ? roll(d->dice, count) : count - 1;
    const char *line = compose(author, "grid %s", geometry->name);
    for (int axis = 0; axis < count; axis++)
        line = compose(author, "%s%s%s", line, axis ? ", " : "",
                       axis_text(d, &geometry->axes[axis], axis, count));
    write_line(d, line);
    const unsigned by_count[] = {0, 0, HAS_PLANE, HAS_SPACE};
    author->features |= by_count[count] | HAS_GRID;
    author->features |= (author->walls.count ? HAS_WALL : 0U) | (geometry == &flat ? HAS_FLAT_GRID : 0U);
    d->has_hole = d->order == 2 && one_in(d->dice, count < MOST_AXES ? 4 : 8);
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
    WRITE(d, "param k = 0.$k\nparam jolt = 0\nvar q = 0.$k + jolt");
    add_word(d, &author->numbers, "k");
    add_word(d, &author->numbers, "q");
    add_word(d, &author->numbers, "t");
    for (int i = 0, count = roll(d->dice, 2) ? 2 : 1; i < count; i++) {
        const char *place = has_grid && !d->has_pole && one_in(d->dice, 4) ? " on nodes" : "";
        WRITE(d, "%s %s%s = $g + 0.3*random() + jolt*gaussian()", has_grid ? "field" : "var", names[i],
              place);
        d->has_nodes |= *place != '\0';
        add_word(d, &author->fields, names[i]);
    }
    author->features |= author->fields.count > 1 ? HAS_SECOND_FIELD : 0U;
    if (!has_grid || author->axes.count * d->order > 12 || !one_in(d->dice, 3))
        return;
    const char *place = places[roll(d->dice, COUNT_OF(places) - d->has_pole)];
    WRITE(d, "field w%s = %s", place, compose_vector(author, "$g + jolt*gaussian()"));
    add_word(d, &author->vector_fields, "w");
    author->features |= HAS_VECTOR_FIELD;
}

// ---- Boundary conditions ----

static void write_condition(Draft *d, const char *wall, const char *name) {
    const Words fields = d->author.fields;
    const char *other = fields.items[strcmp(name, fields.items[0]) == 0 ? fields.count - 1 : 0];
    switch (roll(d->dice, 8)) {
    case 0: WRITE(d, "on %s: %s = $n", wall, name); break;
    case 1: WRITE(d, "on %s: %s = $g + 0.1*q", wall, name); break;
    case 2: WRITE(d, "on %s: dn(%s) = 0", wall, name); break;
    case 3: WRITE(d, "on %s: dn(%s) = $g", wall, name); break;
    case 4: WRITE(d, "on %s: dn(%s) + 2*%s = $g", wall, name, name); break;
    case 5: WRITE(d, "on %s: -dn(%s) = 0.1*%s^3 + $g", wall, name, name); break;
    case 6: WRITE(d, "on %s: dn(%s) = -0.2*%s", wall, name, other); break;
    default: WRITE(d, "on %s: dn(%s) = -%s(%s)", wall, name, d->is_second_order ? "dt" : "tanh", name); break;
    }
}

static const char *axis_of(Draft *d, const char *wall) {
    return arena_text(d->author.arena, wall, strcspn(wall, "."));
}

// It takes over from the wall's first condition, in some places or from some time on.
static void write_later_condition(Draft *d, const char *wall, const char *name) {
    Author *author = &d->author;
    const Words axes = author->axes;
    const char *along = axes.items[strcmp(axis_of(d, wall), axes.items[0]) == 0 ? axes.count - 1 : 0];
    switch (axes.count > 1 ? roll(d->dice, 4) : 0) {
    case 0: write_condition(d, compose(author, "%s where t > 0.0031", wall), name); break;
    case 1:
        WRITE(d, "on %s where t > 0.0011: dn(%s) = 0.1*diff(%s, %s, 1) + $g", wall, name, name, along);
        break;
    default: write_condition(d, compose(author, "%s where sin(4*%s) > 0.1", wall, along), name); break;
    }
}

static void write_conditions(Draft *d, const char *name) {
    const bool are_alike = d->author.walls.count && !d->shared_wall && one_in(d->dice, 6);
    if (are_alike)
        write_condition(d, "boundary", name);
    EACH (wall, d->author.walls) {
        if (*wall == d->shared_wall)
            continue;
        if (!are_alike)
            write_condition(d, *wall, name);
        if (one_in(d->dice, 6))
            write_later_condition(d, *wall, name);
    }
    if (d->has_hole && !are_alike)
        write_condition(d, "hole", name);
}

static void write_sliding_wall(Draft *d, const char *wall) {
    EACH (axis, d->author.axes)
        WRITE(d, strcmp(*axis, axis_of(d, wall)) == 0 ? "on %s: w.%s = 0" : "on %s: dn(w.%s) = 0", wall,
              *axis);
}

static void write_vector_conditions(Draft *d) {
    Author *author = &d->author;
    EACH (wall, author->walls) {
        const char *left = one_in(d->dice, 2) ? "w" : "dn(w)";
        if (one_in(d->dice, 4))
            write_sliding_wall(d, *wall);
        else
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
        if (one_in(d->dice, 3))
            WRITE(d, "on %s { %s = $g; diff(%s, %s, 2) = 0 }", *wall, name, name, axis_of(d, *wall));
        else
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

// The wind turns, and above order 2 a condition yields where it blows out.
static void write_transport(Draft *d, const char *name) {
    WRITE(d, "dt(%s) = 0.$k/3*laplacian(%s) - advect(%s, %s, scheme = $u)", name, name, name,
          compose_vector(&d->author, "4*$g"));
    write_conditions(d, name);
}

static void write_equation(Draft *d, const char *name, bool has_noise) {
    Author *author = &d->author;
    const char *left = compose(author, "%s(%s)", d->is_second_order ? "dtt" : "dt", name);
    const bool may_vary = author->axes.count && !d->marks_implicit && !d->shared_wall;
    if (may_vary && !d->is_second_order && one_in(d->dice, 8)) {
        write_transport(d, name);
        return;
    }
    // With many cells along an angle, a fourth derivative would need very many steps.
    const bool is_stiff =
        d->size != SIZE_SMALL && author->axes.count > 1 && !(author->features & HAS_FLAT_GRID);
    if (may_vary && !d->has_hole && one_in(d->dice, 8) && !is_stiff) {
        write_fourth_order(d, left, name);
        return;
    }
    if (may_vary && one_in(d->dice, 7)) {
        write_conservation_law(d, left, name);
        return;
    }
    const char *damping =
        d->is_second_order && one_in(d->dice, 3) ? compose(author, " - k*dt(%s)", name) : "";
    WRITE(d, "%s = %s(%s(%s)) + asinh($e)%s%s", left, d->marks_implicit ? "implicit" : "",
          author->axes.count ? "0.2*laplacian" : "-sin", name, damping,
          has_noise ? " + 0.1*cos($f)*noise()" : "");
    write_conditions(d, name);
}

static void write_rates(Draft *d, bool may_have_noise) {
    Author *author = &d->author;
    if (author->fields.count == 2 && author->walls.count && !d->has_nodes && one_in(d->dice, 4)) {
        d->shared_wall = pick_word(author, author->walls);
        WRITE(d, "on %s { u = 2*v + $g; dn(v) = -dn(u) }", d->shared_wall);
    }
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

// ---- Methods ----

typedef enum Trait {
    IS_FIXED = 1, // in its steps
    IS_SYMPLECTIC = 2,
    IS_IMPLICIT = 4,
    IS_IMEX = 8,
    IS_DENSE = 16, // and so takes few unknowns
} Trait;

typedef struct Family {
    int weight;
    unsigned traits;
    const char *pattern; // of what follows the end in `integrate`, for one of the methods
    const char *methods;
} Family;

// The states of a loose implicit run differ with the solver, and so among back ends.
static const Family families[] = {
    {8, IS_FIXED, "step 0.002 with %s", "euler euler midpoint ssprk3 rk4 heun bs3 dopri5 ralston"},
    {3, IS_FIXED | IS_SYMPLECTIC, "step 0.002 with %s", "symplectic_euler verlet leapfrog yoshida4"},
    {1, 0, "step 0.004/(1 + max(abs(q), 0.5)) with %s", "midpoint rk4"},
    {2, 0, "with %s", "ssprk3 rk4"},
    {1, IS_SYMPLECTIC, "with %s", "verlet yoshida4"},
    {3, 0, "with %s(tolerance = 1e-3)", "heun bs3 dopri5"},
    {1, 0, "with %s(tolerance = 1e-3)", "gsl_rkf45 gsl_rkck gsl_rk8pd gsl_msadams"},
    {1, 0, "# with %s", "whichever"},
    {2, IS_FIXED | IS_IMPLICIT, "step 0.002 with %s", "backward_euler crank_nicolson trbdf2 esdirk4"},
    {1, IS_FIXED | IS_IMPLICIT | IS_IMEX, "step 0.002 with %s", "imex_euler imex2 imex4"},
    {1, IS_IMPLICIT, "with %s(tolerance = 1e-6)", "trbdf2 esdirk4"},
    {1, IS_IMPLICIT | IS_DENSE, "with %s(tolerance = 1e-6)", "gsl_msbdf gsl_bsimp gsl_rk4imp"},
};

static const Family *pick_family(Draft *d) {
    enum { MOST_WEIGHT = 8 };
    const Family *family = NULL;
    do
        family = &PICK(d->dice, families);
    while (roll(d->dice, MOST_WEIGHT) >= family->weight ||
           ((family->traits & IS_DENSE) && d->author.axes.count > 1));
    return family;
}

static void write_equations(Draft *d, const Family *family) {
    Author *author = &d->author;
    const Strings methods = text_words(author->arena, family->methods);
    const char *method = methods.items[roll(d->dice, methods.count)];
    const unsigned features = author->features;
    d->is_second_order = (family->traits & IS_SYMPLECTIC) || one_in(d->dice, 10);
    d->marks_implicit = family->traits & IS_IMEX;
    if (family->traits & IS_IMPLICIT) // Newton's method needs slopes
        author->features &= ~(unsigned)HAS_JUMPS;
    write_rates(d, family->traits & IS_FIXED);
    author->features = features;
    if (strcmp(method, "ralston") == 0)
        WRITE(d, "integrator ralston { a = [[0, 0], [2/3, 0]]; b = [1/4, 3/4] }");
    WRITE(d, "integrate to %s %s", d->size == SIZE_SMALL ? "0.005" : "0.023",
          compose(author, family->pattern, method));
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

static void write_block(Draft *d, const char *heading_pattern) {
    const char *heading = compose(&d->author, "%s", heading_pattern);
    d->author.features |= HAS_CHANCE;
    WRITE(d, "%s {\n$b\n}", heading);
    d->author.features &= ~(unsigned)HAS_CHANCE;
}

// Unlike a step, a trigger may take any derivatives without more conditions.
static void write_trigger(Draft *d, const char *moment) {
    d->author.derivatives = 4;
    write_block(d, moment);
}

// The first few fire at times that do not depend on the steps.
static void write_triggers(Draft *d, bool may_follow_steps) {
    static const char *const moments[] = {"at start",        "at end",        "at 0.0037",  "every 0.0043",
                                          "when t > 0.0027", "every 2 steps", "when $s > 0"};
    for (int i = 0; i < 2 && one_in(d->dice, 3); i++)
        write_trigger(d, moments[roll(d->dice, COUNT_OF(moments) - (may_follow_steps ? 0 : 2))]);
}

static void write_evolution(Draft *d) {
    const int kind = roll(d->dice, d->size == SIZE_LONG ? 10 : 6);
    if (kind == 0) {
        write_bare_conditions(d, false);
        write_trigger(d, "at start");
        return;
    }
    if (kind == 1) {
        write_bare_conditions(d, true);
        write_block(d, "step");
        WRITE(d, "integrate to %s step 0.003", d->size == SIZE_SMALL ? "0.006" : "0.021");
        write_triggers(d, true);
        return;
    }
    const Family *family = pick_family(d);
    // A solver's error moves adaptive steps, and with them whatever is done at each.
    const bool may_follow_steps = (family->traits & IS_FIXED) || !(family->traits & IS_IMPLICIT);
    write_equations(d, family);
    if (may_follow_steps && one_in(d->dice, family->traits & IS_FIXED ? 4 : 12))
        write_block(d, "step");
    write_triggers(d, may_follow_steps);
}

// Each by itself, so that none is averaged to other points.
static void write_saves(Draft *d) {
    EACH (field, d->author.fields) {
        WRITE(d, "save %s to \"%s.csv\"", *field, *field);
        if (d->is_second_order)
            WRITE(d, "save rate = dt(%s) to \"%s_rate.csv\"", *field, *field);
    }
    for (int i = 0; d->author.vector_fields.count && i < d->author.axes.count; i++)
        WRITE(d, "save part = w[%d] to \"w%d.csv\"", i, i);
    WRITE(d, "save q to \"q.csv\"");
}

static void write_declarations(Draft *d, Arena *arena, uint64_t seed, bool may_be_single, Size size) {
    static const int orders[] = {2, 2, 2, 2, 4, 4, 6, 8};
    *d = (Draft){.author = {.arena = arena, .dice = {seed}, .derivatives = 2},
                 .dice = &d->author.dice,
                 .text = "",
                 .size = size};
    d->order = PICK(d->dice, orders);
    const bool is_single = one_in(d->dice, 3) && may_be_single;
    WRITE(d, "option order = %d\noption precision = %s", d->order, is_single ? "single" : "double");
    // A device rounds otherwise, and among so many floats some would then fall on the other side of a jump.
    d->author.features |= is_single && size == SIZE_LONG ? 0U : HAS_JUMPS;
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
    write_declarations(&d, arena, seed, true, SIZE_SMALL);
    write_evolution(&d);
    return d.text;
}

const char *generate_equations(Arena *arena, uint64_t seed) {
    Draft d;
    write_declarations(&d, arena, seed, false, SIZE_SMALL);
    write_rates(&d, false);
    return d.text;
}

const char *generate_large_model(Arena *arena, uint64_t seed) {
    Draft d;
    write_declarations(&d, arena, seed, true, SIZE_LARGE);
    write_evolution(&d);
    return d.text;
}

const char *generate_twin(Arena *arena, uint64_t seed) {
    Draft d;
    write_declarations(&d, arena, seed, true, SIZE_LONG);
    write_evolution(&d);
    write_saves(&d);
    return d.text;
}
