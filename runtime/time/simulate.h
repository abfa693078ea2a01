// A run from its first values to its end: the way into the runtime.
#pragma once

#include "runtime/run/listener.h"
#include "runtime/run/plan.h"

// The listener has been told of any failure by the time that either returns.
Status simulate(const CourantModel *model, const Listener *listener, const Plan *plan);
Status rehearse(const CourantModel *model, const Listener *listener, const Plan *plan); // computes nothing
