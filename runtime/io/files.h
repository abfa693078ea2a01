// The files that a run writes. A name's ending chooses its format.
#pragma once

#include "runtime/io/format.h"

typedef struct Files Files;

// `folder` is where relative names go, null for the current one; it is made when first needed.
// `pictures` is as for file_format_of. Gives null if memory runs out.
Files *files_create(const char *folder, const FileFormat *const *pictures);

// Whether `name` could be written, without touching a file that is there.
bool files_check(Files *files, const char *name, Error *error);

// The first write to a name starts the file afresh, and later ones add a frame.
bool files_write(Files *files, const char *name, const Frame *frame, Error *error);

// Finishes every file and frees `files`, even on failure.
bool files_close(Files *files, Error *error);
