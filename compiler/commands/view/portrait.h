// What a panel of the page shows of a frame on a set: the picture that `draw` would make of it.
#pragma once

#include "compiler/commands/view/json.h"
#include "runtime/run/run.h"

// Without a `width` in `wish` there is no picture. Its `azimuth` and `elevation`, if any, place the eye.
// The pixels are added to `levels` row by row from the top, as red, green, blue and opacity.
json_t *portray(const Run *run, const Frame *frame, const json_t *wish, Bytes *levels);
