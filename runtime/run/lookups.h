// A run's tables. Implements courant_lookup and its kin.
#pragma once

#include "runtime/io/input/raster.h"
#include "runtime/run/run.h"

bool lookups_begin(Run *run); // drops any that there were
bool lookups_add(Run *run, int32_t table, const Raster *rows);
void lookups_free(Run *run);
