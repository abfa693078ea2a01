// Preloaded into a program, this lists its allocations or makes them fail. An allocation is known by its
// caller and by how many that caller has made, which stays the same from run to run whatever other threads
// do.
//
//   STARVE_LOG       the file that gets a line for each new stack, or only for the allocation that fails:
//                    the caller, the count, and the frames as OBJECT+OFFSET
//   STARVE_CALLER    with STARVE_COUNT, the allocation to fail
//   STARVE_FOR_GOOD  if set, all later ones fail too
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

// NOLINTBEGIN(concurrency-mt-unsafe,readability-inconsistent-declaration-parameter-name)

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

// Unwinding is slow, so of a caller that allocates very often only some calls are looked at.
enum { CALLERS = 65521, STACKS = 1048573, DEPTH = 16, ALL_LOOKED_AT = 1000 };

static const char *log_path;
static unsigned long doomed_caller, doomed_count;
static bool is_for_good;
static atomic_bool is_exhausted, is_listed[STACKS];
static atomic_ulong counts[CALLERS];

static unsigned long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtoul(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void read_orders(void) {
    doomed_caller = number_in("STARVE_CALLER");
    doomed_count = number_in("STARVE_COUNT");
    is_for_good = getenv("STARVE_FOR_GOOD");
    log_path = getenv("STARVE_LOG");
    unsetenv("LD_PRELOAD"); // the linker and ffmpeg are not on trial
}

typedef struct Frame {
    const char *object; // empty for the program itself
    uintptr_t offset;
} Frame;

static Frame frame_at(void *address) {
    struct dl_find_object found;
    if (_dl_find_object(address, &found) != 0)
        return (Frame){"unknown", 0};
    return (Frame){basename(found.dlfo_link_map->l_name), (uintptr_t)address - found.dlfo_link_map->l_addr};
}

typedef struct Stack {
    void *caller;
    Frame frames[DEPTH];
    int depth;
    uintptr_t hash;
} Stack;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data) {
    Stack *stack = data;
    void *address = (void *)_Unwind_GetIP(context); // NOLINT(performance-no-int-to-ptr)
    if (address && (stack->depth > 0 || address == stack->caller)) {
        stack->frames[stack->depth] = frame_at(address);
        stack->hash = (stack->hash * 1000003) + stack->frames[stack->depth++].offset;
    }
    return stack->depth < DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void log_stack(void *address, unsigned long caller, unsigned long count) {
    Stack stack = {.caller = address};
    _Unwind_Backtrace(add_frame, &stack);
    if (atomic_exchange(&is_listed[stack.hash % STACKS], true))
        return;
    const int kept_errno = errno;
    char line[DEPTH * 80];
    int length = snprintf(line, sizeof line, "%lu %lu", caller, count);
    for (int i = 0; i < stack.depth; i++)
        length += snprintf(line + length, sizeof line - (size_t)length, " %.50s+%lx", stack.frames[i].object,
                           stack.frames[i].offset);
    line[length++] = '\n';
    const int file = open(log_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (write(file, line, (size_t)length) != length)
        abort();
    close(file);
    errno = kept_errno;
}

static bool is_refused(void *address) {
    if (!log_path)
        return false;
    const unsigned long caller = frame_at(address).offset % CALLERS, count = ++counts[caller];
    const bool is_doomed = caller == doomed_caller && count == doomed_count;
    if (is_doomed || (!doomed_count && (count < ALL_LOOKED_AT || count % ALL_LOOKED_AT == 0)))
        log_stack(address, caller, count);
    if (is_doomed && is_for_good)
        is_exhausted = true;
    if (!is_doomed && !is_exhausted)
        return false;
    errno = ENOMEM;
    return true;
}

#define IS_REFUSED is_refused(__builtin_return_address(0))
#define REAL(function) (((__typeof__(function) *)dlsym(RTLD_NEXT, #function)))

// The C library's own strdup, asprintf, fopen and the like come through these.
void *malloc(size_t size) {
    return IS_REFUSED ? NULL : real_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return IS_REFUSED ? NULL : real_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
    return size > 0 && IS_REFUSED ? NULL : real_realloc(memory, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return IS_REFUSED ? NULL : real_memalign(alignment, size);
}

void *memalign(size_t alignment, size_t size) {
    return IS_REFUSED ? NULL : real_memalign(alignment, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    void *granted = IS_REFUSED ? NULL : real_memalign(alignment, size);
    if (granted)
        *memory = granted;
    return granted ? 0 : ENOMEM;
}

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    return IS_REFUSED ? MAP_FAILED : REAL(mmap)(address, size, protection, flags, file, offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*work)(void *), void *data) {
    return IS_REFUSED ? EAGAIN : REAL(pthread_create)(thread, attributes, work, data);
}

pid_t fork(void) {
    return IS_REFUSED ? -1 : REAL(fork)();
}

// NOLINTEND(concurrency-mt-unsafe,readability-inconsistent-declaration-parameter-name)
