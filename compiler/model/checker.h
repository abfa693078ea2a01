// What the files of the checker share.
//
// An expression with a mistake gives a failed value, and whatever uses one fails without a word: so one
// mistake gives one message.
#pragma once

#include "compiler/model/check.h"
#include "compiler/model/reads.h"

typedef struct Symbol Symbol;
typedef struct Inspection Inspection;

// ---- Values ----

typedef enum ValueKind {
    VALUE_FAILED,
    VALUE_NUMBERS,
    VALUE_TEXT,
    VALUE_FUNCTION,
    VALUE_SET,
    VALUE_ELEMENT
} ValueKind;

typedef struct Shape {
    int rank;          // 0 for a number, 1 for a vector, 2 for a matrix
    int rows, columns; // 1 where the rank has none; a vector's length is `rows`
} Shape;

typedef struct Neighbourhood Neighbourhood;

// A set, or the element of it that a comprehension's name stands for, or an end of that.
typedef struct Member {
    int set;
    int comprehension;         // a number that no other has; 0 for the set itself
    int end;                   // or COURANT_NONE
    bool is_incident;          // the set has only the elements that touch each point
    const Neighbourhood *near; // or only those near it; the set may then be the grid
    CourantStagger stagger;    // of the elements, once choose_points has settled that
} Member;

typedef struct Value {
    ValueKind kind;
    Shape shape;
    const Term **terms; // by rows
    bool is_assignable; // it names states, or a part of one
    bool is_gradient;
    const Text *text;
    Symbol *function;
    Member member;
} Value;
typedef LIST(Value) ValueList;

// With the last, they are those of whatever field is read from them.
typedef enum GridPoints {
    POINTS_CELLS,
    POINTS_FACES,
    POINTS_EDGES,
    POINTS_NODES,
    POINTS_OF_FIELDS
} GridPoints;

struct Neighbourhood {
    Value places, centre;
    const Term *radius;
    Span span; // of the radius
    GridPoints points;
    bool is_box;
};

#define FAILED ((Value){.kind = VALUE_FAILED})

// ---- Names ----

typedef struct Module Module;
struct Module {
    const SyntaxTree *tree;
    const char *identity; // its real path, so that a file imported twice is read once
    Table by_name;
    LIST(Symbol *) symbols, integrators;
    LIST(Module *) imports;
    bool is_loading, lost_import;
};

typedef enum Progress { NOT_BEGUN, UNDER_WAY, FINISHED } Progress;

// A top-level name. Declarations come in any order, so each is checked when it is first needed.
struct Symbol {
    Name name;
    const Stmt *declaration;
    Module *module;
    Progress progress;
    Value value;
    const Value *let_values; // if it is a let's first name: the values of all its names
    const char *setting;     // the text that --set gives it

    const Stmt *equation;
    const Expr *derivative; // the dt(name) or dtt(name) that the equation gives
    int time_order;
    Progress rate_progress;
    Value velocity, rate; // rate: of the state, or of its velocity if it has one
    const Method *method; // of an integrator
};

typedef struct Binding Binding;
struct Binding {
    const char *name;
    Span declared;
    Value value;
    Binding *outer;
    Span hider; // the declaration, if it is a block's local that hides a state or another local
    bool is_used;
};

typedef struct Rim {
    bool is_condition;
    const Stmt *statement;
    QuantityList fields, slopes; // that a condition is about, and a hidden number for the slope of each
} Rim;

// Where in the model the checker is.
typedef struct Context {
    Module *module;
    Binding *locals;
    Symbol *defining;       // the top-level name whose own definition this is
    Span call_site;         // the innermost call from outside stdlib/, where its mistakes are shown
    const char *callee;     // and whom it calls
    int wall;               // whose condition or integral this is, or NO_WALL
    const char *draw_label; // keeps this statement's random numbers apart from all others
    Action *action;
    const Stmt *unpacking; // the let whose value this is, until svd or polar has filled `unpacked`
    Value *unpacked;
    Rim *rim; // in a condition or a reduction on a mesh's boundary; else null
} Context;

// The components of one name.
typedef struct Family {
    const char *name;
    Shape shape;
    Symbol *symbol; // null for a local
} Family;

typedef LIST(const struct Requirement *) RequirementList;

// One equation of an `on`, for one component on one wall.
typedef struct Requirement {
    Span span;
    const Stmt *statement;
    int wall;
    Quantity *owner;
    const Term *residual, *where;
    Condition *condition; // which it went into
    const Quantity
        *subject; // whose conditions it replaces: the owner, or the field that the owner is a flux of
    RequirementList sources; // those on its wall for the other quantities that it names
} Requirement;

// Something that changes a state: an equation or an assignment.
typedef struct Update {
    Span span;
    const Quantity *target;
    const Term *value;
    bool is_occasional; // an assignment outside `step`, which is no part of the equations
    bool is_solved;     // `value` is the residual of an equation for the target
    bool is_varied;     // `value` is an energy, whose variation by the target is taken
} Update;

// The right operand of the last comparison, which in a chain is also the left one of the next.
typedef struct Link {
    const Expr *expr;
    Value value;
} Link;

typedef struct Checker {
    Arena *arena;
    Diagnostics *diagnostics;
    const Overrides *overrides;
    Inspection *inspection; // null but for an editor
    Model *model;
    Terms *terms;
    Grid *grid;
    Module *main;
    LIST(Module *) modules, prelude;
    Context at;
    const Stmt *grid_statement, *mesh_statement;
    bool has_places;         // some particles are seeded, or some links are made within a distance
    int comprehension_count; // over sets
    Table gradients;         // on a mesh, by the id of a component's term
    bool has_series;         // svd or polar has been called
    Table series_orders;     // by term
    Progress grid_progress;
    bool grid_failed, is_exhausted;
    bool is_for_import; // the file has only declarations, and its importer may have any grid
    bool lost_equation; // one was refused, so a state that seems to have none may have one
    int depth, action_count;
    int copies_of_block; // how often the loops that are being written out repeat this block
    Link link;
    Table unknown_names; // that have been reported
    ActionList freezes;  // the actions that give a block's lets their values
    LIST(Family) families;
    Table draws_by_label;
    LIST(Requirement) requirements;
    LIST(Update) updates;
    LIST(Update) sensitivities;       // the derivatives of each value that are taken by its target
    LIST(Update) projected;           // each state that `project` moves, with each of its constraints
    LIST(const Solve *) plain_solves; // those that are written, but for constraints
    ActionList *actions;              // where a statement's go
    bool in_step_block, changed_state;
} Checker;

// ---- Messages (messages.c) ----

__attribute__((format(printf, 3, 4))) Value error_at(Checker *c, Span span, const char *format, ...);
__attribute__((format(printf, 3, 4))) void warn_at(Checker *c, Span span, const char *format, ...);
__attribute__((format(printf, 3, 4))) void note_at(Checker *c, Span span, const char *format, ...);

// "; did you mean 'x'?" or, failing a near one, "; choose from a, b, c". The list ends with null.
const char *suggest_word(Checker *c, const char *wrong, const char *const *words);
int find_word(const char *word, const char *const *words); // or -1

const char *describe(Checker *c, Value value); // "a vector of 3"

// ---- Values (value.c) ----

static inline bool failed(Value value) {
    return value.kind == VALUE_FAILED;
}
static inline int size_of(Value value) {
    return value.shape.rows * value.shape.columns;
}
static inline Shape vector_shape(int length) {
    return (Shape){1, length, 1};
}
static inline Shape matrix_shape(int rows, int columns) {
    return (Shape){2, rows, columns};
}
static inline const Term **entry_of(Value value, int row, int column) {
    return &value.terms[(row * value.shape.columns) + column];
}

Value new_value(Checker *c, Shape shape); // all zeros
Value scalar(Checker *c, const Term *term);
Value row_of(Value matrix, int row);
bool same_shape(Value a, Value b);
unsigned traits_of(Value value);
Place place_of(Value value);

// Stacks numbers into a vector, or vectors into a matrix.
Value stack(Checker *c, ValueList parts, Span span);

// Each gives a failed value or null, with a message, unless the value is what `what` has to be.
Value need_numbers(Checker *c, Value value, Span span, const char *what);
const Term *need_scalar(Checker *c, Value value, Span span, const char *what);
const Term *need_placeless(Checker *c, Value value, Span span, const char *what);
const Term *need_constant(Checker *c, Value value, Span span, const char *what);
bool need_whole(Checker *c, Value value, Span span, const char *what, int least, int most, int *number);
// The same as need_whole, for a number that is not compiled in.
bool need_count(Checker *c, Value value, Span span, const char *what, int least, int most);
const Term *rounded_count(Checker *c, const Term *count, Span span); // a constant that was found to be whole
bool need_no_chance(Checker *c, Value value, Span span, const char *what);

const char *component_name(Checker *c, const char *name, Shape shape, int index, bool for_file);

// ---- Names (modules.c, names.c, mentions.c) ----

Module *load_module(Checker *c, const SyntaxTree *tree, const char *identity);
void load_prelude(Checker *c);
bool is_importable(const Stmt *stmt);
const char *library_that_declares(Checker *c, const char *name); // as a def; or null
Symbol *own_symbol(const Module *module, const char *name);
Symbol *imported_symbol(const Checker *c, const Module *module, const char *name);
Symbol *visible_symbol(const Checker *c, const char *name);
const Binding *local_binding(const Checker *c, const char *name); // which marks it as used
void bind_local(Checker *c, Name name, Value value);
int axis_named(const Checker *c, const char *name); // or COURANT_NONE
Value check_name(Checker *c, Name name);
bool is_known(const Checker *c, const char *name);
Value unknown_name(Checker *c, Name name, bool is_called);
bool is_first_mention(Checker *c, const char *undeclared);

// Each gives null for a name that it cannot explain.
const char *derivative_meant(const Checker *c, const char *name); // "dx(u)" for u_x, and so on
const char *advise_on_foreign_name(const Checker *c, Name name);

// For text that is not expanded: a def, which may never be called, or a branch that is left out.
void check_names_in_def(Checker *c, const Stmt *def);
void check_names_in_expr(Checker *c, const Expr *expr);
void check_names_in_block(Checker *c, const StmtList *block);
void search_top_level(Checker *c, const Stmt *stmt); // for an inspection

// Whether `expr` is the bare word; an error if the model also has something of that name.
bool is_keyword(Checker *c, const Expr *expr, const char *word);

// Checks an expression where one of some words could stand too. The list ends with null.
Value check_expr_or_word(Checker *c, const Expr *expr, const char *const *words);

// Starts on a top-level declaration from wherever it was needed, and gives the context to go back to.
Context enter_top_level(Checker *c, Module *module, const char *draw_label);

// ---- Declarations (params.c, declarations.c, grid.c, inputs.c, equations.c) ----

Value resolve_symbol(Checker *c, Symbol *symbol, Span use);

// Gives a quantity to each component of `definition`, at that component's own place if `places` is null.
Value declare_family(Checker *c, QuantityKind kind, Name name, Value definition, const Place *places);

// The quantities of a field or a var, each with its first value as its definition.
Value declare_storage(Checker *c, const Stmt *stmt, QuantityKind kind);
void note_infinity(Checker *c, Quantity *target, const Term *value);
void attach_settings(Checker *c);
Value check_param(Checker *c, const Symbol *symbol);

void check_grid(Checker *c);
bool shape_grid_like(Checker *c, const Expr *file); // gives the axes their names, ends and cells
void check_hole(Checker *c, const Stmt *stmt);
bool need_grid(Checker *c, Span span, const char *what);
bool need_inside(Checker *c, const Term *coordinate, int index, Span span); // of that axis, if it is constant

void find_equation(Checker *c, const Stmt *stmt);
void check_equation(Checker *c, Symbol *symbol, Span use);
Value time_derivative(Checker *c, Value of, int order, Span span);

// ---- Expressions (expressions.c, arithmetic.c, calls.c, text.c) ----

Value check_expr(Checker *c, const Expr *expr);
static inline bool is_comparison(const Expr *expr) {
    return expr->kind == EXPR_BINARY && expr->op >= OPERATOR_EQUAL && expr->op <= OPERATOR_AT_LEAST;
}
void check_operands(Checker *c, const Expr *binary, Value *left, Value *right);
bool need_room(Checker *c, double operations, Span span); // before work that grows faster than its input
bool is_decided(const Checker *c, const Term *condition); // so that only one branch is checked
Value arithmetic(Checker *c, Operator op, Value left, Value right, Span span);
const Term *comparison(Checker *c, Operator op, const Term *left, const Term *right);
Value choose(Checker *c, const Term *condition, Value then, Value otherwise, Span span);
Value map_unary(Checker *c, Operation op, Value value);

// A comprehension's values, each with the condition under which it counts, or null.
typedef struct Elements {
    ValueList values;
    TermList conditions;
    // The sets that it runs over first, outermost first. Each value is then one for every element, or pair.
    Member over[2];
    int set_count;
    bool takes_set, has_failed;
} Elements;
Elements check_comprehension(Checker *c, const Expr *expr, bool takes_set);

// The values that `for name in domain` takes, if they are known when compiling.
Value check_domain(Checker *c, const Expr *domain);

Value *check_let_values(Checker *c, const Stmt *let); // one for each of its names

Value check_call(Checker *c, const Expr *call);
Symbol *called_def(Checker *c, const char *name);
bool is_procedure(const Stmt *def);

// Binds a call's arguments and enters the def. Each goes through `pass` if that is not null.
bool enter_def(Checker *c, Symbol *def, const Expr *call, Value (*pass)(Checker *, Name, Value),
               Context *caller);
void leave_def(Checker *c, Symbol *def, const Expr *call, Context caller, int errors_before);

Value check_string(Checker *c, const Expr *expr);
Value literal_text(Checker *c, const char *text);
void append_value(Checker *c, Text *text, Value value, const char *format, Span span);

// ---- Meshes, particles and links (sets.c, members.c, pins.c) ----

void survey_sets(Checker *c);
void check_mesh(Checker *c);
bool name_mesh_file(Checker *c, const Expr *file); // in inputs.c
Value check_set(Checker *c, const Stmt *stmt);     // particles or links
Value first_places(Checker *c, Span use);          // the field `pos`; or a placeless stand-in
Value set_value(int set);
int set_named(Checker *c, Name name); // COURANT_GRID if that is no set; COURANT_NONE if it is one that failed

bool is_word_of_sets(const Checker *c, const char *name);
Value word_of_sets(Checker *c, Name name);
bool names_end(Checker *c, const Expr *member); // as `a.pos` does
Value check_end(Checker *c, const Expr *member);
Value check_member_name(Checker *c, Name name);
Value member_of_element(Checker *c, Member element, Name name);
const Term *read_from_element(Checker *c, Member element, const Term *term);

// Whether a comprehension's value pairs the set's elements with the points outside it.
bool makes_pairs(Checker *c, Member over, const Term *term);
// Reduces a comprehension's value over its set; null, with a message, if it cannot be.
const Term *reduce_over_set(Checker *c, Member over, CourantReduce reduce, const Term *term, Span span);

// In near.c. `component` is that of a vector in space, or the row of such a matrix; else COURANT_NONE.
bool choose_points(Checker *c, Member *over, const Term *term, int component, Span span);
const Term *reduce_over_pairs(Checker *c, Member over, CourantReduce reduce, const Term *term, Span span);

bool pins_elements(Checker *c, const Stmt *on);
const Term *unless_pinned(Checker *c, const Quantity *quantity, const Term *change); // 0 at its pins
void refuse_circles_of_pins(Checker *c);
void give_pins_speeds(Checker *c);     // once the walls have their conditions
void check_speeds_of_pins(Checker *c); // once the solves are finished
void check_pins(Checker *c, const Stmt *on);

// ---- Walls (conditions.c, coverage.c, demands.c, unread.c) ----

typedef LIST(int) WallList;
bool check_walls(Checker *c, const Expr *expr, WallList *walls);
void check_on(Checker *c, const Stmt *stmt);
void attach_conditions(Checker *c);
void check_coverage(Checker *c);
void warn_of_unread_conditions(Checker *c);

// A quantity that lacks conditions, with all the walls where it does.
typedef struct Shortage {
    Span span;
    const Quantity *quantity;
    int needed, found;
    int components; // how many of its family's lack as much, on the first of the walls
    int first_wall;
    const char *walls, *whereabouts;
    int last_wall;
} Shortage;
typedef LIST(Shortage) Shortages;

// Checks the updates against the conditions that hold at some point of a wall: `counts`, by quantity id.
void check_demands(Checker *c, int wall, const int *counts, const char *whereabouts, Shortages *shortages);
void report_shortage(Checker *c, const Shortage *shortage);

// ---- Where the order or stability is in doubt (weak_spots.c, parity.c, staircases.c, degeneracy.c) ----

void find_staircases(Checker *c);
void share_normal_flows(Checker *c, const Quantity *field); // in normal_flows.c
void end_on_staircase(Checker *c, Quantity *field, const Term *constraint);
void infer_parities(Checker *c);
void warn_of_weak_terms(Checker *c);
void warn_of_degenerate_walls(Checker *c);
void warn_of_vector_across_pole(Checker *c, Span span);

// ---- Transport and waves at a wall (weak_walls.c) ----

// How the equations differentiate a quantity across one wall.
typedef struct Motion {
    int order;       // of the highest derivative
    bool is_carried; // its own equation has one
    bool may_go_out; // that may carry it out through the wall
    bool may_come_in;
    bool evolves;           // some derivative is in an equation in time, where modes can grow
    bool is_upwinded;       // some derivative is of a numerical flux
    bool follows_others;    // its own equation has a derivative of another unknown
    bool drives_staggered;  // another's has the first derivative of this one, half a cell from its points
    bool drives_collocated; // or at its points
} Motion;

// Marks the conditions that need a closure of their own to be stable, and warns of those that have none.
void choose_closures(Checker *c, const Quantity *quantity, int wall, Motion motion);

// ---- Solves (solves.c, pairing.c, multipliers.c, projections.c, stages.c, sensitivities.c) ----

void check_standing_solve(Checker *c, const Stmt *stmt);
void check_solve_statement(Checker *c, const Stmt *stmt);
void check_project(Checker *c, const Stmt *stmt);

// One component of an equation, and the shape of the whole.
typedef struct Residual {
    const Term *term;
    Shape shape;
    int component;
} Residual;

typedef LIST(Residual) ResidualList;

void pair_equations(Checker *c, QuantityList unknowns,
                    Residual *residuals); // puts them in the unknowns' order
const Expr *check_solver(Checker *c, const Stmt *stmt, Solve *solve);
bool check_unknowns(Checker *c, const Stmt *stmt, QuantityList *unknowns);
Value check_residual(Checker *c, const Relation *relation);
const Term *derivative_by_state(Checker *c, const Term *of, Quantity *by, bool per_volume);
// In decompositions.c. Gives the term back, with an error if it is a third derivative of svd or polar.
const Term *within_series(Checker *c, const Term *derivative);

// These need the conditions.
void finish_solves(Checker *c);
void warn_of_weak_energy(Checker *c, const Update *variation);
bool warn_of_checkerboard(Checker *c, const Solve *solve, const Equation *constraint, const Quantity *state);
void derive_multipliers(Checker *c, Solve *solve);
void derive_implicit_parts(Checker *c);
void check_sensitivities(Checker *c);

// ---- Statements and time (statements.c, assignments.c, copies.c, outputs.c, styles.c, triggers.c,
// schedule.c, integrators.c) ----

Action *begin_action(Checker *c, ActionKind kind, Span span);
void check_statement(Checker *c, const Stmt *stmt);
void check_block(Checker *c, const StmtList *block, ActionList *into);
void check_assignment(Checker *c, const Stmt *stmt);
void check_local(Checker *c, const Stmt *stmt);
Value freeze(Checker *c, Name name, Value value);
void freeze_by_copying(Checker *c);
Value new_counter(Checker *c, Name name, const Term *first);
// A local that the model cannot name. With COURANT_NONE it is a family of its own.
Quantity *new_hidden(Checker *c, const char *name, Place place, int family);
void note_change(Checker *c, Quantity *target); // that a statement makes
void assign(Checker *c, Value target, const Term *value, Span span);
void check_print(Checker *c, const Stmt *stmt);
void check_expect(Checker *c, const Stmt *stmt);
void check_output(Checker *c, const Stmt *stmt);
int output_set(const Output *output); // of its first field or point that is on one, or COURANT_GRID
void check_set_output(Checker *c, const Stmt *stmt, Output *output, const char *ending);
bool refuse_points_on(Checker *c, const Stmt *stmt, const Output *output, int set); // gives false
bool imply_points(Checker *c, const Stmt *stmt, Output *output, int body); // of particles; in scenes.c
void check_scene(Checker *c, const Stmt *stmt, Output *output);
int scene_panels(const Checker *c, const Output *output);
bool report_misfit_of_pixels(Checker *c, const Stmt *stmt, const Output *output, int axes);
void check_label_count(Checker *c, const Stmt *stmt, const Output *output, int axes);
bool output_has_field(const Output *output);
void check_styles(Checker *c, const Stmt *stmt, Output *output);
void check_style_fits(Checker *c, const Stmt *stmt, const Output *output, const char *ending);
void check_trigger(Checker *c, const Stmt *stmt);
void check_schedule(Checker *c, const Stmt *integrate);
const Method *check_integrator(Checker *c, Symbol *symbol);
const Method *find_method(Checker *c, Name name);
const Method *library_method(Checker *c, const char *name); // whatever the model declares
