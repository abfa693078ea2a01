#include "runtime/host/exhaustion.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/cluster/launcher.h"

// A handler can reach nothing but globals.
static struct sigaction before_abort, before_fault;

static _Noreturn void exit_saying(const char *message) {
    const ssize_t written = write(launcher_error_stream(), message, strlen(message));
    (void)written;
    _exit(STATUS_RUN_FAILED);
}

void host_exit_for_memory(void) {
    exit_saying("courant: error: out of memory\n");
}

// A library may have overwritten errno by the time that it crashes, and a stack that cannot grow never sets
// it.
static bool is_memory_exhausted(void) {
    enum { TRIAL_BYTES = 4 << 20 };
    if (errno == ENOMEM)
        return true;
    void *trial = mmap(NULL, TRIAL_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial == MAP_FAILED || munmap(trial, TRIAL_BYTES) != 0;
}

// Any other crash takes its course: a fault comes again on return, and what was sent is sent again.
static void examine_crash(int number, siginfo_t *cause, void *context) {
    (void)context;
    if (is_memory_exhausted())
        exit_saying("courant: error: out of memory, and unable to end in good order\n");
    sigaction(number, number == SIGABRT ? &before_abort : &before_fault, NULL);
    if (cause->si_code <= 0)
        raise(number);
}

static void provide_spare_stack(void) {
    static char spare[64 << 10];
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
}

void host_catch_exhaustion(void) {
    provide_spare_stack();
    struct sigaction action = {.sa_sigaction = examine_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    sigaction(SIGABRT, &action, &before_abort);
    sigaction(SIGSEGV, &action, &before_fault);
}
