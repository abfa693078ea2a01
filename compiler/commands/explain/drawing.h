// A stencil, drawn with its weights.
#pragma once

#include "compiler/commands/explain/weights.h"

// Of one equation, whose left side is `title`. `names` has what each unknown is called.
void draw_stencil(Arena *arena, const Grid *grid, Samples samples, int equation, const char *title,
                  const char *const *names);
