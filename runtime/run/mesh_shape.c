// A run's mesh from a built-in shape. This is apart, so that a program without one need not link them.
#include "runtime/domain/mesh_shapes.h"
#include "runtime/run/run.h"

bool courant_shape_mesh(CourantContext *context, Mesh *mesh) {
    Run *run = run_of(context);
    const CourantMeshKind kind = run->model->mesh.kind;
    const double *sizes = &context->slots[run->model->mesh.size_slot];
    if (kind == COURANT_MESH_SPHERE)
        return mesh_sphere(mesh, sizes[0], &run->error);
    if (kind == COURANT_MESH_RECTANGLE)
        return mesh_rectangle(mesh, sizes[0], sizes[1], sizes[2], sizes[3], &run->error);
    return mesh_box(mesh, sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], sizes[5], &run->error);
}
