// The program ffmpeg, as a child process. No shell is involved, so its arguments stay as they are.
#pragma once

#include <stddef.h>
#include <sys/types.h>

#include "runtime/base/error.h"

// All zeros is one that is not running.
typedef struct Ffmpeg {
    pid_t process;
    int input;      // a socket, which unlike a pipe can be written to with no risk of SIGPIPE
    int complaints; // a file in memory, which unlike a pipe cannot fill up
} Ffmpeg;

bool ffmpeg_is_available(Error *error);

// The arguments start with the program's name, and end with a null.
bool ffmpeg_start(Ffmpeg *ffmpeg, const char *const arguments[], Error *error);

// Hands it some standard input. After a failure it is no longer running.
bool ffmpeg_feed(Ffmpeg *ffmpeg, const void *data, size_t size, Error *error);

// Ends its input and waits for it. The error has its own words.
bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error);
