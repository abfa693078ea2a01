#include "compiler/commands/view/sources.h"

#include <string.h>
#include <sys/stat.h>

#include "compiler/syntax/parse.h"

enum { MOST_FILES = 256 }; // paths can grow without end where imports go round in a circle

bool sources_can_reread(const char *path) {
    struct stat facts;
    return strcmp(path, "-") != 0 && strncmp(path, "/dev/", strlen("/dev/")) != 0 &&
           stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static json_t *stamp_of(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return json_null();
    return json_pack("[I, I, I, I]", (json_int_t)facts.st_ino, (json_int_t)facts.st_size,
                     (json_int_t)facts.st_ctim.tv_sec, (json_int_t)facts.st_ctim.tv_nsec);
}

static void survey_text(Sources *sources, Arena *arena, const Source *source);

// The stamp comes first, so that a save in the meantime shows as a change.
static const Source *survey_file(Sources *sources, Arena *arena, const char *path, const char **reason) {
    json_object_set_new_nocheck(sources->stamps, path, stamp_of(path));
    const Source *source = source_read(arena, path, reason);
    if (source)
        survey_text(sources, arena, source);
    return source;
}

static void survey_import(Sources *sources, Arena *arena, const Source *importer, const Expr *name) {
    if (name->parts.count != 1 || name->parts.items[0].value)
        return;
    const char *leaf = name->parts.items[0].text, *slash = strrchr(importer->path, '/');
    const int folder = slash && leaf[0] != '/' ? (int)(slash + 1 - importer->path) : 0;
    const char *path = arena_format(arena, "%.*s%s", folder, importer->path, leaf);
    if (json_object_get(sources->stamps, path) || json_object_size(sources->stamps) >= MOST_FILES)
        return;
    if (sources_can_reread(path))
        survey_file(sources, arena, path, &(const char *){NULL});
    else
        json_object_set_new_nocheck(sources->stamps, path, stamp_of(path)); // it may yet come
}

// A file's own params hide those that it imports.
static void survey_text(Sources *sources, Arena *arena, const Source *source) {
    const SyntaxTree *tree = parse_file(source, &(Diagnostics){.arena = arena});
    EACH (stmt, tree->statements)
        if ((*stmt)->kind == STMT_IMPORT && (*stmt)->value)
            survey_import(sources, arena, source, (*stmt)->value);
    EACH (stmt, tree->statements)
        if ((*stmt)->kind == STMT_PARAM)
            json_object_set_new(sources->params, (*stmt)->name.text,
                                json_of_text(span_text(arena, (*stmt)->value->span)));
}

const Source *sources_survey(Sources *sources, Arena *arena, const char *path, const Source *source,
                             const char **reason) {
    sources_free(sources);
    *sources = (Sources){json_object(), json_object()};
    if (!source)
        return survey_file(sources, arena, path, reason);
    survey_text(sources, arena, source);
    return source;
}

json_t *sources_stamps_now(const Sources *sources) {
    json_t *stamps = json_object(), *old = NULL;
    const char *path = NULL;
    json_object_foreach(sources->stamps, path, old) {
        json_object_set_new_nocheck(stamps, path, stamp_of(path));
    }
    return stamps;
}

void sources_free(Sources *sources) {
    json_decref(sources->stamps);
    json_decref(sources->params);
    *sources = (Sources){0};
}
