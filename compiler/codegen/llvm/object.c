#include "compiler/codegen/llvm/object.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>
#include <string.h>

#include "compiler/codegen/llvm/emitter.h"
#include "compiler/ir/sleef.h"
#include "runtime/base/processor.h"
#include "runtime/domain/guard.h"

// The IR arrives vectorised, hoisted and without common subexpressions, so little is left to do.
#define PASSES "function(lower-expect,mem2reg,early-cse,dce)"

static const char *take_message(Arena *arena, char *message) {
    if (!message)
        arena_run_out(arena);
    const char *copy = arena_format(arena, "%s", message);
    LLVMDisposeMessage(message);
    return copy;
}

static int vector_bytes_of(const char *features) {
    if (strstr(features, "+avx512f"))
        return 64;
    return strstr(features, "+avx,") || strstr(features, "+avx2") ? 32 : 16;
}

const char *describe_target(Arena *arena) {
    return arena_format(arena, "%s %s%s", take_message(arena, LLVMGetHostCPUName()),
                        take_message(arena, LLVMGetHostCPUFeatures()), guards_are_on() ? " guarded" : "");
}

static const char *const llvm_options[] = {
    "courant",
    // Loops arrive with one index and an address for each row. Strength reduction takes a quarter of the time
    // to compile, and finds nothing better.
    "-disable-lsr",
    // The scheduler compares every pair among so many accesses to memory; by default, among a thousand.
    "-dag-maps-huge-region=256",
    // A call checks every byte of a vector, where code in line checks only the first and the last.
    "-asan-instrumentation-with-call-threshold=0",
    // The JIT runs no constructor, which would have to register the globals.
    "-asan-globals=0",
    "-asan-constructor-kind=none",
};

static void start_llvm(void) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, "");
}

static const char *create_machine(Emitter *e, int level, LLVMTargetMachineRef *machine) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_llvm);
    const char *triple = take_message(e->arena, LLVMGetDefaultTargetTriple());
    const char *cpu = level ? processor_levels[level].name : take_message(e->arena, LLVMGetHostCPUName());
    const char *features = level ? "" : take_message(e->arena, LLVMGetHostCPUFeatures());
    LLVMTargetRef target = NULL;
    char *message = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        return take_message(e->arena, message);
    *machine = LLVMCreateTargetMachine(target, triple, cpu, features, LLVMCodeGenLevelDefault, LLVMRelocPIC,
                                       LLVMCodeModelSmall);
    e->register_bytes = level ? processor_levels[level].vector_bytes : vector_bytes_of(features);
    e->has_sleef = level ? processor_levels[level].has_fma : sleef_is_used();
    if (!e->vector_bytes)
        e->vector_bytes = e->register_bytes;
    LLVMSetTarget(e->module, triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(*machine);
    LLVMSetModuleDataLayout(e->module, layout);
    LLVMDisposeTargetData(layout);
    return NULL;
}

static Emitter create_emitter(Program *program) {
    LLVMContextRef context = LLVMContextCreate();
    return (Emitter){
        .program = program,
        .arena = program->ir.arena,
        .is_guarded = guards_are_on(),
        .context = context,
        .module = LLVMModuleCreateWithNameInContext("model", context),
        .builder = LLVMCreateBuilderInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .f64 = LLVMDoubleTypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
    };
}

static bool has_loop(const IrBlock *block) {
    EACH (stmt, *block)
        if ((*stmt)->kind == IR_LOOP || has_loop(&(*stmt)->body) || has_loop(&(*stmt)->otherwise))
            return true;
    return false;
}

static bool is_huge(LLVMValueRef function) {
    enum { MOST_INSTRUCTIONS = 16000 };
    int count = 0;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next; next = LLVMGetNextInstruction(next))
            count++;
    return count > MOST_INSTRUCTIONS;
}

// On a grid, the time goes to the kernels. A procedure that only calls them in turn is as good compiled in
// haste. A huge one has to be, since several of LLVM's passes take quadratic time.
static void hasten_procedures(const Emitter *e) {
    const bool has_kernels = e->program->abi.axis_count > 0 || e->program->sets.count;
    EACH (procedure, e->program->procedures) {
        LLVMValueRef function = e->procedures[(*procedure)->id];
        if (!function || ((!has_kernels || has_loop(&(*procedure)->body)) && !is_huge(function)))
            continue;
        add_flag(e, function, "optnone");
        add_flag(e, function, "noinline"); // which optnone requires
    }
}

static const char *optimize(const Emitter *e, LLVMTargetMachineRef machine) {
    char *message = NULL;
    if (LLVMVerifyModule(e->module, LLVMReturnStatusAction, &message))
        return take_message(e->arena, message);
    LLVMDisposeMessage(message);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(e->module, e->is_guarded ? PASSES ",asan" : PASSES, machine, options);
    LLVMDisposePassBuilderOptions(options);
    return take_error(e->arena, error);
}

static const char *write_module(const Emitter *e, LLVMTargetMachineRef machine, ObjectForm form,
                                ObjectFile *object) {
    if (form == FORM_LLVM) {
        object->bytes = take_message(e->arena, LLVMPrintModuleToString(e->module));
        object->size = strlen(object->bytes);
        return NULL;
    }
    char *message = NULL;
    LLVMMemoryBufferRef buffer = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(
            machine, e->module, form == FORM_OBJECT ? LLVMObjectFile : LLVMAssemblyFile, &message, &buffer))
        return take_message(e->arena, message);
    object->size = LLVMGetBufferSize(buffer);
    object->bytes = arena_copy(e->arena, LLVMGetBufferStart(buffer), object->size);
    LLVMDisposeMemoryBuffer(buffer);
    return NULL;
}

static void define_model(Emitter *e, Target target) {
    e->may_split = target.may_split && !target.uses_opencl && !e->program->sets.count;
    if (target.uses_opencl) {
        const DeviceCode code = opencl_translate(e->program);
        e->device = arena_copy(e->arena, &code, sizeof code);
        e->device_source = constant_bytes(e, code.source, strlen(code.source) + 1);
    }
    emit_descriptor(e, target.symbol ? target.symbol : MODEL_SYMBOL);
    emit_procedures(e);
}

// The model's own code, unless there is an entry.
static const char *emit(Program *program, ObjectForm form, Target target, const Entry *entry,
                        ObjectFile *object) {
    Emitter e = create_emitter(program);
    e.vector_bytes = target.vector_bytes;
    LLVMTargetMachineRef machine = NULL;
    const char *error = create_machine(&e, target.level, &machine);
    if (!error) {
        if (entry)
            define_entry(&e, entry);
        else
            define_model(&e, target);
        error = optimize(&e, machine);
        if (!entry)
            hasten_procedures(&e);
        if (!error)
            error = write_module(&e, machine, form, object);
        LLVMDisposeTargetMachine(machine);
    }
    LLVMDisposeBuilder(e.builder);
    LLVMContextDispose(e.context);
    return error;
}

const char *emit_object(Program *program, ObjectForm form, Target target, ObjectFile *object) {
    if (form != FORM_OPENCL)
        return emit(program, form, target, NULL, object);
    object->bytes = opencl_whole_source(program);
    object->size = strlen(object->bytes);
    return NULL;
}

// It runs before the processor has been looked at, so it is for the plainest.
const char *emit_entry(Program *program, const Entry *entry, ObjectFile *object) {
    return emit(program, FORM_OBJECT, (Target){.level = entry->targets[0].level > 0}, entry, object);
}
