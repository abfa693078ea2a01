// What the page needs to know of a model: its params, what a change to each takes, and what can be shown.
#pragma once

#include "compiler/commands/view/json.h"
#include "compiler/model/model.h"

// Of a model that has been lowered. A param's `role` is one of these:
//   "live"    a new value holds from now on
//   "both"    the same, but it also set first values, which only a restart renews
//   "first"   it does nothing to the states but set their first values, and so needs a restart
//   "grid"    it shapes the grid, and so needs a restart
//   "code"    it is compiled in, and so needs a restart
json_t *outline_for_page(const Model *model);
