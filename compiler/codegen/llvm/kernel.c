// A sweep's loop nest, with explicit vectors along x.
//
// A row's last vector computes on the padding that the ABI promises, and its spare lanes are masked out of
// the stores and reductions. A short body is written twice, so that whole vectors have a loop without those
// tests.
#include "compiler/codegen/llvm/emitter.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

enum {
    ARGUMENT_CONTEXT,
    ARGUMENT_ARRAYS,
    ARGUMENT_BOX,
    ARGUMENT_PARTIALS,
    ARGUMENT_STREAMING,
    ARGUMENT_COUNT
};

enum { MOST_NODES_REPEATED = 150 };

typedef enum StoreMode { STORE_PLAIN, STORE_STREAMING, STORE_MASKED } StoreMode;

typedef struct Kernel {
    Emitter *e;
    const IrSweep *sweep;
    IrExprList nodes;
    const bool *may_stream; // for each store
    LLVMValueRef function;
    Values values;
    LLVMValueRef low[MAX_AXES], high[MAX_AXES];
    LLVMValueRef streaming;     // null if no store may
    LLVMValueRef *accumulators; // variables, one for each reduction
    LLVMValueRef alarm;         // a variable that turns NaN when a watched value is not allowed
} Kernel;

static LLVMValueRef new_variable(const Emitter *e, LLVMValueRef initial) {
    LLVMValueRef variable = LLVMBuildAlloca(e->builder, LLVMTypeOf(initial), "");
    LLVMBuildStore(e->builder, initial, variable);
    return variable;
}

static LLVMValueRef read_variable(const Emitter *e, LLVMValueRef variable) {
    return LLVMBuildLoad2(e->builder, LLVMGetAllocatedType(variable), variable, "");
}

static const IrExpr *target_of(const Kernel *k, const IrStore *store) {
    return ir_load(&k->e->program->ir, store->array, store->offset);
}

// ---- Stores ----

// 0×v is 0 for every finite v and NaN otherwise, so watching a value costs one multiply-add.
static LLVMValueRef add_to_alarm(const Kernel *k, const IrStore *store, LLVMValueRef live,
                                 LLVMValueRef alarm) {
    const Emitter *e = k->e;
    LLVMValueRef value = wide_value(&k->values, store->value);
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(value));
    if (store->watch->allows_infinity)
        value = LLVMBuildSelect(e->builder, LLVMBuildFCmp(e->builder, LLVMRealUNO, value, value, ""), value,
                                zero, "");
    if (live)
        value = LLVMBuildSelect(e->builder, live, value, zero, "");
    if (!alarm)
        return LLVMBuildFMul(e->builder, value, zero, "");
    return build_operation(e, OP_MULTIPLY_ADD, e->program->ir.real, (LLVMValueRef[]){value, zero, alarm});
}

// Joining the bits keeps a NaN, and unlike a sum does not make each vector wait for the one before.
static void sound_alarm(const Kernel *k, LLVMValueRef alarm) {
    const Emitter *e = k->e;
    LLVMTypeRef type = LLVMTypeOf(alarm);
    LLVMTypeRef bits =
        LLVMVectorType(e->program->ir.real == IR_F32 ? e->i32 : e->i64, (unsigned)k->values.lanes);
    LLVMValueRef before = LLVMBuildBitCast(e->builder, read_variable(e, k->alarm), bits, "");
    LLVMValueRef joined = LLVMBuildOr(e->builder, before, LLVMBuildBitCast(e->builder, alarm, bits, ""), "");
    LLVMBuildStore(e->builder, LLVMBuildBitCast(e->builder, joined, type, ""), k->alarm);
}

static void mark_nontemporal(const Emitter *e, LLVMValueRef store) {
    static const char name[] = "nontemporal";
    LLVMMetadataRef one = LLVMValueAsMetadata(const_i32(e, 1));
    LLVMSetMetadata(store, LLVMGetMDKindIDInContext(e->context, name, sizeof name - 1),
                    LLVMMetadataAsValue(e->context, LLVMMDNodeInContext2(e->context, &one, 1)));
    LLVMSetAlignment(store, (unsigned)e->vector_bytes);
}

static LLVMValueRef live_lanes(const Kernel *k) {
    const Emitter *e = k->e;
    LLVMValueRef index = wide_value(&k->values, ir_index(&e->program->ir, 0));
    return LLVMBuildICmp(e->builder, LLVMIntSLT, index, splat(e, k->high[0], k->values.lanes), "");
}

static void emit_stores(const Kernel *k, StoreMode mode) {
    const Emitter *e = k->e;
    const unsigned alignment = e->program->ir.real == IR_F32 ? sizeof(float) : sizeof(double);
    LLVMValueRef live = mode == STORE_MASKED ? live_lanes(k) : NULL;
    LLVMValueRef alarm = NULL;
    for (int i = 0; i < k->sweep->stores.count; i++) {
        const IrStore *store = &k->sweep->stores.items[i];
        LLVMValueRef value = wide_value(&k->values, store->value);
        LLVMValueRef address = point_address(&k->values, target_of(k, store));
        if (store->watch)
            alarm = add_to_alarm(k, store, live, alarm);
        if (live) {
            call_intrinsic(e, "llvm.masked.store", (LLVMTypeRef[]){LLVMTypeOf(value), e->pointer}, 2,
                           (LLVMValueRef[]){value, address, const_i32(e, alignment), live}, 4);
            continue;
        }
        LLVMValueRef instruction = LLVMBuildStore(e->builder, value, address);
        LLVMSetAlignment(instruction, alignment);
        if (mode == STORE_STREAMING && k->may_stream[i])
            mark_nontemporal(e, instruction);
    }
    if (alarm)
        sound_alarm(k, alarm);
}

// Stores in `mode` and goes to `done` if the condition holds; leaves the builder where it does not.
static void emit_stores_if(const Kernel *k, LLVMValueRef condition, StoreMode mode, LLVMBasicBlockRef done) {
    const Emitter *e = k->e;
    LLVMBasicBlockRef then = new_block(e, "store");
    LLVMBasicBlockRef otherwise = new_block(e, "other");
    LLVMBuildCondBr(e->builder, condition, then, otherwise);
    LLVMPositionBuilderAtEnd(e->builder, then);
    emit_stores(k, mode);
    LLVMBuildBr(e->builder, done);
    LLVMPositionBuilderAtEnd(e->builder, otherwise);
}

static void choose_stores(const Kernel *k) {
    const Emitter *e = k->e;
    if (k->values.lanes == 1 || !k->sweep->stores.count) {
        emit_stores(k, STORE_PLAIN);
        return;
    }
    LLVMBasicBlockRef done = new_block(e, "stored");
    LLVMValueRef last_whole = LLVMBuildSub(e->builder, k->high[0], const_i64(e, k->values.lanes), "");
    LLVMValueRef is_tail = LLVMBuildICmp(e->builder, LLVMIntSGT, k->values.index[0], last_whole, "");
    LLVMTypeRef truth = LLVMTypeOf(is_tail);
    is_tail = call_intrinsic(e, "llvm.expect", &truth, 1, (LLVMValueRef[]){is_tail, LLVMConstNull(truth)}, 2);
    emit_stores_if(k, is_tail, STORE_MASKED, done);
    if (k->streaming)
        emit_stores_if(k, k->streaming, STORE_STREAMING, done);
    emit_stores(k, STORE_PLAIN);
    LLVMBuildBr(e->builder, done);
    LLVMPositionBuilderAtEnd(e->builder, done);
}

// ---- Reductions ----

static LLVMValueRef identity_of(const Kernel *k, CourantReduce kind) {
    const double identities[] = {[COURANT_REDUCE_SUM] = 0,
                                 [COURANT_REDUCE_MIN] = INFINITY,
                                 [COURANT_REDUCE_MAX] = -INFINITY,
                                 [COURANT_REDUCE_WITNESS] = NAN};
    return splat(k->e, LLVMConstReal(k->e->f64, identities[kind]), k->values.lanes);
}

// `*improved` carries from a maximum to its witnesses where the new value won.
static LLVMValueRef combine(const Emitter *e, CourantReduce kind, LLVMValueRef so_far, LLVMValueRef value,
                            LLVMValueRef *improved) {
    if (kind == COURANT_REDUCE_WITNESS)
        return LLVMBuildSelect(e->builder, *improved, value, so_far, "");
    if (kind == COURANT_REDUCE_MAX)
        *improved = LLVMBuildFCmp(e->builder, LLVMRealOGT, value, so_far, "");
    const Operation ops[] = {
        [COURANT_REDUCE_SUM] = OP_ADD, [COURANT_REDUCE_MIN] = OP_MIN, [COURANT_REDUCE_MAX] = OP_MAX};
    return build_operation(e, ops[kind], IR_F64, (LLVMValueRef[]){value, so_far});
}

static void accumulate(const Kernel *k) {
    const Emitter *e = k->e;
    LLVMValueRef improved = NULL;
    LLVMValueRef live = live_lanes(k);
    for (int i = 0; i < k->sweep->reductions.count; i++) {
        const IrReduction *reduction = &k->sweep->reductions.items[i];
        LLVMValueRef value = LLVMBuildSelect(e->builder, live, wide_value(&k->values, reduction->value),
                                             identity_of(k, reduction->kind), "");
        value = combine(e, reduction->kind, read_variable(e, k->accumulators[i]), value, &improved);
        LLVMBuildStore(e->builder, value, k->accumulators[i]);
    }
}

static void write_partials(const Kernel *k) {
    const Emitter *e = k->e;
    LLVMValueRef improved[COURANT_MAX_LANES] = {0};
    for (int i = 0; i < k->sweep->reductions.count; i++) {
        LLVMValueRef lanes = read_variable(e, k->accumulators[i]);
        LLVMValueRef total = lane_of(e, lanes, 0);
        for (int lane = 1; lane < k->values.lanes; lane++)
            total = combine(e, k->sweep->reductions.items[i].kind, total, lane_of(e, lanes, lane),
                            &improved[lane]);
        LLVMBuildStore(e->builder, total,
                       element_at(e, e->f64, LLVMGetParam(k->function, ARGUMENT_PARTIALS), const_i64(e, i)));
    }
}

// ---- The loop nest ----

// Each expression is computed in the outermost loop that it varies with.
static int loop_of(const IrExpr *expr) {
    return expr->varies ? __builtin_ctz(expr->varies) : MAX_AXES;
}

static void compute_level(Kernel *k, int level) {
    EACH (node, k->nodes) {
        const IrExpr *expr = *node;
        if ((expr->kind == IR_COORDINATE && level == MAX_AXES) || (expr->kind == IR_LOAD && level == 1))
            prepare_row(&k->values, expr);
        if (loop_of(expr) == level)
            compute_value(&k->values, expr);
    }
    if (level == 1)
        EACH (store, k->sweep->stores)
            prepare_row(&k->values, target_of(k, store));
}

static void emit_loop(Kernel *k, int axis);

static void emit_body(Kernel *k, int axis) {
    compute_level(k, axis);
    if (axis > 0) {
        emit_loop(k, axis - 1);
        return;
    }
    compute_value(&k->values, ir_index(&k->e->program->ir, 0));
    accumulate(k);
    choose_stores(k);
}

static bool is_worth_repeating(const Kernel *k) {
    int count = 0;
    EACH (node, k->nodes)
        if (loop_of(*node) == 0)
            count += (*node)->kind == IR_OPERATION ? operations[(*node)->op].cost : 1;
    return k->values.lanes > 1 && k->e->repeats && !k->sweep->reductions.count &&
           count <= MOST_NODES_REPEATED;
}

// The row's whole vectors, unless they are to stream. Goes to `done` if that is all, and else gives where the
// rest begins.
static LLVMValueRef emit_plain_vectors(Kernel *k, LLVMBasicBlockRef done) {
    const Emitter *e = k->e;
    const Values outer = k->values;
    k->values.narrow = table_copy(e->arena, &outer.narrow);
    k->values.wide = table_copy(e->arena, &outer.wide);
    k->values.addresses = table_copy(e->arena, &outer.addresses);
    LLVMValueRef last = LLVMBuildSub(e->builder, k->high[0], const_i64(e, k->values.lanes), "");
    LLVMValueRef enters = LLVMBuildICmp(e->builder, LLVMIntSLE, k->low[0], last, "");
    if (k->streaming)
        enters = LLVMBuildAnd(e->builder, enters, LLVMBuildNot(e->builder, k->streaming, ""), "");
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder);
    LLVMBasicBlockRef top = new_block(e, "vectors");
    LLVMBasicBlockRef left = new_block(e, "left");
    LLVMBasicBlockRef rest = new_block(e, "rest");
    LLVMBuildCondBr(e->builder, enters, top, rest);

    LLVMPositionBuilderAtEnd(e->builder, top);
    k->values.index[0] = LLVMBuildPhi(e->builder, e->i64, "");
    compute_level(k, 0);
    emit_stores(k, STORE_PLAIN);
    LLVMValueRef next = LLVMBuildNSWAdd(e->builder, k->values.index[0], const_i64(e, k->values.lanes), "");
    LLVMAddIncoming(k->values.index[0], (LLVMValueRef[]){k->low[0], next},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(e->builder)}, 2);
    LLVMBuildCondBr(e->builder, LLVMBuildICmp(e->builder, LLVMIntSLE, next, last, ""), top, left);
    LLVMPositionBuilderAtEnd(e->builder, left);
    LLVMBuildCondBr(e->builder, LLVMBuildICmp(e->builder, LLVMIntSLT, next, k->high[0], ""), rest, done);

    LLVMPositionBuilderAtEnd(e->builder, rest);
    LLVMValueRef start = LLVMBuildPhi(e->builder, e->i64, "");
    LLVMAddIncoming(start, (LLVMValueRef[]){k->low[0], next}, (LLVMBasicBlockRef[]){before, left}, 2);
    k->values = outer;
    return start;
}

// A box is never empty, so the test comes last.
static void emit_loop(Kernel *k, int axis) {
    const Emitter *e = k->e;
    if (axis >= e->program->abi.axis_count) {
        k->values.index[axis] = const_i64(e, 0);
        emit_body(k, axis);
        return;
    }
    LLVMBasicBlockRef after = new_block(e, "done");
    LLVMValueRef start = axis == 0 && is_worth_repeating(k) ? emit_plain_vectors(k, after) : k->low[axis];
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder);
    LLVMBasicBlockRef top = new_block(e, "loop");
    LLVMBuildBr(e->builder, top);
    LLVMPositionBuilderAtEnd(e->builder, top);
    LLVMValueRef index = LLVMBuildPhi(e->builder, e->i64, "");
    k->values.index[axis] = index;
    emit_body(k, axis);
    LLVMValueRef next = LLVMBuildNSWAdd(e->builder, index, const_i64(e, axis ? 1 : k->values.lanes), "");
    LLVMAddIncoming(index, (LLVMValueRef[]){start, next},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(e->builder)}, 2);
    LLVMBuildCondBr(e->builder, LLVMBuildICmp(e->builder, LLVMIntSLT, next, k->high[axis], ""), top, after);
    LLVMPositionBuilderAtEnd(e->builder, after);
}

// A box that is a fixed few points wide, as on a wall across x, has no use for vectors.
static int choose_lanes(const Emitter *e, const CourantExtent *extent) {
    if (extent->low[0].from_end == extent->high[0].from_end)
        return 1;
    return e->vector_bytes / (int)(e->program->ir.real == IR_F32 ? sizeof(float) : sizeof(double));
}

static void read_arguments(Kernel *k) {
    Emitter *e = k->e;
    LLVMValueRef context = LLVMGetParam(k->function, ARGUMENT_CONTEXT);
    k->values = (Values){.e = e,
                         .lanes = choose_lanes(e, &k->sweep->extent),
                         .context = context,
                         .slots = load_member(e, e->pointer, context, offsetof(CourantContext, slots)),
                         .arrays = LLVMGetParam(k->function, ARGUMENT_ARRAYS)};
    LLVMValueRef box = LLVMGetParam(k->function, ARGUMENT_BOX);
    for (size_t axis = 0; axis < MAX_AXES; axis++) {
        k->low[axis] = load_member(e, e->i64, box, offsetof(CourantBox, low) + (axis * sizeof(int64_t)));
        k->high[axis] = load_member(e, e->i64, box, offsetof(CourantBox, high) + (axis * sizeof(int64_t)));
    }
    if (k->values.lanes > 1 && memchr(k->may_stream, true, (size_t)k->sweep->stores.count))
        k->streaming = LLVMBuildICmp(e->builder, LLVMIntNE, LLVMGetParam(k->function, ARGUMENT_STREAMING),
                                     const_i32(e, 0), "");
}

static void make_variables(Kernel *k) {
    const Emitter *e = k->e;
    k->alarm = new_variable(e, LLVMConstNull(llvm_type(e, e->program->ir.real, k->values.lanes)));
    k->accumulators = NEW_ARRAY(e->arena, LLVMValueRef, k->sweep->reductions.count);
    for (int i = 0; i < k->sweep->reductions.count; i++)
        k->accumulators[i] = new_variable(e, identity_of(k, k->sweep->reductions.items[i].kind));
}

// Streaming stores are weakly ordered: without the fence, another thread could pass the barrier first.
static void fence_streams(const Kernel *k) {
    const Emitter *e = k->e;
    LLVMBasicBlockRef fence = new_block(e, "fence");
    LLVMBasicBlockRef after = new_block(e, "fenced");
    LLVMBuildCondBr(e->builder, k->streaming, fence, after);
    LLVMPositionBuilderAtEnd(e->builder, fence);
    LLVMBuildFence(e->builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    LLVMBuildBr(e->builder, after);
    LLVMPositionBuilderAtEnd(e->builder, after);
}

static void emit_return(const Kernel *k) {
    const Emitter *e = k->e;
    LLVMValueRef sounded =
        LLVMBuildFCmp(e->builder, LLVMRealUNO, read_variable(e, k->alarm), read_variable(e, k->alarm), "");
    if (k->values.lanes > 1)
        sounded =
            call_intrinsic(e, "llvm.vector.reduce.or", (LLVMTypeRef[]){LLVMTypeOf(sounded)}, 1, &sounded, 1);
    LLVMBuildRet(e->builder, LLVMBuildZExt(e->builder, sounded, e->i32, ""));
}

LLVMValueRef emit_kernel(Emitter *e, const IrSweep *sweep, IrExprList nodes, const bool *may_stream) {
    LLVMTypeRef parameters[ARGUMENT_COUNT] = {e->pointer, e->pointer, e->pointer, e->pointer, e->i32};
    Kernel k = {.e = e,
                .sweep = sweep,
                .nodes = nodes,
                .may_stream = may_stream,
                .function =
                    new_function(e, sweep->is_on_wall ? "wall" : "kernel", parameters, ARGUMENT_COUNT)};
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(e->builder);
    LLVMPositionBuilderAtEnd(e->builder, LLVMAppendBasicBlockInContext(e->context, k.function, "entry"));
    read_arguments(&k);
    make_variables(&k);
    compute_level(&k, MAX_AXES);
    emit_loop(&k, MAX_AXES - 1);
    write_partials(&k);
    if (k.streaming)
        fence_streams(&k);
    emit_return(&k);
    LLVMPositionBuilderAtEnd(e->builder, caller);
    return k.function;
}
