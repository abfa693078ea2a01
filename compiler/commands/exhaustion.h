// Running out of memory in the libraries that only the command uses.
#pragma once

// Has LLVM and Jansson end the process with a message. LLVM cannot be left halfway, and Jansson would hand on
// a value with parts missing.
void exit_on_exhaustion(void);

// Gives what was allocated, or ends the process in the same way if that is null.
__attribute__((returns_nonnull)) void *or_exit(void *allocated);
