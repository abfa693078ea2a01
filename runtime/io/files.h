// The files that a run writes. A name's ending chooses its format.
#pragma once

#include "runtime/io/format.h"

typedef struct Files Files;

// `folder` is where relative names go, null for the current one; it is made when first needed.
// `pictures` is as for file_format_of. Gives null if memory runs out.
Files *files_create(const char *folder, const FileFormat *const *pictures);

// From now on, no name may lead to the file at this path, which the model reads.
bool files_protect(Files *files, const char *path, Error *error);
bool files_spare_inputs(const Files *files, const char *path, Error *error); // fails if it leads to one

// Whether `name` could be written, without touching a file that is there.
bool files_check(Files *files, const char *name, Error *error);
bool files_check_inputs(const Files *files, const char *name,
                        Error *error); // and whether it would spare those

// The first write to a name starts the file afresh, and later ones add a frame.
bool files_write(Files *files, const char *name, const Frame *frame, Error *error);

// Finishes every file and frees `files`, even on failure.
bool files_close(Files *files, Error *error);
