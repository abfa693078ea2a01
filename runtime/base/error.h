// Why something failed. The runtime returns errors and never exits.
#pragma once

#include <stdbool.h>

// Also the exit statuses of the command.
typedef enum Status {
    STATUS_DONE = 0,
    STATUS_EXPECT_FAILED = 1,
    STATUS_BAD_INPUT = 2, // the model or the call is wrong
    STATUS_RUN_FAILED = 3,
    STATUS_INTERRUPTED = 130,
} Status;

typedef struct Error {
    Status status;
    char message[1024];
    bool lacks_memory; // the first cause was that, whatever `fail` has made of the message since
} Error;

// Returns false, so that a function can end with `return fail(...)`.
__attribute__((format(printf, 3, 4))) bool fail(Error *error, Status status, const char *format, ...);
bool fail_for_memory(Error *error);
