// Procedures: scalar code and control flow, around calls to the runtime.
#include "compiler/codegen/llvm/emitter.h"

#include <stddef.h>
#include <string.h>

#include "compiler/ir/effects.h"

enum { MANY_SETS = 48, SETS_BETWEEN_FENCES = 8 };

typedef struct Procedure {
    Emitter *e;
    LLVMValueRef context, slots, buffers;
    LLVMValueRef numbers; // room for those of any launch
    LLVMBasicBlockRef unwind;
} Procedure;

static Values no_values(const Procedure *p) {
    return (Values){.e = p->e,
                    .across = 1U,
                    .lanes = 1,
                    .context = p->context,
                    .slots = p->slots,
                    .arrays = p->buffers,
                    .peeks = p->e->device || p->e->may_split};
}

static Values compute_all(const Procedure *p, const IrStmt *stmt) {
    Values values = no_values(p);
    const IrExprList nodes = ir_stmt_nodes(&p->e->program->ir, stmt);
    EACH (node, nodes)
        compute_value(&values, *node);
    return values;
}

static void store_set(const Procedure *p, Values *values, const IrSet *set) {
    const Emitter *e = p->e;
    LLVMBuildStore(e->builder, wide_value(values, set->value),
                   element_at(e, e->f64, p->slots, const_i64(e, set->slot)));
}

// Allocating registers takes time as the square of the values that are kept at once. So each is stored as
// soon as nothing needs the old one, and a fence, which makes no code, keeps LLVM from holding on to it.
static void emit_many_sets(const Procedure *p, const IrStmt *stmt) {
    Ir *ir = &p->e->program->ir;
    const Effects effects = effects_of(ir, stmt);
    const IrExprList nodes = ir_stmt_nodes(ir, stmt);
    const IrExpr *const *next = nodes.items;
    Values values = no_values(p);
    IrSetList waiting = {0};
    EACH (set, stmt->sets) {
        while (!wide_value(&values, set->value))
            compute_value(&values, *next++);
        if (access_to(&effects, (IrHome){.slot = set->slot}) & READS)
            PUSH(ir->arena, waiting, *set);
        else
            store_set(p, &values, set);
        if ((set - stmt->sets.items) % SETS_BETWEEN_FENCES == 0)
            LLVMBuildFence(p->e->builder, LLVMAtomicOrderingAcquireRelease, true, "");
    }
    EACH (set, waiting)
        store_set(p, &values, set);
}

static void emit_sets(const Procedure *p, const IrStmt *stmt) {
    if (stmt->sets.count > MANY_SETS) {
        emit_many_sets(p, stmt);
        return;
    }
    Values values = compute_all(p, stmt);
    EACH (set, stmt->sets)
        store_set(p, &values, set);
}

static LLVMTypeRef array_type(const Emitter *e) {
    return LLVMArrayType2(e->i64, sizeof(CourantArray) / sizeof(int64_t));
}

static void emit_swap(const Procedure *p, const IrStmt *stmt) {
    const Emitter *e = p->e;
    LLVMTypeRef entry = array_type(e);
    LLVMValueRef first = element_at(e, entry, p->buffers, const_i64(e, stmt->array->buffer));
    LLVMValueRef second = element_at(e, entry, p->buffers, const_i64(e, stmt->other->buffer));
    LLVMValueRef old = LLVMBuildLoad2(e->builder, entry, first, "");
    LLVMBuildStore(e->builder, LLVMBuildLoad2(e->builder, entry, second, ""), first);
    LLVMBuildStore(e->builder, old, second);
}

static void unwind_if_halted(const Procedure *p, LLVMValueRef status) {
    const Emitter *e = p->e;
    LLVMBasicBlockRef next = new_block(e, "next");
    LLVMBuildCondBr(e->builder, LLVMBuildICmp(e->builder, LLVMIntEQ, status, const_i32(e, 0), ""), next,
                    p->unwind);
    LLVMPositionBuilderAtEnd(e->builder, next);
}

static void call_runtime(const Procedure *p, const char *name, LLVMValueRef argument) {
    unwind_if_halted(
        p, call_symbol(p->e, name, p->e->i32, (LLVMValueRef[]){p->context, argument}, argument ? 2 : 1));
}

static void emit_wrap(const Procedure *p, const IrStmt *stmt) {
    Emitter *e = p->e;
    LLVMValueRef arguments[] = {p->context, const_i32(e, stmt->array->buffer), const_i32(e, stmt->axis),
                                constant_bytes(e, &stmt->sweep.extent, sizeof stmt->sweep.extent)};
    unwind_if_halted(p, call_symbol(e, stmt->kind == IR_WRAP ? "courant_wrap" : "courant_fold", e->i32,
                                    arguments, COUNT_OF(arguments)));
}

static void emit_solve(const Procedure *p, const IrStmt *stmt) {
    const Emitter *e = p->e;
    LLVMTypeRef entry = array_type(e);
    EACH (loan, stmt->loans) {
        LLVMValueRef lender = element_at(e, entry, p->buffers, const_i64(e, loan->lender->buffer));
        LLVMBuildStore(e->builder, LLVMBuildLoad2(e->builder, entry, lender, ""),
                       element_at(e, entry, p->buffers, const_i64(e, loan->borrower->buffer)));
    }
    if (stmt->problem)
        call_runtime(p, "courant_solve", e->problems[stmt->problem->abi.index]);
}

static void emit_sort(const Procedure *p, const IrStmt *stmt) {
    CourantSearch *search = NEW(p->e->arena, CourantSearch);
    memcpy(search, &stmt->search->abi, sizeof *search);
    for (int axis = 0; axis < search->axis_count; axis++)
        search->buffers[axis] = stmt->search->places[axis]->buffer;
    emit_sets(p, stmt);
    call_runtime(p, "courant_sort", constant_bytes(p->e, search, sizeof *search));
}

static void emit_call(const Procedure *p, const IrProcedure *callee) {
    LLVMValueRef function = p->e->procedures[callee->id];
    unwind_if_halted(p, LLVMBuildCall2(p->e->builder, LLVMGlobalGetValueType(function), function,
                                       (LLVMValueRef[]){p->context}, 1, ""));
}

static void emit_block(const Procedure *p, const IrBlock *block);

static void emit_branch(const Procedure *p, const IrStmt *stmt, LLVMBasicBlockRef then,
                        LLVMBasicBlockRef otherwise) {
    const Values values = compute_all(p, stmt);
    LLVMBuildCondBr(p->e->builder, wide_value(&values, stmt->condition), then, otherwise);
}

static void emit_arm(const Procedure *p, LLVMBasicBlockRef start, const IrBlock *block,
                     LLVMBasicBlockRef next) {
    LLVMPositionBuilderAtEnd(p->e->builder, start);
    emit_block(p, block);
    LLVMBuildBr(p->e->builder, next);
}

static void emit_if(const Procedure *p, const IrStmt *stmt) {
    LLVMBasicBlockRef then = new_block(p->e, "then");
    LLVMBasicBlockRef otherwise = new_block(p->e, "else");
    LLVMBasicBlockRef after = new_block(p->e, "joined");
    emit_branch(p, stmt, then, otherwise);
    emit_arm(p, then, &stmt->body, after);
    emit_arm(p, otherwise, &stmt->otherwise, after);
    LLVMPositionBuilderAtEnd(p->e->builder, after);
}

static void emit_loop(const Procedure *p, const IrStmt *stmt) {
    LLVMBasicBlockRef top = new_block(p->e, "loop");
    LLVMBasicBlockRef rest = new_block(p->e, "rest");
    LLVMBasicBlockRef after = new_block(p->e, "left");
    LLVMBuildBr(p->e->builder, top);
    LLVMPositionBuilderAtEnd(p->e->builder, top);
    emit_block(p, &stmt->body);
    emit_branch(p, stmt, rest, after);
    emit_arm(p, rest, &stmt->otherwise, top);
    LLVMPositionBuilderAtEnd(p->e->builder, after);
}

static void emit_stmt(const Procedure *p, const IrStmt *stmt) {
    switch (stmt->kind) {
    case IR_SET: emit_sets(p, stmt); break;
    case IR_SWEEP: call_runtime(p, "courant_launch", define_sweep(p->e, &stmt->sweep)); break;
    case IR_WRAP:
    case IR_FOLD: emit_wrap(p, stmt); break;
    case IR_SOLVE: emit_solve(p, stmt); break;
    case IR_SWAP: emit_swap(p, stmt); break;
    case IR_SORT: emit_sort(p, stmt); break;
    case IR_IF: emit_if(p, stmt); break;
    case IR_LOOP: emit_loop(p, stmt); break;
    case IR_GROUP: emit_block(p, &stmt->body); break;
    case IR_CALL: emit_call(p, stmt->callee); break;
    case IR_FLUSH: call_runtime(p, "courant_flush", NULL); break;
    case IR_POLL: call_runtime(p, "courant_poll", NULL); break;
    case IR_REPORT: call_runtime(p, "courant_report", define_report(p->e, stmt->report)); break;
    case IR_OUTPUT: call_runtime(p, "courant_output", output_address(p->e, stmt->output)); break;
    }
}

static void emit_block(const Procedure *p, const IrBlock *block) {
    for (int i = 0; i < block->count;) {
        const DeviceLaunch *launch = p->e->device ? opencl_launch_at(p->e->device, block->items[i]) : NULL;
        if (launch) {
            Values values = no_values(p);
            unwind_if_halted(p, call_launch(&values, launch, p->numbers));
        } else {
            emit_stmt(p, block->items[i]);
        }
        i += launch ? launch->statement_count : 1;
    }
}

static void emit_procedure(Emitter *e, const IrProcedure *procedure) {
    LLVMValueRef function = e->procedures[procedure->id];
    LLVMPositionBuilderAtEnd(e->builder, LLVMAppendBasicBlockInContext(e->context, function, "entry"));
    Procedure p = {.e = e, .context = LLVMGetParam(function, 0), .unwind = new_block(e, "unwind")};
    p.slots = load_member(e, e->pointer, p.context, offsetof(CourantContext, slots));
    p.buffers = load_member(e, e->pointer, p.context, offsetof(CourantContext, buffers));
    if (e->device)
        p.numbers =
            LLVMBuildAlloca(e->builder, LLVMArrayType2(e->i64, (uint64_t)e->device->most_numbers), "");
    emit_block(&p, &procedure->body);
    LLVMBuildRet(e->builder, const_i32(e, 0));
    LLVMPositionBuilderAtEnd(e->builder, p.unwind);
    LLVMBuildRet(e->builder, const_i32(e, 1));
}

static bool runs_each_step(const IrEntries *entries, const IrProcedure *procedure) {
    return procedure == entries->integrate || procedure == entries->advance ||
           procedure == entries->after_step || procedure->serves_solve || procedure->is_reserve;
}

// Those that run in each step go first, since a kernel is made for its first user.
void emit_procedures(Emitter *e) {
    for (int turn = 0; turn < 2; turn++) {
        e->repeats = turn == 0;
        EACH (procedure, e->program->procedures)
            if (e->procedures[(*procedure)->id] &&
                runs_each_step(&e->program->entries, *procedure) == e->repeats)
                emit_procedure(e, *procedure);
    }
}
