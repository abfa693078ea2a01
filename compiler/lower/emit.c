// Adding statements to the procedure being built.
#include <math.h>

#include "compiler/lower/lowering.h"

IrProcedure *begin_procedure(Lowering *l, const char *name) {
    IrProcedure *procedure = NEW(l->arena, IrProcedure);
    *procedure =
        (IrProcedure){.id = l->program->procedures.count, .name = name, .is_reserve = l->is_in_reserve};
    PUSH(l->arena, l->program->procedures, procedure);
    l->block = &procedure->body;
    l->time = ir_slot(l->ir, COURANT_SLOT_TIME);
    forget(l);
    return procedure;
}

IrStmt *emit(Lowering *l, IrStmt stmt) {
    return ir_append(l->ir, l->block, stmt);
}

IrBlock *enter_block(Lowering *l, IrBlock *block) {
    IrBlock *outer = l->block;
    l->block = block;
    return outer;
}

static void emit_prepared(Lowering *l, IrStmt stmt) {
    prepare_reads(l, ir_stmt_nodes(l->ir, &stmt), &stmt.sweep.extent, NULL, NO_WALL);
    emit(l, stmt);
}

void emit_sets(Lowering *l, IrSetList sets) {
    EACH (set, sets)
        set->value = ir_convert(l->ir, set->value, IR_F64);
    if (sets.count)
        emit_prepared(l, (IrStmt){.kind = IR_SET, .sets = sets});
}

void emit_set(Lowering *l, int slot, const IrExpr *value) {
    IrSetList sets = {0};
    PUSH(l->arena, sets, (IrSet){slot, value});
    emit_sets(l, sets);
}

void emit_sweep(Lowering *l, IrSweep sweep) {
    emit_prepared(l, (IrStmt){.kind = IR_SWEEP, .sweep = sweep});
}

void add_store(Lowering *l, IrSweep *sweep, IrArray *array, Offset offset, const IrExpr *value) {
    PUSH(l->arena, sweep->stores,
         (IrStore){.array = array, .offset = offset, .value = ir_convert(l->ir, value, l->ir->real)});
}

int add_reduction(Lowering *l, IrSweep *sweep, CourantReduce kind, const IrExpr *value) {
    const int slot = ir_new_slot(l->ir);
    PUSH(l->arena, sweep->reductions, (IrReduction){kind, slot, ir_convert(l->ir, value, IR_F64)});
    return slot;
}

void forget(Lowering *l) {
    l->epoch = (Epoch){.number = ++l->epoch_count};
}

const IrExpr *read_home(Lowering *l, IrHome home) {
    return ir_read_home(l->ir, home);
}

const IrExpr *is_finite(Lowering *l, const IrExpr *value) {
    return ir_less(l->ir, ir_abs(l->ir, value), ir_number(l->ir, INFINITY));
}

// ---- Messages ----

static void add_piece(Lowering *l, Message *message, CourantPiece piece, const IrExpr *number) {
    piece.slot = number ? ir_new_slot(l->ir) : COURANT_NONE;
    if (number)
        PUSH(l->arena, message->sets, (IrSet){piece.slot, number});
    PUSH(l->arena, message->pieces, piece);
}

void say(Lowering *l, Message *message, const char *text, const IrExpr *number) {
    add_piece(l, message, (CourantPiece){.text = text, .flags = ".10", .conversion = 'g'}, number);
}

void say_text(Lowering *l, Message *message, const Text *text) {
    EACH (piece, *text)
        add_piece(l, message,
                  (CourantPiece){.text = piece->literal,
                                 .flags = piece->flags,
                                 .conversion = piece->conversion,
                                 .param = piece->param,
                                 .length = piece->length},
                  piece->number ? lower_number(l, piece->number) : NULL);
}

CourantText finish_message(Lowering *l, const Message *message) {
    emit_sets(l, message->sets);
    return (CourantText){message->pieces.items, message->pieces.count};
}

CourantText lower_string(Lowering *l, const Text *text) {
    Message message = {0};
    say_text(l, &message, text);
    return finish_message(l, &message);
}

void emit_report(Lowering *l, CourantReportKind kind, Span span, const Message *message) {
    CourantReport *report = NEW(l->arena, CourantReport);
    report->kind = kind;
    report->site = site_of(l, span);
    report->text = finish_message(l, message);
    emit(l, (IrStmt){.kind = IR_REPORT, .report = report});
}

// What the message reads is made valid before the branch, so that the epoch holds whichever way it goes.
void emit_report_if(Lowering *l, const IrExpr *condition, CourantReportKind kind, Span span,
                    const Message *message) {
    const IrStmt reads = {.kind = IR_SET, .sets = message->sets, .condition = condition};
    prepare_reads(l, ir_stmt_nodes(l->ir, &reads), &reads.sweep.extent, NULL, NO_WALL);
    IrStmt *branch = emit(l, (IrStmt){.kind = IR_IF, .condition = condition});
    IrBlock *outer = enter_block(l, &branch->body);
    emit_report(l, kind, span, message);
    l->block = outer;
}
