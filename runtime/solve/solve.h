// The solvers of a run, which generated code reaches through courant_solve.
#pragma once

#include "runtime/run/run.h"
#include "runtime/solve/choice.h"

void solvers_close(Run *run);

// What they have learnt in earlier solves, such as a factorisation. It shows in the last bits of later
// answers.
typedef struct SolverMemory {
    bool exists;
    double cost,
        service; // the most work that it would take to regain, and the work that has been done with it
} SolverMemory;

SolverMemory solvers_memory(const Run *run);
void solvers_forget(Run *run);

double solvers_work(const Run *run);           // as in Tally
void solvers_keep(Run *run, Archive *archive); // that work, and nothing else

// Of a problem that has just been solved.
bool solvers_tell_choice(Run *run, const CourantProblem *problem, SolverChoice *choice);
