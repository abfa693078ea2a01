// Gives a user's file new text, and keeps all else about it.
#pragma once

#include "compiler/base/source.h"
#include "compiler/commands/paths.h"
#include "runtime/base/error.h"

// UTF-8 text as the bytes of a file.
FileData encode_text(Arena *arena, const char *text, Encoding encoding);

// A reader, or a crash, finds the old contents or the new. An error gives the reason alone.
bool rewrite_file(Arena *arena, const char *path, FileData contents, Error *error);
