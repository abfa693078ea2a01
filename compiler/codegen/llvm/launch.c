// The host's side of a kernel that runs on a device: its description, and the numbers that it takes.
#include "compiler/codegen/llvm/emitter.h"

static LLVMValueRef define_launch(Emitter *e, const DeviceLaunch *launch) {
    CourantLaunch *abi = arena_copy(e->arena, &launch->abi, sizeof *abi);
    Record record = record_of(e, abi, sizeof *abi);
    describe_sweep(&record, &abi->sweep, &launch->whole, launch->buffers, launch->footprints.items);
    record_link(&record, (const void *)&abi->source, e->device_source);
    record_link_string(&record, &abi->kernel);
    record_link_string(&record, &abi->number_types);
    abi->joint_table_count = launch->joint_tables.count;
    record_link(&record, (const void *)&abi->joint_tables,
                constant_bytes(e, launch->joint_tables.items,
                               (size_t)abi->joint_table_count * sizeof *abi->joint_tables));
    record_link(&record, (const void *)&abi->parts,
                constant_bytes(e, abi->parts, (size_t)abi->part_count * sizeof *abi->parts));
    record_link(&record, (const void *)&abi->rounds,
                constant_bytes(e, abi->rounds, (size_t)abi->round_count * sizeof *abi->rounds));
    return record_finish(&record);
}

// As a member of CourantNumber.
static LLVMValueRef widened(const Emitter *e, LLVMValueRef value, IrType type) {
    return type < IR_F64 ? LLVMBuildZExtOrBitCast(e->builder, value, e->i64, "")
                         : LLVMBuildFPCast(e->builder, value, e->f64, "");
}

LLVMValueRef call_launch(Values *values, const DeviceLaunch *launch, LLVMValueRef numbers) {
    Emitter *e = values->e;
    const IrExprList nodes = ir_nodes(&e->program->ir, launch->numbers.items, launch->numbers.count);
    EACH (node, nodes)
        compute_value(values, *node);
    for (int i = 0; i < launch->numbers.count; i++) {
        const IrExpr *number = launch->numbers.items[i];
        LLVMBuildStore(e->builder, widened(e, wide_value(values, number), number->type),
                       element_at(e, e->i64, numbers, const_i64(e, i)));
    }
    return call_symbol(e, "courant_enqueue", e->i32,
                       (LLVMValueRef[]){values->context, define_launch(e, launch), numbers}, 3);
}
