// Processing's sketches end in .pde too.
#pragma once

#include "compiler/base/source.h"

bool is_processing_sketch(Arena *arena, const Source *source);
