// The CourantProgram of a built program or library, and the one function that leads to it.
#include "compiler/codegen/llvm/emitter.h"

bool draws_pictures(const Program *program) {
    EACH (output, program->outputs)
        if ((*output)->abi.is_picture)
            return true;
    return false;
}

bool reads_rasters(const Program *program) {
    EACH (input, program->inputs)
        if (input->abi.kind == COURANT_INPUT_FIELD || input->abi.kind == COURANT_INPUT_TABLE)
            return true;
    return false;
}

static LLVMValueRef hidden_symbol(const Emitter *e, const char *name) {
    LLVMValueRef global = LLVMAddGlobal(e->module, e->i8, name);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    return global;
}

static LLVMValueRef define_program(Emitter *e, const Entry *entry) {
    CourantProgram *program = NEW(e->arena, CourantProgram);
    program->variant_count = entry->target_count;
    Record record = record_of(e, program, sizeof *program);
    for (int i = 0; i < entry->target_count; i++) {
        program->variants[i].level = entry->targets[i].level;
        record_link(&record, (const void *)&program->variants[i].model,
                    hidden_symbol(e, entry->targets[i].symbol));
    }
    if (draws_pictures(e->program))
        record_link(&record, (const void *)&program->picture_formats,
                    hidden_symbol(e, "courant_picture_formats"));
    if (reads_rasters(e->program))
        record_link(&record, (const void *)&program->input_readers,
                    hidden_symbol(e, "courant_input_readers"));
    return record_finish(&record);
}

static LLVMValueRef begin_function(const Emitter *e, const char *name, LLVMTypeRef type) {
    LLVMValueRef function = LLVMAddFunction(e->module, name, type);
    LLVMPositionBuilderAtEnd(e->builder, LLVMAppendBasicBlockInContext(e->context, function, "entry"));
    return function;
}

void define_entry(Emitter *e, const Entry *entry) {
    LLVMValueRef program = define_program(e, entry);
    if (entry->function) {
        begin_function(e, entry->function, LLVMFunctionType(e->pointer, NULL, 0, false));
        LLVMBuildRet(e->builder, program);
        return;
    }
    LLVMValueRef function =
        begin_function(e, "main", LLVMFunctionType(e->i32, (LLVMTypeRef[]){e->i32, e->pointer}, 2, false));
    LLVMValueRef arguments[] = {program, LLVMGetParam(function, 0), LLVMGetParam(function, 1)};
    LLVMBuildRet(e->builder, call_symbol(e, "courant_main", e->i32, arguments, COUNT_OF(arguments)));
}
