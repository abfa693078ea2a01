#include "compiler/commands/build/products.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/codegen/llvm/object.h"
#include "compiler/commands/build/kit.h"
#include "compiler/commands/build/tools.h"
#include "runtime/io/disk.h"

enum { STATIC_LIBRARY, SHARED_LIBRARY, HEADER }; // among a library's products

typedef struct Workshop {
    Arena *arena;
    Program *program;
    const Order *order;
    Error *error;
    Strings products;
    const char *scratch;    // beside the products, so that they can be renamed into place
    const char *identifier; // the name, as C can spell it
    LIST(ObjectFile) compiled;
    Strings objects; // their paths
} Workshop;

Strings products_named(Arena *arena, const Order *order) {
    Strings names = {0};
    if (!order->is_library) {
        PUSH(arena, names, order->name);
        return names;
    }
    PUSH(arena, names, arena_format(arena, "lib%s.a", order->name));
    PUSH(arena, names, arena_format(arena, "lib%s.so", order->name));
    PUSH(arena, names, arena_format(arena, "%s.h", order->name));
    return names;
}

static const char *identifier_of(Arena *arena, const char *name) {
    char *identifier = arena_format(arena, "%s%s", isdigit((unsigned char)*name) ? "model_" : "", name);
    for (char *letter = identifier; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    return identifier;
}

// ---- The scratch folder ----

static const char *draft_of(const Workshop *shop, int product) {
    return arena_format(shop->arena, "%s/product_%d", shop->scratch, product);
}

static bool cannot_write(const Workshop *shop, const char *reason) {
    return fail(shop->error, STATUS_RUN_FAILED, "cannot write in '%s': %s",
                *shop->order->folder ? shop->order->folder : ".", reason);
}

static bool write_file(const Workshop *shop, const char *path, FileData contents) {
    Error reason = {0};
    return disk_replace(path, contents.data, contents.size, &reason) || cannot_write(shop, reason.message);
}

static bool open_scratch(Workshop *shop) {
    char *pattern = arena_format(shop->arena, "%s.courant-XXXXXX", shop->order->folder);
    char resolved[PATH_MAX];
    Error reason = {0};
    if (!disk_resolve(pattern, resolved, &reason))
        return cannot_write(shop, reason.message);
    shop->scratch = mkdtemp(arena_format(shop->arena, "%s", resolved));
    return shop->scratch || cannot_write(shop, strerror(errno));
}

static bool deliver(const Workshop *shop) {
    for (int i = 0; i < shop->products.count; i++)
        if (rename(draft_of(shop, i),
                   arena_format(shop->arena, "%s%s", shop->order->folder, shop->products.items[i])) != 0)
            return cannot_write(shop, strerror(errno));
    return true;
}

// ---- Object files ----

static bool keep_object(Workshop *shop, const char *fault, ObjectFile object) {
    if (fault)
        return fail(shop->error, STATUS_RUN_FAILED, "cannot generate the code: %s", fault);
    PUSH(shop->arena, shop->compiled, object);
    return true;
}

// The descriptors bear the model's name, so that several static libraries can go into one program.
static bool compile_variant(Workshop *shop, Entry *entry, Target target) {
    target.symbol = arena_format(shop->arena, MODEL_SYMBOL "_%s_%d", shop->identifier, entry->target_count);
    entry->targets[entry->target_count++] = target;
    ObjectFile object = {0};
    const char *fault = emit_object(shop->program, FORM_OBJECT, target, &object);
    return keep_object(shop, fault, object);
}

static bool compile_objects(Workshop *shop) {
    const Order *order = shop->order;
    Entry entry = {.function =
                       order->is_library ? arena_format(shop->arena, "%s_program", shop->identifier) : NULL};
    for (int level = order->highest_level; level >= order->lowest_level; level--)
        if (!compile_variant(shop, &entry, (Target){.level = level, .may_split = !order->is_library}))
            return false;
    if (!compile_variant(shop, &entry, (Target){.level = order->lowest_level, .uses_opencl = true}))
        return false;
    ObjectFile object = {0};
    const char *fault = emit_entry(shop->program, &entry, &object);
    return keep_object(shop, fault, object);
}

static bool write_objects(Workshop *shop) {
    EACH (object, shop->compiled) {
        const char *path = arena_format(shop->arena, "%s/model_%d.o", shop->scratch, shop->objects.count);
        PUSH(shop->arena, shop->objects, path);
        if (!write_file(shop, path, (FileData){object->bytes, object->size}))
            return false;
    }
    return true;
}

// ---- Linking ----

static void append_all(Arena *arena, Strings *list, Strings more) {
    EACH (word, more)
        PUSH(arena, *list, *word);
}

// $ORIGIN lets a copy of SLEEF lie beside what is built.
static bool link_product(const Workshop *shop, int product, Strings arguments) {
    Arena *arena = shop->arena;
    const char *runtime = arena_format(arena, "%s/runtime.a", shop->scratch);
    append_all(arena, &arguments, text_words(arena, "-Wl,-rpath,$ORIGIN -o"));
    PUSH(arena, arguments, draft_of(shop, product));
    append_all(arena, &arguments, shop->objects);
    PUSH(arena, arguments, runtime);
    append_all(arena, &arguments,
               kit_libraries(arena, shop->order->is_library, draws_pictures(shop->program),
                             reads_rasters(shop->program)));
    return write_file(shop, runtime, kit_runtime()) && tool_run(arena, TOOL_LINKER, arguments, shop->error);
}

// Nothing in a library calls the functions of its header, so the linker must be asked for each. It must also
// be told to hide the rest, since gcc leaves the clones of a VECTORIZED function visible.
static bool make_shared_library(const Workshop *shop) {
    Arena *arena = shop->arena;
    const char *script = arena_format(arena, "%s/exports", shop->scratch);
    const char *shown = arena_format(arena, "%s_program;", shop->identifier);
    Strings arguments = text_words(arena, "-shared -Xlinker");
    PUSH(arena, arguments, arena_format(arena, "-soname=%s", shop->products.items[SHARED_LIBRARY]));
    PUSH(arena, arguments, "-Xlinker");
    PUSH(arena, arguments, arena_format(arena, "--version-script=%s", script));
    for (const char *name = strstr(kit_header(), "courant_"); name; name = strstr(name + 1, "courant_")) {
        const int length = (int)strspn(name, "abcdefghijklmnopqrstuvwxyz_");
        if (name[length] != '(')
            continue;
        PUSH(arena, arguments, arena_format(arena, "-Wl,-u,%.*s", length, name));
        shown = arena_format(arena, "%s %.*s;", shown, length, name);
    }
    const char *text = arena_format(arena, "{ global: %s local: *; };\n", shown);
    return write_file(shop, script, (FileData){text, strlen(text)}) &&
           link_product(shop, SHARED_LIBRARY, arguments);
}

static bool make_static_library(const Workshop *shop) {
    Strings arguments = text_words(shop->arena, "qs");
    PUSH(shop->arena, arguments, draft_of(shop, STATIC_LIBRARY));
    append_all(shop->arena, &arguments, shop->objects);
    return write_file(shop, draft_of(shop, STATIC_LIBRARY), kit_runtime()) &&
           tool_run(shop->arena, TOOL_ARCHIVER, arguments, shop->error);
}

static bool make_header(const Workshop *shop) {
    const char *text = arena_format(shop->arena,
                                    "%s\n"
                                    "// The model, for courant_create.\n"
                                    "#ifdef __cplusplus\n"
                                    "extern \"C\"\n"
                                    "#endif\n"
                                    "const struct CourantProgram *%s_program(void);\n",
                                    kit_header(), shop->identifier);
    return write_file(shop, draft_of(shop, HEADER), (FileData){text, strlen(text)});
}

static bool make_drafts(Workshop *shop) {
    if (!write_objects(shop))
        return false;
    if (!shop->order->is_library)
        return link_product(shop, 0, (Strings){0});
    return make_shared_library(shop) && make_static_library(shop) && make_header(shop);
}

bool products_make(Program *program, const Order *order, Error *error) {
    Arena *arena = program->ir.arena;
    Workshop shop = {.arena = arena,
                     .program = program,
                     .order = order,
                     .error = error,
                     .products = products_named(arena, order),
                     .identifier = identifier_of(arena, order->name)};
    program->is_for_building = true;
    // In this order, no folder is left behind if the process ends while it compiles.
    if (!compile_objects(&shop) || !open_scratch(&shop))
        return false;
    const bool is_made = make_drafts(&shop) && deliver(&shop);
    path_remove_folder(shop.scratch);
    return is_made;
}
