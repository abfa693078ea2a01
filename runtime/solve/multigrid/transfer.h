// Residuals down to the next level, and corrections up from it. Each way takes two stages.
#pragma once

#include "runtime/solve/multigrid/level.h"

// Down: the residuals of the dropped slices, and then the next level's source from each kept slice.
void transfer_hold_residual(const Level *level, int64_t k);
void transfer_restrict(const Level *level, const Hand *hand, int64_t k);

// Up: the correction of the kept slices, and then that of the dropped ones.
void transfer_correct_kept(const Level *level, const Hand *hand, int64_t k);
void transfer_correct_dropped(const Level *level, int64_t k);
