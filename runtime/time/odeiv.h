// GSL's odeiv2 steppers, driving a model's `rates`. Only the steppers are used: the steps are
// controlled as they are for Courant's own methods, so that tolerances mean the same.
#pragma once

#include "runtime/run/unknowns.h"
#include "runtime/time/estimate.h"

typedef struct Odeiv Odeiv;

// `estimates` has one for each unknown. Gives null if the run has failed.
Odeiv *odeiv_create(const Unknowns *unknowns, ErrorEstimate *estimates, bool will_retake);
void odeiv_destroy(Odeiv *odeiv);

// These do what the functions of the same names in scheme.h do.
bool odeiv_take(Odeiv *odeiv, double step);
bool odeiv_retake(Odeiv *odeiv, double step);
void odeiv_undo(Odeiv *odeiv);
void odeiv_forget(Odeiv *odeiv);
int odeiv_error_order(const Odeiv *odeiv);
bool odeiv_is_multistep(const Odeiv *odeiv);

// Whether GSL holds something of earlier steps, and a way to be rid of it.
bool odeiv_remembers(const Odeiv *odeiv);
bool odeiv_renew(Odeiv *odeiv);
