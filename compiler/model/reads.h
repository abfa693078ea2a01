// Which quantities a term's value depends on.
#pragma once

#include "compiler/model/model.h"

// Each includes those before it.
typedef enum ReadDepth {
    READS_DIRECTLY,       // through lets
    READS_THROUGH_WALLS,  // through the conditions of what it reads
    READS_THROUGH_SOLVES, // through the equations of a standing solve whose unknown it reads
} ReadDepth;

typedef struct Reads {
    const Model *model;
    ReadDepth depth;
    Table seen, quantities;
    bool has_time;
} Reads;

void reads_add(Reads *reads, const Term *term);
void reads_add_solve(Reads *reads, const Solve *solve);
Reads term_reads(const Model *model, const Term *term, ReadDepth depth);
Reads solve_reads(const Model *model, const Solve *solve, ReadDepth depth);

bool reads_quantity(Reads reads, const Quantity *quantity);
bool reads_answer(Reads reads, const Solve *solve); // any of its unknowns

// The order of the highest derivative of a quantity in a term, along one axis or with COURANT_NONE along all;
// -1 if the term does not have it.
int term_order_in(Arena *arena, const Term *term, const Quantity *quantity, int axis);
