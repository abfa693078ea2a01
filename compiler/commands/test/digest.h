// Boils what a run printed and saved down to a few lines of text, for a golden file.
#pragma once

#include "compiler/commands/paths.h"

// Adds lines that would change if the values were changed, or only moved about.
void digest_values(Arena *arena, const char *title, const double *values, size_t count, Strings *digest);

// The name's ending tells the format. False if the contents are not of that format.
bool digest_file(Arena *arena, const char *name, FileData contents, Strings *digest);

// Everything: what was printed, then each file in `folder`. A file that cannot be read is a fault.
Strings digest_run(Arena *arena, const char *printed, const char *folder, Strings *faults);
