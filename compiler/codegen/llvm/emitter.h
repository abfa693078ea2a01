// What the files of the LLVM back end share.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>

#include "compiler/codegen/llvm/object.h"
#include "compiler/codegen/opencl/translate.h"
#include "compiler/ir/loops.h"

typedef struct Emitter {
    Program *program;
    Arena *arena;
    int vector_bytes;
    int register_bytes; // of the machine's own vectors, which a test's may exceed
    bool has_sleef;
    bool is_guarded; // by AddressSanitizer
    bool may_split;  // as in CourantModel
    bool repeats;    // the procedure being emitted runs in every step, so its kernels are worth more code
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef i8, i32, i64, f64, pointer;
    LLVMValueRef *procedures; // by id; null for one that is left out
    LLVMValueRef *problems;   // by index
    Table kernels;            // by what they compute, so that equal sweeps share code
    Table constants;          // by their bytes
    LLVMValueRef outputs;
    LIST(IrArray *) stand_ins; // for a kernel's arrays, in the order in which it takes them
    const DeviceCode *device;  // null unless the sweeps are for OpenCL
    LLVMValueRef device_source;
} Emitter;

// ---- Small pieces of LLVM IR (emitter.c) ----

LLVMValueRef const_i32(const Emitter *e, int64_t value);
LLVMValueRef const_i64(const Emitter *e, int64_t value);
LLVMTypeRef llvm_type(const Emitter *e, IrType type, int lanes); // a scalar for one lane
LLVMValueRef splat(const Emitter *e, LLVMValueRef scalar, int lanes);
LLVMValueRef lane_of(const Emitter *e, LLVMValueRef value, int lane); // a scalar is the same in all
LLVMValueRef element_at(const Emitter *e, LLVMTypeRef type, LLVMValueRef base, LLVMValueRef index);
LLVMValueRef load_member(const Emitter *e, LLVMTypeRef type, LLVMValueRef base, size_t offset);
LLVMValueRef call_symbol(const Emitter *e, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                         int count);
LLVMValueRef call_intrinsic(const Emitter *e, const char *name, LLVMTypeRef *overloads, int overload_count,
                            LLVMValueRef *arguments, int count);
LLVMValueRef expected(const Emitter *e, LLVMValueRef condition, bool usually); // guides the use of registers
LLVMValueRef new_function(const Emitter *e, const char *name, LLVMTypeRef *parameters,
                          int count);                                     // returns i32
void add_flag(const Emitter *e, LLVMValueRef function, const char *name); // one of LLVM's attributes
LLVMBasicBlockRef new_block(const Emitter *e, const char *name);
const char *take_error(Arena *arena, LLVMErrorRef error); // its message, or null for success

// ---- Expressions (expression.c) ----

// The values of one statement's or one kernel's expressions.
typedef struct Values {
    Emitter *e;
    int lanes;
    unsigned across; // those that vary with this are vectors: along x, or with the innermost turn of a loop
    LLVMValueRef context, slots;
    LLVMValueRef arrays;             // a table of CourantArray, indexed by IrArray.buffer
    bool peeks;                      // the arrays are on a device, or on other ranks
    LLVMValueRef index[MAX_AXES];    // of the current point, or of the first lane's
    LLVMValueRef turns[LOOP_LEVELS]; // likewise
    Table narrow, wide;              // by expression: as computed, and in every lane
    Table addresses;                 // of tables, rows and gathered points, which several reads share
} Values;

static inline int lanes_of(const Values *values, const IrExpr *expr) {
    return expr->varies & values->across ? values->lanes : 1;
}

void give_value(Values *values, const IrExpr *expr, LLVMValueRef value); // with as many lanes as that says

// Its arguments must have been computed.
void compute_value(Values *values, const IrExpr *expr);
LLVMValueRef wide_value(const Values *values, const IrExpr *expr);

LLVMValueRef narrow_value(const Values *values, const IrExpr *expr);

LLVMValueRef stride_of(const Values *values, const IrArray *array, int axis);
LLVMValueRef row_address(const Values *values, const IrArray *array, LLVMValueRef j, LLVMValueRef k);

// In gather.c. The first does the part of the addressing that is the same at all points, and may be left out.
void prepare_gather(Values *values, const IrExpr *gather);
void prepare_across(Values *values, const IrExpr *read); // joints.c
LLVMValueRef neutral_of(const Emitter *e, const IrExpr *total, int lanes);
LLVMValueRef build_across(Values *values, const IrExpr *read);
LLVMValueRef build_gather(Values *values, const IrExpr *gather, int lanes);

// In lists.c: reads from the context's lists, and gathers at places that a list or a loop gives.
bool is_listed_read(const IrExpr *expr);
void prepare_listed(Values *values, const IrExpr *read);
LLVMValueRef build_listed(Values *values, const IrExpr *read);

// In loops.c. Computes all the totals of the nest.
void compute_nest(Values *values, const IrNest *nest);

// Does the part of a load's or a coordinate's addressing that is the same all along a row.
void prepare_row(Values *values, const IrExpr *expr);
LLVMValueRef point_address(const Values *values, const IrExpr *prepared);

LLVMValueRef build_operation(const Emitter *e, Operation op, IrType operand_type, LLVMValueRef *arguments);

// ---- Kernels, procedures and constant data ----

typedef struct Record Record;

// Gives the constant CourantSweep, and makes its kernel unless there is one already.
LLVMValueRef define_sweep(Emitter *e, const IrSweep *sweep);

// In these three, the sweep's arrays are stand-ins, numbered as the kernel takes them.
void link_kernel(Record *record, CourantSweep *abi, const IrSweep *sweep, const bool *may_stream);
LLVMValueRef define_probes(Emitter *e, const IrSweep *sweep, int32_t *count); // in probes.c
LLVMValueRef emit_kernel(Emitter *e, const IrSweep *sweep, IrExprList nodes, const bool *may_stream);

// `numbers` is room for them. Gives the runtime's status.
LLVMValueRef call_launch(Values *values, const DeviceLaunch *launch, LLVMValueRef numbers);

// The descriptor comes first, since procedures point into its table of outputs.
void emit_descriptor(Emitter *e, const char *symbol);
void emit_procedures(Emitter *e);
void define_entry(Emitter *e, const Entry *entry);

// A constant with the bytes of a C object of the ABI, except for the pointers that are linked in.
struct Record {
    Emitter *e;
    const void *bytes;
    size_t size;
    LLVMValueRef *links; // by offset, in pointers
};

Record record_of(Emitter *e, const void *bytes, size_t size);
void record_link(Record *record, const void *member, LLVMValueRef target); // a null target is a null pointer
void record_link_string(Record *record, const char *const *member);
void record_link_site(Record *record, const CourantSite *member);
void record_link_text(Record *record, const CourantText *member);
LLVMValueRef record_finish(const Record *record);
LLVMValueRef constant_bytes(Emitter *e, const void *bytes, size_t size);

// Fills in all of a record's sweep but its kernel and its cost. `footprints` may be null.
void describe_sweep(Record *record, CourantSweep *abi, const IrSweep *sweep, BufferList buffers,
                    const CourantFootprint *footprints);

LLVMValueRef define_report(Emitter *e, const CourantReport *report);
LLVMValueRef output_address(const Emitter *e, const IrOutput *output);
