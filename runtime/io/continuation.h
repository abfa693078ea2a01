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

// Takes up the archive's files, or fails if one is no longer as it was left. Changes none of them. One that
// is not there at all will be started afresh. `grid` has the run's axes.
Absentees continuation_read(Files *files, Archive *archive, const Frame *grid);

// Drops the frames that were written after the archive was.
bool continuation_rewind(Files *files, Error *error);
