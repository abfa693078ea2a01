// One step of the equations that can be undone, by the model's own method or by one of GSL's.
#pragma once

#include "runtime/time/odeiv.h"

typedef struct Scheme {
    Unknowns unknowns;
    ErrorEstimate *estimates;     // one for each unknown, as CourantState describes
    Odeiv *odeiv;                 // null for the model's own method
    CourantProcedure *stiff_step; // while it stands in for either
} Scheme;

// On a step that was tried. Unless it is kept, the states are as they were.
typedef enum Verdict { VERDICT_KEPT, VERDICT_REJECTED, VERDICT_UNWOUND } Verdict;

// A scheme that failed to open must still be closed.
bool scheme_open(Scheme *scheme, Run *run, bool will_retake);
void scheme_close(Scheme *scheme);

// Takes the states from one time to another, and never evaluates the equations beyond it. Leaves TIME at the
// first, and STEP at the length. If it unwinds, the states are as they were.
bool scheme_take(Scheme *scheme, double from, double to);

// Replaces the latest step by one that is no longer, and so needs no estimate.
bool scheme_retake(Scheme *scheme, double from, double to);

void scheme_undo(Scheme *scheme);

// Drops what a multistep method remembers, which a jump has made useless.
void scheme_forget(Scheme *scheme);

// The latest step's estimate is of a method of this order.
int scheme_error_order(const Scheme *scheme);

bool scheme_is_implicit(const Scheme *scheme);

// Goes over to the model's `stiff_method`; or with null, back to its own. There is no way back to GSL's.
void scheme_replace_step(Scheme *scheme, CourantProcedure *stiff_step);
