// What a statement reads and writes, from which follows what may be reordered or share memory.
#pragma once

#include "compiler/ir/program.h"

typedef enum Access {
    READS_HERE = 1,      // an array, at the sweep's own point
    READS_ELSEWHERE = 2, // an array at other points, or a slot
    WRITES = 4,
    READS = READS_HERE | READS_ELSEWHERE,
} Access;

typedef struct Effect {
    IrHome home;
    unsigned access; // a set of Access
} Effect;

typedef struct Effects {
    LIST(Effect *) list; // one for each array or slot
    Table by_home;
    bool is_barrier; // nothing may move past it: it branches, calls, or shows something
} Effects;

// Of the statement itself, not counting its blocks.
Effects effects_of(Ir *ir, const IrStmt *stmt);

void add_block_effects(Ir *ir, const IrBlock *block, Effects *all);
unsigned access_to(const Effects *effects, IrHome home);

// Whether swapping the two statements could change a result.
bool effects_conflict(const Effects *a, const Effects *b);
