#include "runtime/io/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/io/disk.h"

enum { MOST_COMPLAINT = 500 };

static bool is_program_in(const char *folder, int length) {
    char path[PATH_MAX];
    struct stat status;
    return snprintf(path, sizeof path, "%.*s%sffmpeg", length, folder, length ? "/" : "") < PATH_MAX &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

// It looks where posix_spawnp will.
bool ffmpeg_is_available(Error *error) {
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/bin:/usr/bin", *end;; folder = end + 1) {
        end = strchrnul(folder, ':');
        if (is_program_in(folder, (int)(end - folder)))
            return true;
        if (*end == '\0')
            return fail(
                error, STATUS_RUN_FAILED,
                "a video needs the program ffmpeg, which is not on the PATH; install it, or draw to .gif");
    }
}

// ---- Starting ----

// Each of these gives an errno value, or 0.

// In a group of its own it is spared Ctrl-C, and finishes the file when its input ends. The thread that
// starts it may have blocked every signal.
static int set_apart(posix_spawnattr_t *attributes) {
    sigset_t none;
    sigemptyset(&none);
    const int code = posix_spawnattr_setsigmask(attributes, &none);
    return code ? code : posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
}

static int redirect(posix_spawn_file_actions_t *actions, int input, int complaints) {
    int code = posix_spawn_file_actions_adddup2(actions, input, STDIN_FILENO);
    code = code ? code : posix_spawn_file_actions_adddup2(actions, complaints, STDERR_FILENO);
    return code ? code : posix_spawn_file_actions_adddup2(actions, STDERR_FILENO, STDOUT_FILENO);
}

static int spawn(Ffmpeg *ffmpeg, int input, const char *const arguments[]) {
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    int code = posix_spawnattr_init(&attributes);
    if (code)
        return code;
    code = posix_spawn_file_actions_init(&actions);
    if (code == 0) {
        code = set_apart(&attributes);
        code = code ? code : redirect(&actions, input, ffmpeg->complaints);
        code = code ? code
                    : posix_spawnp(&ffmpeg->process, "ffmpeg", &actions, &attributes,
                                   (char *const *)arguments, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    posix_spawnattr_destroy(&attributes);
    return code;
}

static int connect_and_spawn(Ffmpeg *ffmpeg, const char *const arguments[]) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    ffmpeg->input = ends[0];
    ffmpeg->complaints = memfd_create("ffmpeg", MFD_CLOEXEC);
    const int code = ffmpeg->complaints < 0 ? errno : spawn(ffmpeg, ends[1], arguments);
    close(ends[1]);
    if (code)
        close(ends[0]);
    if (code && ffmpeg->complaints >= 0)
        close(ffmpeg->complaints);
    return code;
}

bool ffmpeg_start(Ffmpeg *ffmpeg, const char *const arguments[], Error *error) {
    const int code = connect_and_spawn(ffmpeg, arguments);
    if (code == 0)
        return true;
    *ffmpeg = (Ffmpeg){0};
    Error reason;
    disk_fail(&reason, code);
    return fail(error, STATUS_RUN_FAILED, "ffmpeg could not be started: %s", reason.message);
}

// ---- Running ----

bool ffmpeg_feed(Ffmpeg *ffmpeg, const void *data, size_t size, Error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = send(ffmpeg->input, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return ffmpeg_finish(ffmpeg, error) && fail(error, STATUS_RUN_FAILED, "ffmpeg ended too soon");
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

// Its first line has the cause, and the others only what followed from that.
static bool pass_on_complaint(const Ffmpeg *ffmpeg, int status, Error *error) {
    char words[MOST_COMPLAINT] = "";
    if (pread(ffmpeg->complaints, words, sizeof words - 1, 0) > 0)
        return fail(error, STATUS_RUN_FAILED, "ffmpeg failed: %.*s", (int)strcspn(words, "\r\n"), words);
    if (WIFSIGNALED(status))
        return fail(error, STATUS_RUN_FAILED, "ffmpeg was ended by signal %d", WTERMSIG(status));
    return fail(error, STATUS_RUN_FAILED, "ffmpeg failed with status %d", WEXITSTATUS(status));
}

bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error) {
    // Closing would not do, while a process that was forked meanwhile holds the socket too.
    shutdown(ffmpeg->input, SHUT_WR);
    int status = 0;
    pid_t ended = -1;
    do
        ended = waitpid(ffmpeg->process, &status, 0);
    while (ended < 0 && errno == EINTR);
    // A host that ignores SIGCHLD leaves no status, and then silence is success.
    const bool has_failed = ended < 0 ? lseek(ffmpeg->complaints, 0, SEEK_END) > 0 : status != 0;
    const bool ok = !has_failed || pass_on_complaint(ffmpeg, status, error);
    close(ffmpeg->input);
    close(ffmpeg->complaints);
    *ffmpeg = (Ffmpeg){0};
    return ok;
}
