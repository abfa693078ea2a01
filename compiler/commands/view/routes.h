// What the server answers. Beside the page's files, each of these takes JSON by POST:
//   state     what the page knows, as board_report takes it; gives the rest
//   look      `panels`: for each, the index of a `look` and a wish as glance_at takes it. Gives the
//             length of some JSON in 32 bits, that JSON, and the levels; or 503 if the run is busy
//   control   an `action`: pause, play, step, restart, speed with a `speed`, or set with a `name` and a
//   `value`
#pragma once

#include "compiler/commands/view/server.h"
#include "compiler/commands/view/studio.h"

Answer routes_answer(void *studio, const Question *question);
