// A whole program: procedures of statements, whose sweeps compute expressions over boxes of the grid.
#pragma once

#include <stdio.h>

#include "compiler/ir/walk.h"

typedef struct IrStmt IrStmt;
typedef struct IrProcedure IrProcedure;
typedef LIST(IrStmt *) IrBlock;

typedef struct IrSet {
    int slot;
    const IrExpr *value;
} IrSet;
typedef LIST(IrSet) IrSetList;

typedef struct IrStore {
    IrArray *array;
    Offset offset; // zero, but for a wall's rule
    const IrExpr *value;
    const CourantWatch *watch; // null if any value will do; its buffer is filled in last
} IrStore;

typedef struct IrReduction {
    CourantReduce kind;
    int slot;
    const IrExpr *value;
} IrReduction;

typedef struct IrFootprint {
    IrArray *array;
    CourantFootprint abi;
} IrFootprint;

// At each point, every value is computed before any is stored. No point reads what another stores.
typedef struct IrSweep {
    CourantExtent extent;
    LIST(IrStore) stores;
    LIST(IrReduction) reductions;
    bool is_on_wall;
    int fused_count;              // of other sweeps that were merged into it
    bool is_too_wide_to_fuse;     // nothing else kept it from joining an earlier one
    LIST(IrFootprint) footprints; // found last, like the next
    bool may_wait;
} IrSweep;

// Where a number is kept: in an array, or else in a slot.
typedef struct IrHome {
    IrArray *array;
    int slot;
} IrHome;

typedef struct IrOutput {
    CourantOutput abi; // its items' slots and buffers are filled in last
    IrHome *homes;     // one for each item, with those of points and arrows
    int home_count;
} IrOutput;

typedef struct IrInput {
    CourantInput abi; // its buffer is filled in last
    IrArray *array;   // null unless it is a field
    const char *real_folder;
} IrInput;

typedef struct IrUnknown {
    CourantUnknown abi; // its slots and buffers are filled in last
    IrHome value, direction, result;
} IrUnknown;

typedef struct IrContribution {
    Joint joint;
    IrArray *array;
} IrContribution;

typedef struct IrProblem {
    CourantProblem abi; // all but the pointers to code and to the unknowns
    IrUnknown *unknowns;
    const IrProcedure *residual, *tangent, *volumes;                    // the last may be null
    const IrProcedure *noisy_tangent, *element_tangent, *point_tangent; // and so may these
    LIST(IrContribution) contributions;
    const struct Solve *solve; // of the checked model
} IrProblem;

typedef struct IrSearch {
    CourantSearch abi; // its buffers are filled in last
    IrArray *places[MAX_AXES];
} IrSearch;

typedef struct IrLoan {
    IrArray *borrower, *lender;
} IrLoan;

typedef enum IrStmtKind {
    IR_SET,    // sets, all computed before any is stored
    IR_SWEEP,  // sweep
    IR_WRAP,   // fills sweep.extent of array, beyond an end of the periodic axis
    IR_FOLD,   // the transpose of that: adds those points to the ones they are copies of, and clears them
    IR_SWAP,   // array and other exchange their contents
    IR_SORT,   // sets, and then puts the points of search into bins
    IR_IF,     // if condition, body, or else otherwise
    IR_LOOP,   // for ever: body; leave unless condition; otherwise
    IR_GROUP,  // body, which lowering fills in after what follows; gone before the other passes
    IR_CALL,   // callee
    IR_SOLVE,  // makes the loans, then solves problem unless that is null
    IR_FLUSH,  // waits for the sweeps that have been put off
    IR_POLL,   // lets an interrupt end the procedure
    IR_REPORT, // report
    IR_OUTPUT, // output
} IrStmtKind;

struct IrStmt {
    IrStmtKind kind;
    IrSetList sets;
    IrSweep sweep;
    IrArray *array, *other;
    int axis;
    const IrExpr *condition;
    IrBlock body, otherwise;
    const IrProcedure *callee;
    const CourantReport *report;
    const IrOutput *output;
    const IrProblem *problem;
    const IrSearch *search;
    LIST(IrLoan) loans;
};

struct IrProcedure {
    int id; // its place in the program's list
    const char *name;
    IrBlock body;
    bool serves_solve;    // it runs while its caller's intermediates are live
    bool is_reserve;      // only a run that proves stiff needs it
    bool is_for_building; // only a built program does
};

typedef struct IrState {
    CourantState abi; // its slots and buffers are filled in last
    IrHome value, rate, next;
} IrState;

typedef struct IrTrigger {
    CourantTrigger abi;
    const IrProcedure *condition, *body;
} IrTrigger;

typedef struct IrElements {
    CourantSet abi; // its buffers are filled in last
    const IrProcedure *join, *survey, *choose;
    IrArray *joined[COURANT_MAX_ENDS + 1], *places[MAX_AXES], *chosen;
    LIST(IrArray *) shuffled; // all its lasting arrays, if the runtime may reorder them
} IrElements;

// The procedures that CourantModel names. Any may be null.
typedef struct IrEntries {
    const IrProcedure *setup, *initialize, *integrate, *after_step, *advance, *choose_step, *rates, *restore,
        *may_switch, *forcing, *integrate_stiff, *bind_rates, *constants, *outdate, *check_params,
        *check_grid, *refresh, *mark_excluded, *check_pins;
    const IrProblem *rates_problem;
    const IrProcedure *maps[MAX_AXES];
} IrEntries;

typedef struct Program {
    Ir ir;
    CourantModel abi; // all but the pointers to code, states, triggers and outputs
    LIST(IrProcedure *) procedures;
    IrEntries entries;
    LIST(IrState) states;
    LIST(IrTrigger) triggers;
    LIST(IrOutput *) outputs;
    LIST(IrInput) inputs;
    LIST(IrProblem *) problems;
    LIST(CourantParam) params;
    LIST(IrElements) sets;
    IrArray *rest[COURANT_REST_ARRAYS]; // of the mesh
    bool omits_reserve;                 // from the object file
    bool is_for_building;
} Program;

// Whether the procedure goes into the object file.
static inline bool ir_is_wanted(const Program *program, const IrProcedure *procedure) {
    return !(procedure->is_reserve && program->omits_reserve) &&
           (program->is_for_building || !procedure->is_for_building);
}

// The slot or the buffer, as the ABI wants it.
int ir_home_number(IrHome home);

// A number that tells homes apart, for tables.
int ir_home_key(IrHome home);
const IrExpr *ir_read_home(Ir *ir, IrHome home);
IrHome ir_new_home_like(Ir *ir, IrHome home);

IrStmt *ir_append(Ir *ir, IrBlock *block, IrStmt stmt);
void ir_append_set(Ir *ir, IrBlock *block, int slot, const IrExpr *value);
void ir_append_fill(Ir *ir, IrBlock *block, IrArray *array, CourantExtent extent, const IrExpr *value);
void ir_append_all(Ir *ir, IrBlock *block, IrBlock more);
// Gives the slot.
int ir_append_sum(Ir *ir, IrBlock *block, CourantExtent extent, const IrExpr *value);

// Every node that the statement itself computes, not counting its blocks.
IrExprList ir_stmt_nodes(Ir *ir, const IrStmt *stmt);

void ir_rewrite_sweep(Rewriter *rewriter, IrSweep *sweep);

// Calls `visit` on every block of the program, inner ones first.
void ir_each_block(Program *program, void (*visit)(void *context, IrBlock *block), void *context);

// Calls `visit` on every statement of the program, in no particular order.
void ir_each_stmt(Program *program, void (*visit)(void *context, IrStmt *stmt), void *context);

// The same for a visitor that keeps nothing that it allocates, and so makes no expression.
void ir_inspect_stmts(Program *program, void (*visit)(void *context, IrStmt *stmt), void *context);

bool offset_is_zero(Offset offset);
Offset offset_along(int axis, int distance);
CourantExtent extent_of_set(int set);
CourantExtent extent_hull(CourantExtent a, const CourantExtent *b);
CourantExtent extent_moved(CourantExtent extent, Offset offset);
bool extent_equals(const CourantExtent *a, const CourantExtent *b);

// Differs if the procedures that run the model do, in all likelihood. `setup` is not one of them.
uint64_t ir_digest(Program *program);

void ir_print(Program *program, FILE *stream);

// Gives null, or what rule of the IR is broken: always a bug in the compiler.
const char *ir_verify(Program *program);
