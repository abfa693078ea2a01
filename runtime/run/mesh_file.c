// A run's mesh from its file. This is apart, so that a program which reads none need not link the readers.
#include "runtime/io/mesh/mesh_reader.h"
#include "runtime/run/inputs.h"

static const char *kind_name(bool is_solid) {
    return is_solid ? "solid" : "surface";
}

bool courant_read_mesh(CourantContext *context, Mesh *mesh) {
    Run *run = run_of(context);
    const CourantInput *input = run->model->inputs;
    while (input->kind != COURANT_INPUT_MESH)
        input++;
    char path[PATH_MAX];
    MeshNotes notes = {0};
    Error error = {0};
    if (!inputs_locate(run, input, path))
        return false;
    if (!mesh_read(mesh, path, &notes, &error))
        return run_fail(run, error.status, &input->site, "cannot read '%.300s': %.700s", path, error.message);
    const bool is_solid = mesh->tets.count > 0;
    if (is_solid != run->model->mesh.is_solid)
        return run_fail(
            run, STATUS_BAD_INPUT, &input->site,
            "'%.300s' holds a %s, but this program was built for a %s; build it again with that file", path,
            kind_name(is_solid), kind_name(!is_solid));
    for (int i = 0; i < notes.count; i++)
        run_tell(run, MESSAGE_NOTE, &input->site, "in '%s', %s", path, notes.sentences[i]);
    return true;
}
