#include "tests/fuzz/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int take_choice(Specimen *specimen, int count) {
    if (specimen->size == 0)
        return 0;
    specimen->size--;
    return *specimen->bytes++ % count;
}

void fuzz_fail(const char *promise, const char *file, int line) {
    printf("%s:%d: this does not hold: %s\n", file, line, promise);
    fflush(stdout);
    abort();
}

void put_file(const char *path, const void *bytes, size_t size) {
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size && close(file) == 0);
}

// ---- Tallies ----

enum { MOST_KINDS = 32 };

static struct Tally {
    const char *kind;
    long refused, accepted;
} tallies[MOST_KINDS + 1];

void tally(const char *kind, bool was_accepted) {
    struct Tally *own = tallies;
    while (own->kind && strcmp(own->kind, kind) != 0)
        own++;
    REQUIRE(own < tallies + MOST_KINDS);
    own->kind = kind;
    ++*(was_accepted ? &own->accepted : &own->refused);
}

static void print_tallies(void) {
    for (const struct Tally *each = tallies; each->kind; each++)
        printf("%-32s %10ld accepted %10ld refused\n", each->kind, each->accepted, each->refused);
}

// ---- What libFuzzer and the sanitizers call ----

// A large allocation fails at once, rather than being filled.
const char *__asan_default_options(void) {
    return "allocator_may_return_null=1:max_allocation_size_mb=64:quarantine_size_mb=32:malloc_context_size="
           "8";
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    setenv("COURANT_CACHE", "cache", 1);
    atexit(print_tallies);
    fuzz_prepare();
    return 0;
}

// Texts that are refused would soon crowd the corpus, and hardly any change puts a long one right.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    enum { LONGEST_REFUSED = 120, KEEP = 0, DROP = -1 };
    return fuzz_try((Specimen){bytes, size}) || size <= LONGEST_REFUSED ? KEEP : DROP;
}
