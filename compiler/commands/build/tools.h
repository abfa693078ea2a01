// The system's programs that turn object files into something to run or to link.
#pragma once

#include "compiler/commands/text.h"
#include "runtime/base/error.h"

typedef enum Tool { TOOL_LINKER, TOOL_ARCHIVER } Tool;

// What it prints goes to the user.
bool tool_run(Arena *arena, Tool tool, Strings arguments, Error *error);
