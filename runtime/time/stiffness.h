// Changes over to an implicit method when stability, not accuracy, holds the steps of the chosen one down.
#pragma once

#include "runtime/time/controller.h"

typedef struct Stiffness {
    CourantProcedure *implicit_step; // null until it is first needed
    double next_look, patience;      // in steps
    double last_time, last_steps;

    // While the implicit method has over, in evaluations of the rates.
    double explicit_pace; // what a unit of time cost before
    double last_work, credit;
} Stiffness;

Stiffness stiffness_start(const Run *run);

// To be called after each step.
bool stiffness_look(Stiffness *stiffness, Controller *controller);

void stiffness_keep(Stiffness *stiffness, Scheme *scheme, Archive *archive);
