// The parts of fields that a problem fixes only up to a constant.
//
// Such a problem has an answer only if its sources balance. So a constant source of unknown size is added to
// one equation of each part. That comes to the same as taking the mean out of that equation's residual, and
// out of every product with the Jacobian; what is taken out at the answer is the imbalance. This needs no
// left null vector, and is right whatever that vector is.
#pragma once

#include "runtime/solve/parts.h"

typedef struct Raft {
    Part part;
    int32_t unknown;
    int32_t source;    // the unknown whose equation takes the constant source
    bool floats_near;  // among the fields' stencils: without vars, reductions and sampling
    bool floats_fully; // in the whole problem
    double volume;
    double imbalance; // the mean that was taken out of the latest residual
} Raft;

typedef struct Floating {
    Holding holding;
    Raft *rafts;
    int64_t raft_count;
    bool *is_floating; // by unknown: all of it floats near
    bool has_full;     // some raft floats fully
    Vector volumes;    // closed if all are the same
} Floating;

// Looks at the Jacobian afresh. `floating` starts as zeros. Only fields on sets need the pattern.
bool floating_survey(Floating *floating, const Space *space, const Pattern *pattern,
                     Vector *const scratch[2]);
void floating_close(Floating *floating);

// These three act on the rafts that float fully.
void floating_take_imbalance(Floating *floating, Vector *residual);
void floating_balance(const Floating *floating, Vector *product);
double floating_keep_means(const Floating *floating, Vector *step); // gives the largest mean that it took out

double raft_mean(const Floating *floating, const Raft *raft, int32_t unknown, const Vector *vector);
