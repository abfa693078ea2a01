// Data files across a checkpoint: it records how far each had got, and a resumed run cuts each back to there.
#pragma once

#include "runtime/io/files.h"

// Forces every frame so far to the disk.
bool continuation_sync(Files *files, Error *error);

void continuation_write(const Files *files, Archive *archive); // just after that

typedef struct Absentees {
    int64_t count;
    const char *first; // its name
} Absentees;

// A checkpoint may come from anyone, and so must not choose which files are cut.
typedef bool FileConsent(void *context, const char *name);

// Takes up the archive's files, or fails if one is no longer as it was left. Changes none of them. One that
// is not there at all will be started afresh. `grid` has the run's axes.
Absentees continuation_read(Files *files, Archive *archive, const Frame *grid, FileConsent *consents,
                            void *context);

// Drops the frames that were written after the archive was.
bool continuation_rewind(Files *files, Error *error);
