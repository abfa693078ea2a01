// What `courant test` and the cache read back. A specimen is a byte that says which kind it is, and a file.
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/commands/cache/cache.h"
#include "compiler/commands/test/digest.h"
#include "compiler/commands/test/expectations.h"
#include "compiler/commands/test/golden.h"
#include "runtime/base/shelf.h"
#include "tests/fuzz/support.h"

// ---- Tests ----

static bool try_digest(Arena *arena, const char *name, FileData file) {
    return digest_file(arena, name, file, &(Strings){0});
}

// The file is two texts, with a NUL between them.
static bool try_golden(Arena *arena, const char *name, FileData file) {
    (void)name;
    const size_t length = strlen(file.data);
    const Strings golden = text_split(arena, file.data, '\n'),
                  actual = text_split(arena, file.data + length + (length < file.size), '\n');
    REQUIRE(!golden_difference(arena, golden, golden, 0));
    return !golden_difference(arena, golden, actual, GOLDEN_TOLERANCE);
}

static bool try_expectations(Arena *arena, const char *name, FileData file) {
    (void)name;
    Strings faults = {0};
    const Expectations expected = expectations_read(arena, file.data, &faults);
    const Outcome outcome = {.ending = ENDING_EXITED, .said = "error: a\n", .printed = "1\n"};
    expectations_check(arena, &expected, &outcome, &faults);
    return faults.count == 0;
}

// ---- The cache, with these two in place of the compiler ----

static bool has_compiled;

Status compile(Arena *arena, const Request *request, Compilation *compilation) {
    (void)request;
    has_compiled = true;
    *compilation = (Compilation){.diagnostics.arena = arena, .object = {"", 0}};
    return STATUS_DONE;
}

const char *describe_target(Arena *arena) {
    (void)arena;
    return "";
}

static const Cache cache = {.folder = "cache", .compiler = ""};

static struct {
    glob_t path;
    uint64_t label;
    Blob key; // its first field, with the size of that
} entry;

static bool is_recalled(Arena *arena) {
    const Request request = {.source = source_from_text(arena, "model.pde", "")};
    ObjectFile object = {0};
    has_compiled = false;
    REQUIRE(cache_compile(&cache, arena, &request, &object) == STATUS_DONE);
    arena_copy(arena, object.bytes, object.size);
    return !has_compiled;
}

// With the right checksum and key.
static bool try_entry(Arena *arena, const char *name, FileData file) {
    (void)name;
    char *bytes = arena_alloc(arena, entry.key.size + file.size);
    memcpy(mempcpy(bytes, entry.key.bytes, entry.key.size), file.data, file.size);
    shelf_put(cache.folder, entry.label, (Blob){bytes, entry.key.size + file.size});
    return is_recalled(arena);
}

static bool try_entry_file(Arena *arena, const char *name, FileData file) {
    (void)name;
    put_file(entry.path.gl_pathv[0], file.data, file.size);
    return is_recalled(arena);
}

// ---- The target ----

void fuzz_prepare(void) {
    Arena arena = {0};
    REQUIRE(!is_recalled(&arena) && is_recalled(&arena) && glob("cache/*", 0, NULL, &entry.path) == 0);
    arena_free(&arena);
    entry.label = strtoull(basename(entry.path.gl_pathv[0]), NULL, 16);
    entry.key = shelf_get(cache.folder, entry.label);
    REQUIRE(entry.key.bytes);
    memcpy(&entry.key.size, entry.key.bytes, sizeof entry.key.size);
    entry.key.size += sizeof entry.key.size;
    put_file("import.pde", "text", strlen("text"));
}

bool fuzz_try(Specimen specimen) {
    static const struct Use {
        const char *name;
        bool (*is_accepted)(Arena *arena, const char *name, FileData file);
    } uses[] = {
        {"saved.nc", try_digest},      {"saved.csv", try_digest},
        {"saved.npy", try_digest},     {"saved.obj", try_digest},
        {"saved.png", try_digest},     {"saved.gif", try_digest},
        {"golden output", try_golden}, {"expectations", try_expectations},
        {"cache entry", try_entry},    {"cache entry, wrong checksum", try_entry_file},
    };
    const struct Use use = TAKE_ONE_OF(&specimen, uses);
    Arena arena = {0};
    const FileData file = {arena_text(&arena, (const char *)specimen.bytes, specimen.size), specimen.size};
    tally(use.name, use.is_accepted(&arena, use.name, file));
    arena_free(&arena);
    return true;
}
