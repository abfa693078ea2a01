// What a panel of the page shows of a frame: as many of its points as there are pixels, and one in full.
#pragma once

#include "compiler/commands/view/json.h"
#include "runtime/run/run.h"

// In `levels`, 0 is the low end of the range and this the high one.
enum { GLANCE_TOP = 65534, GLANCE_MISSING = 65535 };

// Each member of `wish` may be left out:
//   part            which of the frame's items; without it, the norm of all
//   axis, slice     of three axes, the one that is cut, and the coordinate there
//   width, height   the most points to give along each axis that is shown; without them there is no picture
//   held            the `held` of the last answer, to keep the range steady; without it, it fits the data
//   ignores_range   that the model draws with
//   arrows          how many to give across and up, with the norm of a vector in space
//   probe           the coordinates, along the axes that are shown, of a point whose value is wanted
// For a frame on a set, see portrait.h.
// The answer's `kind` says how it is drawn. Its points are added to `levels`, as 16-bit numbers.
json_t *glance_at(const Run *run, const Frame *frame, const json_t *wish, Bytes *levels);
