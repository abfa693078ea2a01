// Stand-ins for the buffers in which `rates` leaves its results, while a window is probed.
//
// A method that works in place never writes those buffers, so they take up no memory. Probing them would, a
// huge page for every few rows. A stand-in has small pages, and slides along so that every window uses the
// same ones.
#pragma once

#include "runtime/run/unknowns.h"

typedef struct StandIns {
    Storage storage;
    CourantArray *arrays; // one for each unknown after a first that is room to slide into; null if not needed
    CourantArray *own_table; // the run's buffers, while the stand-ins are in their places
} StandIns;

// One that failed to open must still be closed.
bool stand_ins_open(StandIns *stand_ins, const Unknowns *unknowns);
void stand_ins_close(StandIns *stand_ins);

// For the window to which `unknowns` are narrowed.
void stand_ins_enter(const StandIns *stand_ins, const Unknowns *unknowns);
void stand_ins_leave(const StandIns *stand_ins, const Unknowns *unknowns);
