#include "compiler/commands/lsp/library_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/commands/lsp/channel.h"
#include "compiler/commands/lsp/uri.h"
#include "compiler/commands/paths.h"
#include "runtime/base/hash.h"
#include "runtime/base/shelf.h"

static bool holds_text(Arena *arena, const char *path, const Source *module) {
    const FileData file = path_read(arena, path);
    return file.data && file.size == module->length && memcmp(file.data, module->text, file.size) == 0;
}

static const char *installed_path(Arena *arena, const Source *module) {
    const char *program = path_without_links(arena, "/proc/self/exe");
    const int folder_length = (int)(basename(program) - program);
    return path_without_links(
        arena, arena_format(arena, "%.*s../share/doc/courant/%s", folder_length, program, module->path));
}

static void make_folders_above(Arena *arena, const char *path) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(arena_text(arena, path, (size_t)(slash - path)), S_IRWXU);
}

// Under another name at first, since other servers may be reading it.
static bool write_copy(Arena *arena, const char *path, const Source *module) {
    make_folders_above(arena, path);
    char *draft = arena_format(arena, "%s.XXXXXX", path);
    const int file = mkstemp(draft);
    if (file < 0)
        return false;
    const bool is_written = write_whole(file, module->text, module->length) && fchmod(file, S_IRUSR) == 0;
    if (close(file) == 0 && is_written && rename(draft, path) == 0)
        return true;
    unlink(draft);
    return false;
}

const char *library_file(Arena *arena, const Source *module) {
    const char *installed = installed_path(arena, module);
    if (holds_text(arena, installed, module))
        return installed;
    const ShelfFolder cache = shelf_folder();
    if (!*cache.path)
        return NULL;
    const char *copy = arena_format(arena, "%s/stdlib/%016" PRIx64 "/%s", cache.path,
                                    hash_bytes(module->text, module->length), basename(module->path));
    return holds_text(arena, copy, module) || write_copy(arena, copy, module)
               ? path_without_links(arena, copy)
               : NULL;
}
