// A thread that writes copies of frames, in the order in which they came, while the run computes.
// Its caller may use the files itself only while the spool is idle.
#pragma once

#include <stdatomic.h>

#include "runtime/io/files.h"

typedef struct Spool Spool;

// Gives null if there is no memory or thread for it. The thread sets `*has_failed` when a write fails, and
// writes no more.
Spool *spool_open(Files *files, atomic_bool *has_failed);

// Waits for room, and copies the frame. Gives false, having done nothing, if there is no memory for the copy.
bool spool_add(Spool *spool, const char *name, const Frame *frame, const CourantSite *site);

bool spool_is_idle(Spool *spool);
void spool_wait(Spool *spool); // until it is idle

// Writes what is left, and frees the spool. Only if a write has failed, says why and whose it was.
void spool_close(Spool *spool, Error *error, CourantSite *site);
