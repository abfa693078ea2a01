// What the files of lowering share.
//
// Lowering a term gives an expression that may read arrays anywhere. Before a statement with such
// expressions is emitted, each array's supply is asked to make those points valid.
#pragma once

#include "compiler/lower/lower.h"
#include "compiler/model/reads.h"

typedef struct Crossing Crossing;
typedef struct Standing Standing;

// Where a term is wanted, and how.
typedef struct At {
    int half[MAX_AXES]; // half cells from the centre of the sweep's current cell; its own face is at -1
    int derivatives[MAX_AXES]; // that are being taken of it
    int order;
    int flux_axis;  // of the nearest derivative
    int has_point;  // false outside a sweep
    int is_direct;  // nothing may be staged in an array
    int is_clear;   // of excluded regions, wherever its wide stencils are used
    int home;       // the stagger of the sweep's own points, which are in the domain; -1 if they may not be
    int crossing;   // 1 + its index in Lowering.crossings, on an excluded region's boundary; else 0
    int set;        // whose elements the sweep is over; none of the above but `home` then counts
    int pair;       // the comprehension whose element is the other point of a pair; or 0
    int pairing;    // then, the index of that in Lowering.pairings
    int is_compact; // nested differences across a wall take only the points at which they are narrowest
} At;

// How many points beyond its own an array is read, at the low and the high end of each axis.
typedef struct Reach {
    int width[MAX_AXES][2];
    bool has_corners; // beyond two ends at once
} Reach;

typedef struct Fill {
    int wall, width, degree;
    Reach across; // how far it extends along the other axes
} Fill;

// How an array's points come to have values.
typedef struct Supply {
    IrArray *array;
    CourantStagger stagger;
    const IrExpr *definition; // if it is computed, on first need
    bool is_ruled;            // beyond its own points, walls and periods supply it, not the definition
    bool is_deferred;         // it is computed elsewhere, once all its readers are known
    const Quantity *quantity; // whose conditions rule it; null to extrapolate

    bool has_extent, is_being_computed;
    CourantExtent extent; // that has been computed, or that a deferred one must cover

    // These hold for one epoch.
    int epoch;
    LIST(Fill) fills;
    int derivatives[MAX_AXES]; // the most that are taken of it, which extrapolation must bear
    bool is_being_filled[FIRST_HOLE];
    bool is_read_in_holes, is_read_diagonally, is_extended;
} Supply;

// What is known between two changes to the state.
typedef struct Epoch {
    int number;
    Table terms;  // by term and At
    Table stages; // supplies, by definition
    Table lets;   // supplies of the lets that have conditions, by quantity
    Table reductions, sensitivities;
    Table refreshed; // the standing solves that are up to date
    bool has_noise;  // noise() draws; otherwise it is 0
} Epoch;

// A block's `let`, as some reader wants it.
typedef struct Snapshot {
    const Quantity *quantity;
    int flux_axis;
    Supply *supply;
} Snapshot;

typedef struct Lowering {
    Model *model;
    const Grid *grid;
    Diagnostics *diagnostics;
    Arena *arena;
    Program *program;
    Ir *ir;
    IrBlock *block; // where statements go
    Epoch epoch;
    int epoch_count;
    IrHome *own, *homes; // by quantity id: where it is kept, and where its current stage is
    const IrExpr *time;
    int stage_time_slot, first_counter_slot;
    Table supplies;         // by array
    IrProcedure *constants; // computes what never changes, once
    Table constant_terms;
    Table fixed_arrays;    // on sets, by what they hold
    bool is_fixing;        // the statements go to `constants`
    int making;            // the set that they help to make, before `constants` can run; or COURANT_GRID
    IrProcedure *geometry; // of excluded regions, if that needs it too; otherwise it is part of `constants`
    Span operation;        // the latest that was begun, where a value on the wrong set is reported
    LIST(Snapshot) snapshots;
    LIST(const Input *) inputs; // one for each of the program's
    LIST(Crossing *) crossings;
    LIST(struct Cuts *) cuts;
    LIST(Pairing *) pairings;
    int least_cells[MAX_AXES];
    Table lines; // by Source

    IrHome *given; // by quantity id: where a problem's procedures find it
    int given_time_slot;
    Table problems; // by Solve
    LIST(Standing *) standing;
    TermList open_sensitivities;
    const Table *started;      // while a first value is adopted: the ids of the states that have theirs
    QuantityList fixing_order; // of the states that have fixed points
    bool knows_fixing_order;
    bool holds_solves; // what is solved for is read as it stands, and whoever runs the code sees to it
    bool is_keeping_constraints, is_in_reserve;
} Lowering;

// ---- Emitting (emit.c, sites.c) ----

IrProcedure *begin_procedure(Lowering *l, const char *name);
IrStmt *emit(Lowering *l, IrStmt stmt);
IrBlock *enter_block(Lowering *l, IrBlock *block); // gives the one that was current
void emit_set(Lowering *l, int slot, const IrExpr *value);
void emit_sets(Lowering *l, IrSetList sets);
void emit_sweep(Lowering *l, IrSweep sweep);
void add_store(Lowering *l, IrSweep *sweep, IrArray *array, Offset offset, const IrExpr *value);
int add_reduction(Lowering *l, IrSweep *sweep, CourantReduce kind, const IrExpr *value); // gives its slot
void forget(Lowering *l);                                                                // starts a new epoch
const IrExpr *read_home(Lowering *l, IrHome home);
const IrExpr *is_finite(Lowering *l, const IrExpr *value);
CourantSite site_of(Lowering *l, Span span);

// Builds a message piece by piece, keeping each number in a slot.
typedef struct Message {
    LIST(CourantPiece) pieces;
    IrSetList sets;
} Message;
void say(Lowering *l, Message *message, const char *text, const IrExpr *number);
void say_text(Lowering *l, Message *message, const Text *text);
CourantText finish_message(Lowering *l, const Message *message);
CourantText lower_string(Lowering *l, const Text *text);
void emit_report(Lowering *l, CourantReportKind kind, Span span, const Message *message);
void emit_report_if(Lowering *l, const IrExpr *condition, CourantReportKind kind, Span span,
                    const Message *message);

// ---- Supplying arrays (supply.c, ghosts.c, walls.c, poles.c; see also walls.h) ----

CourantExtent own_extent(const Lowering *l, CourantStagger stagger);
CourantExtent extent_widened(CourantExtent extent, Reach reach);

CourantExtent on_wall(CourantExtent extent, int wall); // the cells that touch it
Supply *new_supply(Lowering *l, const char *name, CourantStagger stagger);
Supply *supply_of(Lowering *l, const IrArray *array); // null for one that is read only where it was stored
Supply *ruled_supply(Lowering *l, IrArray *array, CourantStagger stagger); // extrapolated beyond walls
Supply *quantity_supply(Lowering *l, const Quantity *quantity);

// Makes valid whatever the nodes read, over the extent. Reads of `exempt` beyond its wall are left out.
void prepare_reads(Lowering *l, IrExprList nodes, const CourantExtent *extent, const IrArray *exempt,
                   int wall);

void fill_ghosts(Lowering *l, Supply *supply, Reach reach);

// An array's points near one end of an axis, counted inward: 0 is the first of its own, -1 the first ghost.
typedef struct Edge {
    Supply *supply;
    int wall;
    bool is_staggered; // its point 0 is on the wall
    bool has_corners;
    CourantExtent extent;
} Edge;
Edge edge_of(Lowering *l, Supply *supply, int wall, Reach across);
Offset edge_offset(const Edge *edge, int point);
const IrExpr *edge_point(Lowering *l, const Edge *edge, int point);

// The polynomial through `values`, which are at the points from `first` on, at another point.
const IrExpr *polynomial_at(Lowering *l, const IrExpr *const *values, int first, int count, int point);
// The same beyond the wall of a mirrored axis, in such a way that nested differences stay smooth.
const IrExpr *continue_slopes(Lowering *l, const Edge *edge, const IrExpr *const *values, int first,
                              int count, int point);
const IrExpr *extrapolate(Lowering *l, const Edge *edge, int first, int degree, int point);
void emit_edge_sweep(Lowering *l, const Edge *edge, IrSweep sweep);
int wall_order(const Lowering *l);
bool is_mirrored(const Lowering *l, int axis); // stretched, with its cells reflected in its walls
At at_wall(const Lowering *l, CourantStagger stagger, int wall);

// Each gives the ghosts from -1 to -width.
void apply_conditions(Lowering *l, const Edge *edge, int width, const IrExpr **ghosts);
bool cross_pole(Lowering *l, const Edge *edge, int width, const IrExpr **ghosts);

// The points on walls and poles whose values are given, not computed.
void restore_fixed(Lowering *l, Supply *supply);
void restore_pole(Lowering *l, const Edge *edge);
const IrExpr *is_fixed(Lowering *l, const Quantity *quantity);
bool has_fixed_points(const Lowering *l, const Quantity *quantity);

// ---- Newton's method on a few unknowns at each point (newton.c) ----

enum { MOST_UNKNOWNS = 8 };

typedef struct System {
    Span span;
    int size;
    const IrExpr *residuals[MOST_UNKNOWNS], *guesses[MOST_UNKNOWNS];
    const IrExpr *unknowns[MOST_UNKNOWNS]; // loads, from where an iteration keeps them
    const IrExpr *jacobian[MOST_UNKNOWNS][MOST_UNKNOWNS];
    bool is_linear;
    bool is_joint; // it has the unknowns of several quantities
} System;

void linearise(Lowering *l, System *system);
void newton_step(Lowering *l, const System *system, const IrExpr *const *from, const IrExpr **to);
void solve_on_wall(Lowering *l, const System *system, const Edge *edge, const IrExpr *where,
                   const IrExpr **solution);

// ---- Terms (terms.c, stencils.c, sampling.c, reductions.c, chance.c) ----

At at_points(const Lowering *l, CourantStagger stagger);
At at_nowhere(const Lowering *l);
At moved(At at, int axis, int halves);
CourantStagger stagger_at(const At *at);
const IrExpr *lower_term(Lowering *l, const Term *term, At at);
const IrExpr *lower_number(Lowering *l, const Term *term);
const IrExpr *coordinate_at(Lowering *l, int axis, const At *at, bool wrapped);
const IrExpr *cell_count(Lowering *l, int axis);
const IrExpr *load_at(Lowering *l, Supply *supply, const At *at); // which must be one of its points
Supply *snapshot_supply(Lowering *l, const Quantity *quantity, CourantStagger stagger, int flux_axis);

const IrExpr *interpolate(Lowering *l, const Term *term, CourantStagger stagger, At at);
const IrExpr *lower_derivative(Lowering *l, const Term *term, At at);
const IrExpr *cell_width(Lowering *l, int axis, At at);
const IrExpr *lower_sample(Lowering *l, const Term *term, At at);
const IrExpr *lower_cells_from(Lowering *l, const Term *term, At at);
const IrExpr *lower_reduction(Lowering *l, const Term *term);
const IrExpr *quadrature_weights(Lowering *l, CourantStagger stagger, int wall);
const IrExpr *reduction_identity(Lowering *l, CourantReduce kind);
const IrExpr *lower_draw(Lowering *l, const Term *term, At at);

// ---- Excluded regions (cuts.c, holes.c, hole_reductions.c, narrowing.c, staircases.c) ----

const IrExpr *is_excluded(Lowering *l, At at);
const IrExpr *unless_excluded(Lowering *l, At at, const IrExpr *value, const IrExpr *otherwise);
// The same at a quantity's own points.
const IrExpr *unless_absent(Lowering *l, const Quantity *quantity, const IrExpr *value,
                            const IrExpr *otherwise);

// Like the points that walls fix.
bool is_given_on_staircase(const Quantity *quantity);
const IrExpr *is_fixed_on_staircase(Lowering *l, const Quantity *quantity);
void restore_staircase(Lowering *l, const Supply *supply);

// The quantity one point from `at` in a direction along an axis, as seen from `at`: across a region's
// boundary, that is a ghost.
const IrExpr *neighbour_of(Lowering *l, const Quantity *quantity, At at, int axis, int direction);
// The factor by which a position's acceleration is lessened close to a boundary that fixes its value.
const IrExpr *mobility_near_holes(Lowering *l, const Quantity *position);
void extend_into_holes(Lowering *l, Supply *supply);
const IrExpr *reduce_over_hole(Lowering *l, const Term *term);

// Gives null for a term that is lowered there as anywhere else.
const IrExpr *lower_at_crossing(Lowering *l, const Term *term, At at);
bool needs_narrowing(const Lowering *l, const Term *term, const At *at);
const IrExpr *lower_narrowing(Lowering *l, const Term *term, At at);
void require_room_at_walls(Lowering *l);
void locate_cuts(Lowering *l);

// ---- Statements and time (updates.c, actions.c, expect.c, integrate.c, switches.c, fronts.c) ----

// New values for several quantities, all computed from the old ones.
typedef struct Change {
    const Quantity *quantity;
    const IrExpr *value;
    IrHome home; // where it was put
} Change;
typedef LIST(Change) Changes;

At at_quantity(const Lowering *l, const Quantity *quantity);
void add_change(Lowering *l, Changes *changes, const Quantity *quantity, const IrExpr *value);

// Computes the changes into fresh homes. With `blame`, a value that is not finite ends the run; it names
// the statement, or has no source if each quantity's own equation is to blame.
void compute_changes(Lowering *l, Changes *changes, const Span *blame);
void adopt_changes(Lowering *l, const Changes *changes); // as the current stage, with fixed points restored
void commit(Lowering *l, const IrHome *destinations);    // the current stage; by quantity id

void lower_actions(Lowering *l, const ActionList *actions);
void lower_expect(Lowering *l, const Action *action);
void lower_first_values(Lowering *l);
void lower_first_values_in(Lowering *l, const Term *term); // only those that it needs
const IrExpr *lower_rate_term(Lowering *l, const Quantity *unknown, const Term *term); // or a part of it
void lower_step(Lowering *l);
void lower_stiff_step(Lowering *l);
void count_step(Lowering *l);
// Whether one step's last kick and the next one's first have the same forces. `advance` then finds them once.
bool steps_share_a_kick(const Lowering *l);
void lower_joined_steps(Lowering *l);
void lower_rates(Lowering *l);
bool lower_switches(Lowering *l);               // gives whether there are any
bool lower_forcing(Lowering *l);                // likewise
const IrExpr *may_pulse_at_points(Lowering *l); // the part of `may_switch` that differs from point to point
void lower_margin(Lowering *l, const Term *condition);

// ---- Solves and derivatives by states (problems.c, solves.c, sensitivities.c) ----

typedef struct Problem {
    IrProblem ir;
    QuantityList inputs; // its unknowns too
} Problem;

const Problem *problem_of(Lowering *l, const Solve *solve);
void lend_inputs(Lowering *l, const Problem *problem, bool solves);
// Solves in the unknowns' current homes. With a null tolerance it has the solve's own.
void lower_solve(Lowering *l, const Solve *solve, const IrExpr *tolerance);

void open_standing_solves(Lowering *l);
void refresh(Lowering *l, const Quantity *quantity); // if a standing solve gives it
void refresh_drivers(
    Lowering *l); // those that the run's course depends on, so that a look cannot alter their guesses
void refresh_all(Lowering *l);
void outdate_all(Lowering *l);
void refresh_unread(Lowering *l);
void outdate_by_changes(Lowering *l, const Changes *changes);
void outdate_by_time(Lowering *l);
void outdate_by_step(Lowering *l);
void note_solved_with(Lowering *l, const Solve *joint);
Changes compute_substitutions(Lowering *l, const Solve *solve, bool moves_positions);
void aim_drift(Lowering *l,
               const IrExpr *length); // so that it ends on the constraints; `t` is that of its end
void keep_constraints(Lowering *l, const Changes *changes); // those that the changes touch; or with null, all

const IrExpr *lower_partial(Lowering *l, const Term *term, At at);
const IrExpr *lower_sensitivity(Lowering *l, const Term *term, At at);

// ---- Sets of elements (sets.c, making.c, pins.c) ----

void house_sets(Lowering *l);
void size_sets(Lowering *l);    // in `setup`
void lower_making(Lowering *l); // of particles and links
// Whether the sweep is over the candidates for seeds, whose `where` reads the grid at their own places.
bool is_seeding(const Lowering *l, const At *at);
const IrExpr *lower_at_seed(Lowering *l, const Term *term, At at);
bool is_for_sets(const Lowering *l, const Term *term, const At *at); // or needs to be refused there
const IrExpr *lower_for_sets(Lowering *l, const Term *term, At at);
const IrExpr *carry_between_sets(Lowering *l, const Term *term, int from, At at);

bool has_pins(const Quantity *quantity);
const IrExpr *lower_inflow(Lowering *l, const Term *term, At at); // on the vertices
const IrExpr *is_pinned(Lowering *l, const Quantity *quantity);
void restore_pins(Lowering *l, const Supply *supply);
QuantityList states_in_order_of_fixing(Lowering *l); // each comes after those that its pins read
bool pins_read_states(const Quantity *quantity);
const IrProcedure *lower_pin_checks(Lowering *l); // null if there is nothing to check

// ---- Pairs of points (near.c) ----

const IrExpr *lower_near(Lowering *l, const Term *term, At at);
const IrExpr *lower_other(Lowering *l, const Term *term, const At *at); // what is read from the element

// ---- Data files (inputs.c) ----

void house_inputs(Lowering *l);
const IrExpr *lower_input_on(Lowering *l, const Input *input,
                             CourantStagger stagger); // the sweep's own points
void name_inputs(Lowering *l);                        // this and the next come after all that reads them
void mark_excluded(Lowering *l);

// ---- Params (params.c) ----

void house_params(Lowering *l);
void set_params(Lowering *l);
void lower_grid_checks(Lowering *l);
void lower_param_checks(Lowering *l); // the last thing to be lowered
