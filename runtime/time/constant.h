// Constant steps. The time after n of them is start + n*dt, and only the last may be shorter.
#pragma once

#include "runtime/stability/vigil.h"
#include "runtime/time/goal.h"
#include "runtime/time/steady.h"

typedef struct Timetable {
    double start, end, step;
    double count; // of steps; infinite if the end is
    double last_step;
} Timetable;

typedef struct ConstantMarch {
    Run *run;
    Triggers *triggers;
    Timetable table;
    Vigil vigil;
    Steady steady;
} ConstantMarch;

// These do what the functions of the same names in march.h do.
bool constant_open(ConstantMarch *march, Run *run, Triggers *triggers, bool is_under_way);
void constant_close(ConstantMarch *march);
bool constant_go(ConstantMarch *march, Goal goal);
bool constant_has_reached(const ConstantMarch *march, Goal goal);
bool constant_is_over(const ConstantMarch *march);
void constant_keep(ConstantMarch *march, Archive *archive);
