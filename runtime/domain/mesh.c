#include "runtime/domain/mesh.h"

#include <stdlib.h>

void elements_free(Elements *elements) {
    for (int k = 0; k < MOST_ENDS; k++)
        free(elements->ends[k]);
    *elements = (Elements){0};
}

void mesh_free(Mesh *mesh) {
    for (int axis = 0; axis < 3; axis++)
        free(mesh->coordinates[axis]);
    free(mesh->is_on_boundary);
    elements_free(&mesh->edges);
    elements_free(&mesh->triangles);
    elements_free(&mesh->hinges);
    elements_free(&mesh->tets);
    *mesh = (Mesh){0};
}

bool mesh_make_vertices(Mesh *mesh, int64_t count) {
    mesh->vertex_count = count;
    for (int axis = 0; axis < 3; axis++) {
        mesh->coordinates[axis] = calloc((size_t)count + 1, sizeof(double));
        if (!mesh->coordinates[axis])
            return false;
    }
    return true;
}

bool elements_reserve(Elements *elements, int end_count, int64_t room) {
    *elements = (Elements){0};
    for (int k = 0; k < end_count; k++) {
        elements->ends[k] = calloc((size_t)room + 1, sizeof(int32_t));
        if (!elements->ends[k])
            return false;
    }
    return true;
}
