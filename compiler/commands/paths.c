#include "compiler/commands/paths.h"

#include <errno.h>
#include <fts.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

FileData path_read(Arena *arena, const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return (FileData){0};
    const size_t size = (size_t)facts.st_size;
    char *data = arena_alloc(arena, size + 1);
    FILE *file = fopen(path, "rb");
    if (!file && errno == ENOMEM)
        arena_run_out(arena);
    if (!file)
        return (FileData){0};
    const bool is_whole = fread(data, 1, size, file) == size;
    fclose(file);
    return is_whole ? (FileData){data, size} : (FileData){0};
}

bool path_write_lines(const char *path, Strings lines) {
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    EACH (line, lines)
        fprintf(file, "%s\n", *line);
    const bool was_written = !ferror(file);
    return fclose(file) == 0 && was_written;
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

// Gives 0 or an errno.
static int gather_files(Arena *arena, FTS *walk, Strings *files) {
    for (const FTSENT *entry = NULL; (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F)
            PUSH(arena, *files, arena_text(arena, entry->fts_path, entry->fts_pathlen));
        else if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            return entry->fts_errno;
    return errno; // which is 0 at the end of a whole walk
}

bool path_find_files(Arena *arena, const char *path, Strings *files) {
    char *const roots[] = {arena_text(arena, path, strlen(path)), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL, compare_names);
    const int failure = walk ? gather_files(arena, walk, files) : errno;
    if (walk)
        fts_close(walk);
    if (failure == ENOMEM)
        arena_run_out(arena);
    errno = failure;
    return !failure;
}

const char *path_make_scratch(Arena *arena) {
    const char *parent = getenv("TMPDIR");
    return mkdtemp(arena_format(arena, "%s/courant-test-XXXXXX", parent && *parent ? parent : "/tmp"));
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void path_remove_folder(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
