// Preloaded into a program, this takes over its standard output. Whenever that gets the line "gauge", it
// passes on what the process holds instead: bytes of heap, kilobytes of address space, open files and
// threads.
#include <fcntl.h>
#include <glob.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN(concurrency-mt-unsafe)

static size_t count_of(const char *pattern) {
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

typedef struct Line {
    char text[128]; // empty if the file is not there
} Line;

static Line start_of(const char *path) {
    Line line = {""};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return line;
    if (read(file, line.text, sizeof line.text - 1) < 0)
        line = (Line){""};
    close(file);
    return line;
}

// The caller is one of them.
static int count_busy_threads(void) {
    glob_t found;
    int count = 0;
    if (glob("/proc/self/task/*/stat", 0, NULL, &found) != 0)
        abort();
    for (size_t i = 0; i < found.gl_pathc; i++)
        count += !strstr(start_of(found.gl_pathv[i]).text, ") S ");
    globfree(&found);
    return count;
}

static void report(void) {
    while (count_busy_threads() > 1) // frames that wait to be written are held only for a while
        usleep(200);
    const struct mallinfo2 heap = mallinfo2();
    const long pages = strtol(start_of("/proc/self/statm").text, NULL, 10);
    dprintf(STDOUT_FILENO, "%zu %ld %zu %zu\n", heap.uordblks + heap.hblkhd,
            pages * sysconf(_SC_PAGESIZE) / 1024, count_of("/proc/self/fd/*"), count_of("/proc/self/task/*"));
}

static ssize_t take_line(void *cookie, const char *line, size_t size) {
    (void)cookie;
    static const char cue[] = "gauge\n";
    if (size == strlen(cue) && memcmp(line, cue, size) == 0)
        report();
    return (ssize_t)size;
}

__attribute__((constructor)) static void take_output(void) {
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = take_line});
    if (!stdout || setvbuf(stdout, NULL, _IOLBF, 0) != 0)
        abort();
    unsetenv("LD_PRELOAD");
}

// NOLINTEND(concurrency-mt-unsafe)
