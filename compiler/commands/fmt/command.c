// `courant fmt`: lays out models in place, or with --check lists those that it would change.
#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "compiler/commands/commands.h"
#include "compiler/commands/compile.h"
#include "compiler/commands/fmt/rewrite.h"
#include "compiler/format/format.h"
#include "compiler/syntax/parse.h"

typedef struct Job {
    const char *path;
    bool only_checks;
    bool was_found; // in a folder, and not named by the user
} Job;

static Status worse(Status a, Status b) {
    return a > b ? a : b;
}

static Status complain(Status status, const char *verb, const char *path, const char *reason) {
    fprintf(stderr, "courant: error: cannot %s '%s': %s\n", verb, path, reason);
    return status;
}

static Status print_bytes(FileData contents) {
    if (fwrite(contents.data, 1, contents.size, stdout) == contents.size && fflush(stdout) == 0)
        return STATUS_DONE;
    return complain(STATUS_RUN_FAILED, "write", "standard output", strerror(errno));
}

static Status pass_over_sketch(const Job *job, const Source *source) {
    fprintf(stderr, "courant: %s: '%s' seems to be a Processing sketch, and is left as it is\n",
            job->was_found ? "note" : "error", source->path);
    return job->was_found ? STATUS_DONE : STATUS_BAD_INPUT;
}

static Status deliver(Arena *arena, const Job *job, const Source *source, const char *text) {
    const bool differs = strcmp(text, source->text) != 0;
    if (job->only_checks) {
        const char *line = differs ? arena_format(arena, "%s\n", source->path) : "";
        return worse(print_bytes((FileData){line, strlen(line)}),
                     differs ? STATUS_EXPECT_FAILED : STATUS_DONE);
    }
    const FileData contents = encode_text(arena, text, source->encoding);
    if (strcmp(job->path, "-") == 0)
        return print_bytes(contents);
    Error error = {0};
    if (differs && !rewrite_file(arena, job->path, contents, &error))
        return complain(error.status, "rewrite", job->path, error.message);
    return STATUS_DONE;
}

typedef struct Formatting {
    const Source *source;
    Diagnostics diagnostics;
    bool is_sketch;
    const char *text; // null on failure
} Formatting;

static void format_unless_sketch(void *context) {
    Formatting *f = context;
    Arena *arena = f->diagnostics.arena;
    const ArenaMark mark = arena_mark(arena);
    f->is_sketch = parse_file(f->source, &(Diagnostics){.arena = arena})->is_sketch;
    arena_rewind(arena, mark);
    if (!f->is_sketch)
        f->text = format_source(arena, f->source, &f->diagnostics);
}

static Status format_file(Arena *arena, void *context) {
    const Job *job = context;
    Formatting f = {.source = read_model(arena, job->path), .diagnostics.arena = arena};
    if (!f.source)
        return STATUS_BAD_INPUT;
    f.diagnostics.focus.source = f.source;
    within_budget(&f.diagnostics, format_unless_sketch, &f);
    if (f.is_sketch)
        return pass_over_sketch(job, f.source);
    diagnostics_print(&f.diagnostics, stderr);
    return f.text ? deliver(arena, job, f.source, f.text) : STATUS_BAD_INPUT;
}

static bool is_of_type(const char *path, mode_t type) {
    struct stat facts;
    return stat(path, &facts) == 0 && (facts.st_mode & S_IFMT) == type;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static Status cannot_walk(const char *path, int code) {
    return complain(code == ENOMEM ? STATUS_RUN_FAILED : STATUS_BAD_INPUT, "read", path, strerror(code));
}

// Hidden folders and those behind links are most likely someone else's, so they are not entered.
static Status format_folder(char *path, bool only_checks) {
    FTS *walk = fts_open((char *const[]){path, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    if (!walk)
        return cannot_walk(path, errno);
    Status status = STATUS_DONE;
    int count = 0;
    for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk)) {
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR)
            status = worse(status, cannot_walk(entry->fts_path, entry->fts_errno));
        else if (text_ends_with(entry->fts_name, ".pde") && is_of_type(entry->fts_path, S_IFREG)) {
            status = worse(status, with_arena(format_file, &(Job){entry->fts_path, only_checks, true}));
            count++;
        }
    }
    if (errno) // which is 0 at the end of a whole walk
        status = worse(status, cannot_walk(path, errno));
    fts_close(walk);
    if (count == 0 && !status)
        fprintf(stderr, "courant: note: there is no .pde file in '%s'\n", path);
    return status;
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1];
}

int command_fmt(int argc, char **argv) {
    bool only_checks = false, has_path = false;
    for (int i = 1; i < argc; i++) {
        if (is_option(argv[i]) && strcmp(argv[i], "--check") != 0)
            return usage_error("unknown option '%s'; 'courant fmt' takes only --check", argv[i]);
        only_checks |= is_option(argv[i]);
        has_path |= !is_option(argv[i]);
    }
    if (!has_path)
        return usage_error("which models? Give .pde files or folders, or - for standard input");
    Status status = STATUS_DONE;
    for (int i = 1; i < argc; i++) {
        if (is_option(argv[i]))
            continue;
        const bool is_folder = strcmp(argv[i], "-") != 0 && is_of_type(argv[i], S_IFDIR);
        status = worse(status, is_folder ? format_folder(argv[i], only_checks)
                                         : with_arena(format_file, &(Job){argv[i], only_checks, false}));
    }
    return (int)status;
}
