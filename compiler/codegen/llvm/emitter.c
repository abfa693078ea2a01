#include "compiler/codegen/llvm/emitter.h"

#include <string.h>

enum { MOST_ARGUMENTS = 5 };

LLVMValueRef const_i32(const Emitter *e, int64_t value) {
    return LLVMConstInt(e->i32, (unsigned long long)value, true);
}

LLVMValueRef const_i64(const Emitter *e, int64_t value) {
    return LLVMConstInt(e->i64, (unsigned long long)value, true);
}

LLVMTypeRef llvm_type(const Emitter *e, IrType type, int lanes) {
    const LLVMTypeRef scalars[] = {[IR_BOOL] = LLVMInt1TypeInContext(e->context),
                                   [IR_I64] = e->i64,
                                   [IR_F64] = e->f64,
                                   [IR_F32] = LLVMFloatTypeInContext(e->context)};
    return lanes == 1 ? scalars[type] : LLVMVectorType(scalars[type], (unsigned)lanes);
}

LLVMValueRef splat(const Emitter *e, LLVMValueRef scalar, int lanes) {
    if (lanes == 1)
        return scalar;
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), (unsigned)lanes));
    LLVMValueRef first = LLVMBuildInsertElement(e->builder, empty, scalar, const_i32(e, 0), "");
    return LLVMBuildShuffleVector(e->builder, first, empty,
                                  LLVMConstNull(LLVMVectorType(e->i32, (unsigned)lanes)), "");
}

LLVMValueRef lane_of(const Emitter *e, LLVMValueRef value, int lane) {
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind)
        return value;
    return LLVMBuildExtractElement(e->builder, value, const_i32(e, lane), "");
}

LLVMValueRef element_at(const Emitter *e, LLVMTypeRef type, LLVMValueRef base, LLVMValueRef index) {
    return LLVMBuildGEP2(e->builder, type, base, &index, 1, "");
}

LLVMValueRef load_member(const Emitter *e, LLVMTypeRef type, LLVMValueRef base, size_t offset) {
    return LLVMBuildLoad2(e->builder, type, element_at(e, e->i8, base, const_i64(e, (int64_t)offset)), "");
}

static LLVMValueRef call(const Emitter *e, LLVMValueRef function, LLVMValueRef *arguments, int count) {
    return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(function), function, arguments, (unsigned)count,
                          "");
}

LLVMValueRef call_symbol(const Emitter *e, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                         int count) {
    LLVMValueRef function = LLVMGetNamedFunction(e->module, name);
    if (!function) {
        LLVMTypeRef parameters[MOST_ARGUMENTS];
        for (int i = 0; i < count; i++)
            parameters[i] = LLVMTypeOf(arguments[i]);
        function =
            LLVMAddFunction(e->module, name, LLVMFunctionType(result, parameters, (unsigned)count, false));
    }
    return call(e, function, arguments, count);
}

LLVMValueRef call_intrinsic(const Emitter *e, const char *name, LLVMTypeRef *overloads, int overload_count,
                            LLVMValueRef *arguments, int count) {
    const unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return call(e, LLVMGetIntrinsicDeclaration(e->module, id, overloads, (size_t)overload_count), arguments,
                count);
}

void add_flag(const Emitter *e, LLVMValueRef function, const char *name) {
    const unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(e->context, kind, 0));
}

LLVMValueRef expected(const Emitter *e, LLVMValueRef condition, bool usually) {
    LLVMTypeRef truth = LLVMTypeOf(condition);
    return call_intrinsic(e, "llvm.expect", &truth, 1,
                          (LLVMValueRef[]){condition, LLVMConstInt(truth, usually, false)}, 2);
}

LLVMValueRef new_function(const Emitter *e, const char *name, LLVMTypeRef *parameters, int count) {
    LLVMValueRef function =
        LLVMAddFunction(e->module, name, LLVMFunctionType(e->i32, parameters, (unsigned)count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_flag(e, function, "nounwind");
    if (e->is_guarded)
        add_flag(e, function, "sanitize_address");
    return function;
}

LLVMBasicBlockRef new_block(const Emitter *e, const char *name) {
    return LLVMAppendBasicBlockInContext(e->context, LLVMGetBasicBlockParent(LLVMGetInsertBlock(e->builder)),
                                         name);
}

const char *take_error(Arena *arena, LLVMErrorRef error) {
    if (!error)
        return NULL;
    char *message = LLVMGetErrorMessage(error);
    const char *copy = arena_format(arena, "%s", message);
    LLVMDisposeErrorMessage(message);
    return copy;
}
