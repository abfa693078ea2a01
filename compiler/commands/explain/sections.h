// The parts of an explanation, each of which prints itself.
#pragma once

#include "compiler/commands/explain/specimen.h"

typedef struct Explanation {
    Arena *arena;
    const Source *source;
    double time;      // that was asked for, or NaN for the start
    bool uses_opencl; // for the run that is explained; the study is on the CPU
    bool never_advances;
    Program *program; // as `run` compiles it
    Specimen specimen;
} Explanation;

// What needs a run is left out if the specimen has failed.
void explain_equations(Explanation *explanation);
void explain_walls(const Explanation *explanation);
void explain_sets(const Explanation *explanation);
void explain_solves(const Explanation *explanation);
void explain_memory(const Explanation *explanation);
void explain_sweeps(const Explanation *explanation);

typedef struct Culprit {
    const Dial *dial;
    double share;
} Culprit;

// What stability has to say about the steps, at the specimen's present state.
typedef struct Limit {
    bool is_measured;
    CourantMethod method; // that it is for
    bool is_for_comparison, has_no_step;
    double time, step;
    double complex fastest;
    LIST(Culprit) culprits; // the greatest first
    double given_step;      // that the model takes now, if it says; or 0
} Limit;

Limit measure_limit(Explanation *explanation);
void explain_steps(Explanation *explanation, const Limit *limit);
void explain_stiffness(Explanation *explanation, const Limit *limit);

typedef enum Role { ROLE_WRITTEN, ROLE_RATES, ROLE_STAGE, ROLE_IMPULSE } Role;

Role solve_role(const Model *model, const Solve *solve);
bool is_changing_field(const Quantity *quantity); // and not just the velocity of one
