#include "runtime/io/mesh/mesh_reader.h"

#include <string.h>

#include "runtime/io/mesh/formats.h"

typedef struct MeshFormat {
    const char *ending;
    bool (*read)(MeshScanner *scanner, MeshDraft *draft);
    bool may_be_solid;
} MeshFormat;

static const MeshFormat formats[] = {
    {".obj", .read = read_obj_mesh},
    {".ply", .read = read_ply_mesh},
    {".stl", .read = read_stl_mesh},
    {".off", .read = read_off_mesh},
    {".msh", read_gmsh_mesh, .may_be_solid = true},
};

static const MeshFormat *format_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof formats / sizeof *formats; i++)
        if (word_is((MeshWord){ending, strlen(ending)}, formats[i].ending))
            return &formats[i];
    return NULL;
}

bool mesh_ending_may_be_solid(const char *path) {
    const MeshFormat *format = format_of(path);
    return format && format->may_be_solid;
}

// Names what a file is that has the ending of a mesh and cannot be one.
static bool check_kind(Content content, Error *error) {
    static const char *const kinds[][2] = {
        {"\x1f\x8b", "compressed by gzip; unpack it"},
        {"PK\x03\x04", "a zip archive; unpack it"},
        {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
        {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
        {"version https://git-lfs", "only a pointer of Git LFS; run 'git lfs pull'"},
        {"<!DOCTYPE", "a web page, not a mesh"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (content.size >= strlen(kinds[i][0]) &&
            memcmp(content.bytes, kinds[i][0], strlen(kinds[i][0])) == 0)
            return fail(error, STATUS_RUN_FAILED, "it is %s", kinds[i][1]);
    return true;
}

bool mesh_read(Mesh *mesh, const char *path, MeshNotes *notes, Error *error) {
    *mesh = (Mesh){0};
    notes->count = 0;
    const MeshFormat *format = format_of(path);
    if (!format)
        return fail(error, STATUS_RUN_FAILED, "a mesh's name must end in .obj, .ply, .stl, .off or .msh");
    Content content;
    if (!content_map(&content, path, error))
        return false;
    MeshScanner scanner = scan_start(content, error);
    MeshDraft draft = {.notes = notes, .noun = "face", .may_be_solid = format->may_be_solid};
    bool ok = check_kind(content, error) && format->read(&scanner, &draft);
    content_unmap(content);
    ok = ok && draft_build(&draft, mesh, error);
    draft_free(&draft);
    return ok;
}
