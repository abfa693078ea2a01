#include "runtime/io/mesh/solidity.h"

#include "runtime/io/mesh/mesh_reader.h"

bool mesh_file_may_be_solid(const char *path) {
    return mesh_ending_may_be_solid(path);
}

bool mesh_file_is_solid(const char *path, bool *is_solid, Error *error) {
    Mesh mesh = {0};
    MeshNotes notes = {0};
    const bool is_read = mesh_read(&mesh, path, &notes, error);
    *is_solid = mesh.tets.count > 0;
    mesh_free(&mesh);
    return is_read;
}
