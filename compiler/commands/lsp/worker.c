#include "compiler/commands/lsp/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_OUT_OF_MEMORY = 3 };

// So that a slip of the keys cannot fill the machine. AddressSanitizer has reserved far more already.
static void limit_memory(void) {
#ifndef __SANITIZE_ADDRESS__
    const rlim_t most = (rlim_t)4 << 30U;
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur > most)
        setrlimit(RLIMIT_DATA, &(struct rlimit){most, limit.rlim_max});
#endif
}

static _Noreturn void run_child(int pipe, Work *work, void *context, unsigned seconds) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit_memory();
    signal(SIGALRM, SIG_DFL);
    alarm(seconds);
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory) != 0)
        _exit(EXIT_OUT_OF_MEMORY);
    const char *json = json_dumps(work(&(Arena){.out_of_memory = &out_of_memory}, context), JSON_COMPACT);
    alarm(0);
    _exit(json && write_whole(pipe, json, strlen(json)) ? 0 : EXIT_OUT_OF_MEMORY);
}

bool worker_start(Worker *worker, const Channel *channel, Work *work, void *context, unsigned seconds) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    const pid_t process = fork();
    if (process == 0) {
        close(channel->input);
        close(channel->output);
        close(ends[0]);
        run_child(ends[1], work, context, seconds);
    }
    close(ends[1]);
    if (process < 0)
        close(ends[0]);
    else
        *worker = (Worker){.process = process, .pipe = ends[0]};
    return process > 0;
}

static int reap(Worker *worker) {
    int status = 0;
    close(worker->pipe);
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    worker->process = 0;
    return status;
}

static const char *describe_failure(int status) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return "checking this model takes too long to do while you type; run 'courant check' on it";
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return "checking this model was stopped by the system, which may be short of memory";
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY)
        return "out of memory while checking this model";
    return "internal error while checking this model. This is a fault in Courant; please report it";
}

const char *worker_finish(Worker *worker, Channel *channel) {
    const int status = reap(worker);
    const bool has_succeeded = status == 0 && worker->message.length > 0;
    if (has_succeeded)
        channel_send_text(channel, worker->message.bytes, worker->message.length);
    inbox_free(&worker->message);
    return has_succeeded ? NULL : describe_failure(status);
}

void worker_stop(Worker *worker) {
    if (!worker->process)
        return;
    kill(worker->process, SIGKILL);
    reap(worker);
    inbox_free(&worker->message);
}
