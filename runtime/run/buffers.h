// Lays out a run's grid and buffers.
#pragma once

#include "runtime/run/run.h"

// Measures the grid and the sets, and gives them their coordinates, buffers and threads.
bool buffers_build_grid(Run *run);

// Gives the run fresh buffers, with room for the domain's largest set. Only what was loaded keeps its values.
bool buffers_renew(Run *run);
