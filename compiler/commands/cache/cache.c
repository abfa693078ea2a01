// An entry is a row of fields: the whole key; the messages, plain and in colour; the object file; and each
// import's path, real path and text. A hash only finds the entry, and never vouches for it.
#include "compiler/commands/cache/cache.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compiler/base/table.h"
#include "compiler/commands/cache/build_id.h"
#include "runtime/base/shelf.h"
#include "runtime/base/text_stream.h"

// ---- Fields: each is its size, then its bytes ----

typedef LIST(Blob) Fields;

static Blob text_field(const char *text) {
    return text ? (Blob){text, strlen(text) + 1} : (Blob){"", 0};
}

static Blob source_field(const Source *source) {
    return (Blob){source->text, source->length};
}

static Blob join(Arena *arena, Fields fields) {
    size_t size = 0;
    EACH (field, fields)
        size += sizeof field->size + field->size;
    char *bytes = arena_alloc(arena, size);
    char *end = bytes;
    EACH (field, fields)
        end = mempcpy(mempcpy(end, &field->size, sizeof field->size), field->bytes, field->size);
    return (Blob){bytes, size};
}

// Gives none unless the fields fill the blob exactly.
static Fields split(Arena *arena, Blob blob) {
    Fields fields = {0};
    for (size_t size = 0; blob.size >= sizeof size;) {
        memcpy(&size, blob.bytes, sizeof size);
        if (size > blob.size - sizeof size)
            break;
        PUSH(arena, fields, (Blob){blob.bytes + sizeof size, size});
        blob = (Blob){blob.bytes + sizeof size + size, blob.size - sizeof size - size};
    }
    return blob.size == 0 ? fields : (Fields){0};
}

static bool are_equal(Blob a, Blob b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

// ---- What an object file depends on ----

_Static_assert(sizeof(Overrides) == sizeof(Words) + (4 * sizeof(char *)),
               "a new override must go into the key");

static Blob key_of(const Cache *cache, Arena *arena, const Request *request) {
    const Overrides *overrides = &request->overrides;
    const char *const words[] = {cache->compiler,
                                 request->source->path,
                                 overrides->to,
                                 overrides->step,
                                 overrides->method,
                                 request->omits_reserve ? "without reserve" : "whole",
                                 request->uses_opencl ? "opencl" : "cpu",
                                 request->may_split ? "ranks" : "alone"};
    Fields fields = {0};
    for (int i = 0; i < COUNT_OF(words); i++)
        PUSH(arena, fields, text_field(words[i]));
    PUSH(arena, fields,
         overrides->cells ? (Blob){(const char *)overrides->cells, COURANT_MAX_AXES * sizeof(int)}
                          : text_field(NULL));
    EACH (setting, overrides->settings)
        PUSH(arena, fields, text_field(*setting));
    PUSH(arena, fields, source_field(request->source));
    return join(arena, fields);
}

enum { FIELD_KEY, FIELD_PLAIN_MESSAGES, FIELD_COLOURED_MESSAGES, FIELD_OBJECT, FIELD_FIRST_IMPORT };
enum { IMPORT_PATH, IMPORT_IDENTITY, IMPORT_TEXT, FIELDS_IN_IMPORT };

// Reading a pipe to compare it would leave nothing for the compiler.
static bool is_plain_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

// Where a path leads matters too, since two paths to one file are one module.
static bool is_unchanged(Arena *arena, const Blob import[static FIELDS_IN_IMPORT]) {
    char real[PATH_MAX];
    if (!realpath(arena_text(arena, import[IMPORT_PATH].bytes, import[IMPORT_PATH].size), real) ||
        !are_equal(text_field(real), import[IMPORT_IDENTITY]) || !is_plain_file(real))
        return false;
    const char *reason = NULL;
    const Source *source = source_read(arena, real, &reason);
    return source && are_equal(source_field(source), import[IMPORT_TEXT]);
}

static bool answers(Arena *arena, Fields entry, Blob key) {
    if (entry.count < FIELD_FIRST_IMPORT || (entry.count - FIELD_FIRST_IMPORT) % FIELDS_IN_IMPORT != 0 ||
        !are_equal(entry.items[FIELD_KEY], key))
        return false;
    for (int i = FIELD_FIRST_IMPORT; i < entry.count; i += FIELDS_IN_IMPORT)
        if (!is_unchanged(arena, &entry.items[i]))
            return false;
    return true;
}

// ---- Entries ----

static Blob messages_of(Arena *arena, const Diagnostics *diagnostics, bool in_colour) {
    TextStream stream;
    if (!text_stream_open(&stream))
        return (Blob){0};
    diagnostics_write(diagnostics, in_colour, stream.file);
    char *text = text_stream_close(&stream);
    const Blob messages = {text ? arena_copy(arena, text, stream.length) : NULL, stream.length};
    free(text);
    return messages;
}

static void keep(const Cache *cache, Arena *arena, Blob key, const Compilation *compilation) {
    const Blob first[FIELD_FIRST_IMPORT] = {
        [FIELD_KEY] = key,
        [FIELD_PLAIN_MESSAGES] = messages_of(arena, &compilation->diagnostics, false),
        [FIELD_COLOURED_MESSAGES] = messages_of(arena, &compilation->diagnostics, true),
        [FIELD_OBJECT] = {compilation->object.bytes, compilation->object.size},
    };
    Fields entry = {0};
    for (int i = 0; i < FIELD_FIRST_IMPORT; i++) {
        if (!first[i].bytes)
            return;
        PUSH(arena, entry, first[i]);
    }
    EACH (import, compilation->imports) {
        PUSH(arena, entry, text_field(import->path));
        PUSH(arena, entry, text_field(import->identity));
        PUSH(arena, entry, source_field(import->source));
    }
    shelf_put(cache->folder, hash_bytes(key.bytes, key.size), join(arena, entry));
}

static bool recall(const Cache *cache, Arena *arena, Blob key, const Request *request, ObjectFile *object) {
    const Blob kept = shelf_get(cache->folder, hash_bytes(key.bytes, key.size));
    if (!kept.bytes)
        return false;
    const Fields entry = split(arena, (Blob){arena_copy(arena, kept.bytes, kept.size), kept.size});
    shelf_release(kept);
    if (!entry.items || !answers(arena, entry, key))
        return false;
    const Blob messages =
        entry.items[diagnostics_use_colour(stderr) ? FIELD_COLOURED_MESSAGES : FIELD_PLAIN_MESSAGES];
    if (!request->is_rehearsal)
        fwrite(messages.bytes, 1, messages.size, stderr);
    *object = (ObjectFile){entry.items[FIELD_OBJECT].bytes, entry.items[FIELD_OBJECT].size};
    return true;
}

Cache cache_open(Arena *arena) {
    const ShelfFolder shelf = shelf_folder();
    const char *folder = *shelf.path ? arena_format(arena, "%s", shelf.path) : NULL;
    const char *ids = folder ? build_ids(arena) : NULL;
    return ids ? (Cache){folder, arena_format(arena, "%s %s", ids, describe_target(arena))} : (Cache){0};
}

Status cache_compile(const Cache *cache, Arena *arena, const Request *request, ObjectFile *object) {
    const Blob key = cache->folder ? key_of(cache, arena, request) : (Blob){0};
    if (key.bytes && recall(cache, arena, key, request, object))
        return STATUS_DONE;
    Compilation compilation = {0};
    const Status status = compile(arena, request, &compilation);
    if (key.bytes && !status && !compilation.depends_on_data)
        keep(cache, arena, key, &compilation);
    *object = compilation.object;
    return status;
}
