// What a kernel does with its values: stores, the watch for what is not finite, and reductions.
//
// A row's last vector computes on the padding that the ABI promises, and its spare lanes are masked out here.
#include "compiler/codegen/llvm/kernel.h"

#include <math.h>

typedef enum StoreMode { STORE_PLAIN, STORE_STREAMING, STORE_MASKED } StoreMode;

static LLVMValueRef new_variable(const Emitter *e, LLVMValueRef initial) {
    LLVMValueRef variable = LLVMBuildAlloca(e->builder, LLVMTypeOf(initial), "");
    LLVMBuildStore(e->builder, initial, variable);
    return variable;
}

static LLVMValueRef read_variable(const Emitter *e, LLVMValueRef variable) {
    return LLVMBuildLoad2(e->builder, LLVMGetAllocatedType(variable), variable, "");
}

const IrExpr *target_of(const Kernel *k, const IrStore *store) {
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
void sound_alarm(const Kernel *k, LLVMValueRef alarm) {
    const Emitter *e = k->e;
    if (!alarm)
        return;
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

static unsigned point_bytes(const Emitter *e) {
    return e->program->ir.real == IR_F32 ? sizeof(float) : sizeof(double);
}

// The padding after a row may be read, so the sanitizer would let a store into it pass. But only a point of
// the row itself has all of the padding's length after it.
static void guard_store(const Kernel *k, LLVMValueRef address, LLVMValueRef live) {
    const Emitter *e = k->e;
    LLVMValueRef reach = const_i64(e, k->values.lanes + COURANT_MAX_LANES);
    if (live) {
        LLVMTypeRef bits = LLVMIntTypeInContext(e->context, (unsigned)k->values.lanes);
        LLVMValueRef spare = call_intrinsic(e, "llvm.ctlz", &bits, 1,
                                            (LLVMValueRef[]){LLVMBuildBitCast(e->builder, live, bits, ""),
                                                             LLVMConstNull(llvm_type(e, IR_BOOL, 1))},
                                            2);
        reach = LLVMBuildSub(e->builder, reach, LLVMBuildZExt(e->builder, spare, e->i64, ""), "");
    }
    call_symbol(e, "__asan_storeN", LLVMVoidTypeInContext(e->context),
                (LLVMValueRef[]){LLVMBuildPtrToInt(e->builder, address, e->i64, ""),
                                 LLVMBuildMul(e->builder, reach, const_i64(e, point_bytes(e)), "")},
                2);
}

// `live` is null unless some lanes may lie past the row's end.
static LLVMValueRef emit_store(const Kernel *k, const IrStore *store, LLVMValueRef live) {
    const Emitter *e = k->e;
    LLVMValueRef value = wide_value(&k->values, store->value);
    LLVMValueRef address = point_address(&k->values, target_of(k, store));
    if (e->is_guarded)
        guard_store(k, address, live);
    if (live)
        return call_intrinsic(e, "llvm.masked.store", (LLVMTypeRef[]){LLVMTypeOf(value), e->pointer}, 2,
                              (LLVMValueRef[]){value, address, const_i32(e, point_bytes(e)), live}, 4);
    LLVMValueRef instruction = LLVMBuildStore(e->builder, value, address);
    LLVMSetAlignment(instruction, point_bytes(e));
    return instruction;
}

LLVMValueRef emit_whole_store(const Kernel *k, const IrStore *store, LLVMValueRef alarm) {
    emit_store(k, store, NULL);
    return store->watch ? add_to_alarm(k, store, NULL, alarm) : alarm;
}

static void emit_stores(const Kernel *k, StoreMode mode) {
    LLVMValueRef live = mode == STORE_MASKED ? live_lanes(k) : NULL;
    LLVMValueRef alarm = NULL;
    for (int i = 0; i < k->sweep->stores.count; i++) {
        const IrStore *store = &k->sweep->stores.items[i];
        LLVMValueRef instruction = emit_store(k, store, live);
        if (mode == STORE_STREAMING && k->may_stream[i])
            mark_nontemporal(k->e, instruction);
        if (store->watch)
            alarm = add_to_alarm(k, store, live, alarm);
    }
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
    emit_stores_if(k, expected(e, is_tail, false), STORE_MASKED, done);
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

static void write_partials(const Kernel *k, LLVMValueRef partials) {
    const Emitter *e = k->e;
    LLVMValueRef improved[COURANT_MAX_LANES] = {0};
    for (int i = 0; i < k->sweep->reductions.count; i++) {
        LLVMValueRef lanes = read_variable(e, k->accumulators[i]);
        LLVMValueRef total = lane_of(e, lanes, 0);
        for (int lane = 1; lane < k->values.lanes; lane++)
            total = combine(e, k->sweep->reductions.items[i].kind, total, lane_of(e, lanes, lane),
                            &improved[lane]);
        LLVMBuildStore(e->builder, total, element_at(e, e->f64, partials, const_i64(e, i)));
    }
}

// ---- Both ----

void emit_results(const Kernel *k) {
    accumulate(k);
    choose_stores(k);
}

void make_variables(Kernel *k) {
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

void emit_return(const Kernel *k, LLVMValueRef partials) {
    const Emitter *e = k->e;
    write_partials(k, partials);
    if (k->streaming)
        fence_streams(k);
    LLVMValueRef sounded =
        LLVMBuildFCmp(e->builder, LLVMRealUNO, read_variable(e, k->alarm), read_variable(e, k->alarm), "");
    if (k->values.lanes > 1)
        sounded =
            call_intrinsic(e, "llvm.vector.reduce.or", (LLVMTypeRef[]){LLVMTypeOf(sounded)}, 1, &sounded, 1);
    LLVMBuildRet(e->builder, LLVMBuildZExt(e->builder, sounded, e->i32, ""));
}
