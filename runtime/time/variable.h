// Steps that are not constant. They land on triggers, on switches in t and where a `when` turns true.
#pragma once

#include "runtime/time/crawl.h"
#include "runtime/time/crossings.h"
#include "runtime/time/goal.h"
#include "runtime/time/steady.h"
#include "runtime/time/stepper.h"
#include "runtime/time/stiffness.h"
#include "runtime/time/switches.h"

typedef struct VariableMarch {
    Run *run;
    Triggers *triggers;
    Stepper stepper;
    Switches switches;
    Crossings crossings;
    Steady steady;
    Crawl crawl;
    Stiffness stiffness;
    bool lands_on_crossings;
    double wanted_step, goal_time;
} VariableMarch;

// These do what the functions of the same names in march.h do.
bool variable_open(VariableMarch *march, Run *run, Triggers *triggers, bool is_under_way);
void variable_close(VariableMarch *march);
bool variable_go(VariableMarch *march, Goal goal);
bool variable_has_reached(const VariableMarch *march, Goal goal);
bool variable_is_over(const VariableMarch *march);
void variable_keep(VariableMarch *march, Archive *archive);
