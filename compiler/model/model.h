// A checked model: what it means, with no numerics in it.
#pragma once

#include "compiler/base/table.h"
#include "compiler/model/method.h"
#include "compiler/model/term.h"
#include "compiler/syntax/tree.h"

// ---- The grid ----

typedef struct Axis {
    const char *name;
    Span span;
    const Term *coordinate;
    const Term *low, *high, *cells; // as written
    const Term *map;                // of the argument slot; null if the cells are even
    const Term *min, *max, *spacing;
    bool periodic;
    bool is_pole[2];   // an end where the geometry closes on itself, like r = 0: no wall
    bool is_mirror[2]; // a pole beyond which stencils read a mirror image

    // A step along the axis is `scale` long. The volume element is a product with one `density` for each
    // axis, whose antiderivative is `cumulative`; that is null where the density is 1.
    const Term *scale, *density, *cumulative;
} Axis;

// An excluded region.
typedef struct Hole {
    const char *name;
    Span span;
    const Term *covers;
} Hole;

// Walls are numbered: the low and the high end of each axis, then the excluded regions.
enum { FIRST_HOLE = 2 * COURANT_MAX_AXES };

typedef struct Grid {
    Span span;
    CourantGeometry geometry;
    int axis_count;
    Axis axes[COURANT_MAX_AXES];
    int angle_axis;     // the one that turns about the poles, or COURANT_NONE
    double hidden_size; // what the directions without an axis add to a volume: 2π, 4π or 1
    // [j][k]: how fast the scale of direction j grows, in proportion, for each unit of length along k.
    // Directions without an axis come last.
    const Term *spread[COURANT_MAX_AXES][COURANT_MAX_AXES];
    LIST(Hole) holes;
} Grid;

// ---- Sets of elements ----

typedef struct ElementSet {
    const char *name; // null for one that the model lacks
    Span span;
    int base, end_count;                // as in CourantSet
    const Term *count;                  // of particles, unless they are seeded
    const Term *per_cell;               // of those that are
    const Term *ends[COURANT_MAX_ENDS]; // of links, at each point of `base`
    const Term *radius;                 // of links that have no such ends, but join all pairs within it
    const Term *where;                  // which of those points, seeds or pairs count; null for all
    int dimensions;                     // of the places where particles began; 0 if they have none
    const Term *first_places[COURANT_MAX_AXES]; // of particles that are only counted, if links need them
} ElementSet;

typedef struct MeshPlan {
    CourantMeshKind kind;
    bool is_solid;
    const Term *sizes[COURANT_MESH_SIZES]; // of a shape; null after the last
} MeshPlan;

// ---- Quantities and their conditions ----

// What an `on` says about a quantity on a set. A later one takes over where they overlap.
typedef struct Pin {
    const Term *where; // unless it is a slope's, it never changes
    const Term *value;
    Span span;
    const Stmt *on_boundary; // its statement, if that is `on boundary`
    const Term *released;    // the facets on which later statements give slopes; or null
    // A slope holds on facets, and its points are free. It has the outward derivative at each end, or null
    // for 0; `value` then only stands for what they read.
    bool is_slope;
    const Term *slopes[COURANT_MAX_ENDS];
    const Term *motion; // of a velocity: the position's value, whose speed this is
} Pin;

// `residual` is 0 on the wall. `order` is that of its highest normal derivative of the quantity.
typedef struct Constraint {
    const Term *residual;
    int order;
    bool reads_value; // of the quantity, under no normal derivative
} Constraint;

enum { MOST_CONSTRAINTS = 4 };

// What one `on` says about one quantity on one wall.
typedef struct Condition {
    Span span;
    int statement; // where its `on` begins in the text
    int wall;
    const Term *where; // with what later conditions replace taken out; null for the whole wall
    LIST(Constraint) constraints;
    int order_read; // of the highest normal derivative that others' conditions, or wall integrals, take of it
    bool is_read;   // by another quantity's condition
    bool yields_to_outflow; // where the flow leaves, and diffusion cannot carry the condition back in
    bool bounds_wave;       // whose other field has a point on the wall, and takes this one's slope there
} Condition;

typedef enum QuantityKind {
    QUANTITY_STATE, // of a field or a var; `definition` is its first value
    QUANTITY_LOCAL, // a block's field, var or counter, or its `let` of a plain number
    QUANTITY_PARAM,
    QUANTITY_LET,    // stands for `definition`, and has points of its own only if it has conditions
    QUANTITY_FROZEN, // a block's `let`: `definition` as it was when that statement ran
} QuantityKind;

typedef struct Solve Solve;
typedef struct Input Input;

// One component of something that has a name.
struct Quantity {
    int id;
    QuantityKind kind;
    const char *name;
    Span declared;
    Span span; // of its equation, or else of its declaration
    Place place;
    const Term *definition;
    int family;    // shared by the components of one name
    int component; // its index in a vector as long as the grid has axes, or else COURANT_NONE

    const Term *rate;       // its time derivative, if an equation gives it
    Quantity *velocity;     // the state dt(this), under a second-order equation
    const Solve *solved_by; // the standing solve that keeps it up to date
    const Input *input;     // of a local that `load` gives, and nothing changes
    bool is_solved_for;     // by any solve that has it in its equations
    bool is_velocity;
    bool is_coefficient;        // a field without an equation
    bool is_assigned;           // by some statement
    bool is_stepped;            // by a `step` block
    bool allows_infinity;       // the model writes `inf` into it on purpose
    bool is_unwatched;          // a let, which may hold NaN where nothing uses it
    bool ends_on_staircase;     // it carries a wave on faces, up to an excluded region's cells
    bool drives_staircase;      // it is the other half of such a wave
    bool is_odd_at[FIRST_HOLE]; // by pole: its mirror image in an axis of symmetry has the other sign
    LIST(Condition *) conditions;
    LIST(Pin) pins;
    CourantStagger flux_axes; // of a let with conditions: the axis along which an equation differentiates it
};
typedef LIST(Quantity *) QuantityList;

static inline bool quantity_is_stored(const Quantity *quantity) {
    return quantity->kind == QUANTITY_STATE || quantity->kind == QUANTITY_LOCAL;
}

// A value for a quantity that has points on the wall sets those. Any other constraint sets a ghost.
static inline bool constraint_fixes_point(const Constraint *constraint, const Quantity *quantity, int wall) {
    return wall < FIRST_HOLE && (quantity->place.stagger & axis_bit(wall / 2)) && constraint->order == 0;
}

// ---- Statements ----

// `literal`, then `number` unless that is null. The rest is as in CourantPiece.
typedef struct TextPiece {
    const char *literal, *flags;
    const Term *number;
    char conversion;
    int param, length;
} TextPiece;
typedef LIST(TextPiece) Text;

// A data file, or one channel of it.
struct Input {
    CourantInput abi; // its kind, channel, table and flags
    Span span;
    const char *folder, *real_folder; // as the text's path has it, and absolute
    Text path, name, key;
    const Term *frame, *missing; // either may be null
    const Term *term;            // that stands for it
};

typedef struct Assignment {
    Quantity *target;
    const Term *value;
} Assignment;
typedef LIST(Assignment) AssignmentList;

// One comparison of an `expect`; or, with no operator, the truth value `left`.
typedef struct Claim {
    Span span;
    const char *label;
    Operator op;
    const Term *left, *right, *tolerance;
} Claim;

typedef struct OutputItem {
    const char *name;
    const Term *value;
    const char *vector; // as in CourantItem
    bool is_field;      // though its value may be the same everywhere
    int set;            // that the field is on, or COURANT_GRID
    int vector_size;    // this and the next are as in CourantItem
    bool is_plain;
} OutputItem;
typedef LIST(OutputItem) OutputItems;

typedef struct Output {
    CourantOutput abi;        // its style
    Text path, title, labels; // as in CourantOutput
    OutputItems items, points, arrows, props;
    const Term *settings[COURANT_SETTINGS]; // null where none is given
} Output;

typedef enum ActionKind {
    ACTION_ASSIGN, // assignments, all at once
    ACTION_IF,     // if condition, body, or else otherwise
    ACTION_WHILE,  // while condition, body
    ACTION_STOP,
    ACTION_PRINT,  // text
    ACTION_REFUSE, // ends the run with text
    ACTION_EXPECT, // claims
    ACTION_OUTPUT, // output
    ACTION_SOLVE,  // solve
} ActionKind;

typedef struct Action Action;
typedef LIST(Action *) ActionList;

struct Action {
    ActionKind kind;
    Span span;
    int counter; // of its draws, to be advanced each time it runs; 0 if it has none
    AssignmentList assignments;
    const Term *condition;
    ActionList body, otherwise;
    Text text;
    LIST(Claim) claims;
    Output output;
    const Solve *solve;
};

// `residual` is to be 0 at the points of `unknown`. Its error is judged against `size`, or if that is null
// against the sizes of its terms.
typedef struct Equation {
    Quantity *unknown;
    const Term *residual, *size;
    bool is_derived; // from a constraint
} Equation;

struct Solve {
    Span span;
    LIST(Equation) equations;
    AssignmentList substitutions; // the equations see these states as they would be after the assignments
    CourantSolver solver;
    const Term *tolerance, *iterations; // either may be null
    Quantity *weight;                   // of the rates, in a stage of an implicit method; else null
    Quantity *drift;                    // its length, in an `aiming`; else null
    bool forgives_imbalance, is_projection;
    // Its unknowns are multipliers. The equations then become the constraints' derivatives in time, and
    // `keeping` brings the states back onto the constraints themselves.
    bool is_constraint;
    ActionList keeping;
    // Under a symplectic method: the impulse to the velocities with which a drift
    // ends on a constraint on positions. This makes it RATTLE. Else null.
    const Solve *aiming;
};

typedef struct Trigger {
    CourantTriggerKind kind;
    Span span;
    const Term *value; // the time, the period or the condition
    ActionList body;
    bool changes_state;
} Trigger;

// ---- The whole ----

// Either part of a rate may be null. `base` holds what a stage adds the implicit one to.
typedef struct RateParts {
    const Term *explicit, *implicit;
    Quantity *base;
} RateParts;

typedef struct Stages {
    Solve *solve;
    RateParts *parts; // one for each of the model's unknowns
} Stages;

typedef struct Schedule {
    Span span;
    CourantStepping stepping;
    const Method *method;   // null without equations
    const Method *kicker;   // under a symplectic method, what integrates each kick
    const Method *fallback; // the implicit one that takes over if the run proves stiff; or null
    const Stages *stages;   // of whichever is an implicit Runge-Kutta method
    const Solve *rates;     // under one of GSL's implicit methods: the rates as residuals
    bool was_chosen, until_steady;
    const Term *start, *end, *step, *tolerance, *absolute, *max_step; // the last four may be null
} Schedule;

typedef struct Param {
    CourantParam abi;      // but for its slots
    const Quantity *first; // of its components; null for a string
    const Text *text;      // of a string
    bool is_set;           // on the command line
} Param;

typedef enum Scope { ONCE, ALL_ALONG_WALL, IN_SOME_CELL } Scope;

// What the compiler has relied on, and a built program must find still true of the params that it is given.
typedef struct Assumption {
    const Term *holds;
    Scope scope;
    int wall;
    Span span;
    const char *refusal;
} Assumption;

// A file that an `import` named. The cache of compiled models knows of no other input but the model's text,
// and keeps no model whose grid is like a file.
typedef struct Import {
    const char *path, *identity; // as it was opened, and without links
    const Source *source;
} Import;
typedef LIST(Import) ImportList;

// A field, or a vector of them, that whoever watches a run may ask to see.
typedef struct Look {
    const char *name;
    Action *action; // an output without a path
    bool is_drawn;  // by the model, whose style it then has
    bool reads_solve;
    bool is_scene; // of several sets, or of particles over a field
} Look;

typedef struct Model {
    const Source *source;
    uint64_t text_digest; // of that and all that it imports
    uint32_t source_crc;  // of those that are not the library's
    const char *overrides, *imported_text;
    ImportList imports;
    LIST(Input *) inputs;
    int table_count;
    bool depends_on_data; // a file was read to compile it
    LIST(Param) params;   // those that --set can reach
    LIST(Assumption) assumptions;
    Terms terms;
    int order;
    bool single_precision;
    uint64_t seed;
    Grid grid;
    MeshPlan mesh;
    LIST(ElementSet) sets;   // by number; empty if there are none
    QuantityList quantities; // by id; each comes after those that its definition names
    QuantityList unknowns;   // the states that have a rate
    LIST(Solve *) solves;    // the standing ones
    int counter_count;
    ActionList step;
    LIST(Trigger) triggers;
    LIST(Look) looks;
    Schedule schedule;
} Model;

// ---- Questions about a model (model.c) ----

bool grid_has_wall(const Grid *grid, int wall);
// Poles are numbered as walls. The centre of a sphere is neither of these.
bool grid_is_symmetric_about(const Grid *grid, int pole);
bool grid_surrounds(const Grid *grid, int pole); // each point near it has another just opposite
const char *wall_name(Arena *arena, const Grid *grid, int wall);

// A cell's volume, or with an axis, the area of its face across that axis.
const Term *grid_measure(Terms *terms, const Grid *grid, int across_axis);

// Looks through the lets that are only names for an expression.
const Term *term_unwrap(const Term *term);

// The stored quantity, or the let with conditions, that the term merely names; or null.
const Quantity *named_quantity(const Term *term);

// The field, if the term is its second derivative along an axis of even cells; or null.
const Quantity *plain_second_derivative_of(const Grid *grid, const Term *term);

// Calls `visit` once on each term under `term`, through lets, parts first. `seen` may serve several walks.
void term_walk(Arena *arena, Table *seen, const Term *term, void (*visit)(void *context, const Term *term),
               void *context);

// The same for all that the rates are made of: their own terms, and those of every condition and standing
// solve.
void model_walk_equations(const Model *model, void (*visit)(void *context, const Term *term), void *context);

// Whether the term is a formula in position and params, which term_value_at can work out.
bool term_is_formula(const Term *term);

// An axis map's argument is taken from point[0].
double term_value_at(const Term *term, const double point[COURANT_MAX_AXES]);

// Whether the term's arithmetic, outside any derivative, divides by what is 0 at a pole of the axis.
bool term_divides_by_pole(const Model *model, const Term *term, int axis);

// The coordinate that lies `cells` cells from the axis's low end.
double axis_coordinate(const Axis *axis, double cells);

bool solve_has_unknown(const Solve *solve, const Quantity *quantity);

// ---- The geometry of sets (shapes.c) ----

// The elements that fill the mesh: its triangles, or its tets.
static inline int mesh_cells(const Model *model) {
    return model->mesh.is_solid ? COURANT_TETS : COURANT_TRIANGLES;
}

const Term *term_on_set(Terms *terms, const Term *term, int set);
const Term *term_at_end(Terms *terms, const Term *term, int set, int end);
const Term *term_collected(Model *model, const Term *term, int set, int end);
const Term *term_rest(Terms *terms, int axis);

// Where particles began, or the middle of links between points that have such places; or null.
const Term *place_on(Model *model, int set, int axis);

// What the word means on that set; or null.
const Term *geometry_on(Model *model, Geometry geometry, int set);

// What each point weighs in an integral; 1 for particles and links.
const Term *measure_at(Model *model, CourantStagger stagger);

// A term that has its values on one set, as another needs it; or null if the two have no such relation.
const Term *carried_between(Model *model, const Term *term, int from, int to);

// The set that holds the facets of the boundary: a solid's triangles, or a surface's edges. Those of the
// edges that are not on the rim have the size 0.
int mesh_facets(const Model *model);
const Term *facet_size(Model *model);
const Term *outward_on(Model *model, int set, int axis); // the normal, on facets or vertices; else null

// On each of the mesh's cells: the gradient of the function that is 1 at one end and 0 at the others.
void hat_gradients(Model *model, const Term *gradients[COURANT_MAX_ENDS][3]);

// ---- What is assumed of params (assumptions.c) ----
//
// Whatever reads the `value` of a term to decide what code is made, or that a mistake is absent which the
// runtime would not find, must call one of these. They do nothing for a term without params.

// That `holds` stays true, where it would be a mistake in the model for it not to. `mistake` says which.
void assume_that(Model *model, const Term *holds, Span span, const char *mistake);

// `what` is the part that the term plays, such as "a shift".
void assume_value(Model *model, const Term *term, Span span, const char *what);
void assume_sign(Model *model, const Term *term, Span span, const char *what);
// That a truth value stays as it is; `decides` completes "which decides".
void assume_truth(Model *model, const Term *truth, Span span, const char *decides);
// assume_value for each param in the term.
void assume_params_in(Model *model, const Term *term, Span span, const char *what);
void assume_text(Model *model, const Text *text);

void mark_params_of_grid(Model *model);

// ---- For pictures and files of sets (staging.c) ----

int points_under(const Model *model,
                 int set); // the vertices or particles that a set's elements join, or that it is
OutputItems usual_places(Model *model, int set); // of particles; there may be none
bool are_same_values(const OutputItem *first, const OutputItem *second, int count);
OutputItem item_for_size(Model *model, const OutputItem *vector, int count, const char *name);
OutputItem item_for_particles(const OutputItem *place, const char *name); // a plain one
void add_excluded_prop(Model *model, Output *output);

// ---- For a run that is watched (looks.c) ----

// One for each field, and for each other expression that is drawn or saved and reads nothing of its block's.
void model_add_looks(Model *model);

// ---- Properties of the equations (properties.c) ----

bool model_has_noise(const Model *model);
bool model_kicks_itself(const Model *model); // a rate reads a velocity, or a first-order unknown
bool model_is_smooth(const Model *model);
bool model_has_constant_jacobian(const Model *model);
bool term_is_affine_in(Arena *arena, const Term *term, QuantityList variables);
bool term_is_affine_in_noise(Arena *arena, const Term *term);
