// What the files that make a sweep's kernel share.
#pragma once

#include "compiler/codegen/llvm/emitter.h"

typedef struct Kernel {
    Emitter *e;
    const IrSweep *sweep;
    const bool *may_stream; // for each store
    int axis_count;         // 1 on a set
    LLVMValueRef function;
    Values values;
    LLVMValueRef low[MAX_AXES], high[MAX_AXES];
    LLVMValueRef streaming;     // null if no store may
    LLVMValueRef *accumulators; // variables, one for each reduction
    LLVMValueRef alarm;         // a variable that turns NaN when a watched value is not allowed
} Kernel;

// ---- Bands (band.c) ----

// Neighbouring rows that are computed together, so that what they all read is loaded once.
typedef struct Band {
    int row_count;
    IrSweep rows[COURANT_BAND_ROWS]; // the sweep, moved to each
    IrExprList nodes;                // of them all, in the order in which they are computed
} Band;

Band band_of_one(const IrSweep *sweep, IrExprList nodes);
// It has no rows if the sweep is not worth a second copy of its code.
Band choose_band(const Kernel *k, IrExprList nodes);

// ---- Stores and reductions (results.c) ----

void make_variables(Kernel *k);
const IrExpr *target_of(const Kernel *k, const IrStore *store);

// Of a vector that lies within the box. `alarm` is what the band's earlier stores returned, or null.
LLVMValueRef emit_whole_store(const Kernel *k, const IrStore *store, LLVMValueRef alarm);
void sound_alarm(const Kernel *k, LLVMValueRef alarm);

// Of any vector, a row's last included.
void emit_results(const Kernel *k);

void emit_return(const Kernel *k, LLVMValueRef partials);
