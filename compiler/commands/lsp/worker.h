// A child process that works out one message. It sees the documents as they were when it began, it can be
// ended at any moment, and neither its crash nor its memory is the server's.
#pragma once

#include <sys/types.h>

#include "compiler/base/arena.h"
#include "compiler/commands/lsp/channel.h"

typedef struct Worker {
    pid_t process; // 0 if it is idle
    int pipe;
    Inbox message;
} Worker;

typedef json_t *Work(Arena *arena, void *context);

// The child does not keep the channel open. False if no process can be started.
bool worker_start(Worker *worker, const Channel *channel, Work *work, void *context, unsigned seconds);

// Once its pipe has ended: sends its message and gives null, or else says what went wrong.
const char *worker_finish(Worker *worker, Channel *channel);

void worker_stop(Worker *worker);
