// The compiler's stages one at a time, and a listener that keeps quiet.
#pragma once

#include "compiler/codegen/llvm/object.h"
#include "runtime/run/listener.h"

// Gives null if the model is refused, with the first error in `*refusal`.
Program *lower_text(Arena *arena, const char *text, const char **refusal);

// Each gives null, or what went wrong. Unload the model in either case.
const char *optimize_program(Program *program);
const char *load_program(Program *program, int vector_bytes, LoadedModel *loaded);

Listener listener_for(void *self, bool (*print)(void *self, const char *line, Error *error));
