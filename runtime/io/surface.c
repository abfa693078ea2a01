// What both kinds of surface are built with.
#include "runtime/io/surface_parts.h"

#include <errno.h>
#include <stdlib.h>

#include "runtime/io/disk.h"

Triple surface_direction(Triple vector, Triple otherwise) {
    const double length = surface_length(vector);
    return isnormal(length) ? surface_plus((Triple){0}, 1 / length, vector) : otherwise;
}

bool surface_axis_is_turn(const Frame *frame, int axis) {
    const FrameAxis *angle = &frame->axes[axis];
    return space_is_curved(frame) && axis == (frame->geometry == COURANT_SPHERICAL ? 2 : 1) &&
           angle->periodic && angle->cells >= 3 &&
           fabs(angle->faces[angle->cells] - angle->faces[0] - 2 * M_PI) < 1e-5;
}

Triple surface_area_vector(const Surface *surface, SurfaceTriangle triangle) {
    const Triple first = surface->vertices[triangle.corners[0]].position;
    const Triple a = surface_plus(surface->vertices[triangle.corners[1]].position, -1, first);
    const Triple b = surface_plus(surface->vertices[triangle.corners[2]].position, -1, first);
    return (Triple){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

Surface mesh_view(const Mesh *mesh) {
    return (Surface){.vertices = (SurfaceVertex *)mesh->vertices.data,
                     .triangles = (SurfaceTriangle *)mesh->triangles.data,
                     .vertex_count = (int64_t)(mesh->vertices.size / sizeof(SurfaceVertex)),
                     .triangle_count = (int64_t)(mesh->triangles.size / sizeof(SurfaceTriangle))};
}

int64_t mesh_add_vertex(Mesh *mesh, SurfaceVertex vertex) {
    const int64_t index = mesh_view(mesh).vertex_count;
    bytes_add(&mesh->vertices, &vertex, sizeof vertex);
    return index;
}

// Points coincide on the axis of a curved grid.
void mesh_add_triangle(Mesh *mesh, SurfaceTriangle triangle) {
    if (!mesh_is_sound(mesh))
        return;
    const Surface surface = mesh_view(mesh);
    const Triple area = surface_area_vector(&surface, triangle);
    if (area.at[0] != 0 || area.at[1] != 0 || area.at[2] != 0)
        bytes_add(&mesh->triangles, &triangle, sizeof triangle);
}

bool surface_build(Surface *surface, const Frame *frame, const FrameItem *array, Error *error) {
    *surface = (Surface){0};
    if (frame->axis_count < 2 || !item_is_array(array))
        return fail(error, STATUS_BAD_INPUT, "a surface needs a field on two or three axes");
    if (frame->axis_count == 3 && frame->style.has_level && !isfinite(frame->style.level))
        return fail(error, STATUS_RUN_FAILED, "the level is not a finite number");
    Mesh mesh = {0};
    const bool ok = (frame->axis_count == 2 ? surface_add_sheet : surface_add_level)(&mesh, frame, array);
    *surface = mesh_view(&mesh);
    return (ok && mesh_is_sound(&mesh)) || disk_fail(error, ENOMEM);
}

void surface_free(Surface *surface) {
    free(surface->vertices);
    free(surface->triangles);
    *surface = (Surface){0};
}
