// The end of a process that has run out of memory where no error can be returned.
#pragma once

// Says so, and exits at once: files are left as they are when a process is killed.
_Noreturn void host_exit_for_memory(void);

// FFTW aborts when an allocation fails, and GSL, HDF5 and others use some without a check. After this call, a
// crash for which memory is to blame gives a message and an exit status in place of a
// signal.
void host_catch_exhaustion(void);
