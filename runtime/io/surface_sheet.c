// A field on two axes as a sheet, with two triangles between each four points.
#include <stdlib.h>

#include "runtime/io/surface_parts.h"

enum { MISSING = -1 };

static const Triple up = {{0, 0, 1}};

typedef struct Sheet {
    Mesh *mesh;
    const Frame *frame;
    const FrameItem *array;
    Points values, places[COURANT_MAX_AXES];
    int64_t *vertices; // the index of each point's, or MISSING
} Sheet;

static Triple position_of(const Sheet *sheet, int64_t i, int64_t j) {
    const Frame *frame = sheet->frame;
    Triple position = {0};
    for (int axis = 0; axis < frame->point_count; axis++)
        position.at[axis] = points_at(&sheet->places[axis], i, j, 0);
    if (frame->point_count > 0)
        return position;
    const CourantStagger stagger = sheet->array->stagger;
    position = space_point(
        frame, (Triple){{frame_coordinates(frame, stagger, 0)[i], frame_coordinates(frame, stagger, 1)[j]}});
    position.at[2] = points_at(&sheet->values, i, j, 0);
    return position;
}

static void add_vertices(const Sheet *sheet) {
    int64_t *next = sheet->vertices;
    for (int64_t j = 0; j < sheet->values.count[1]; j++)
        for (int64_t i = 0; i < sheet->values.count[0]; i++) {
            const SurfaceVertex vertex = {.position = position_of(sheet, i, j),
                                          .value = points_at(&sheet->values, i, j, 0)};
            const double *at = vertex.position.at;
            const bool is_present = isfinite(vertex.value) && isfinite(at[0] + at[1] + at[2]);
            *next++ = is_present ? mesh_add_vertex(sheet->mesh, vertex) : MISSING;
        }
}

// ---- Seams ----

static double distance_along(const Sheet *sheet, int axis, int64_t line, int64_t from, int64_t to) {
    const Triple start = axis == 0 ? position_of(sheet, from, line) : position_of(sheet, line, from);
    const Triple end = axis == 0 ? position_of(sheet, to, line) : position_of(sheet, line, to);
    return surface_length(surface_plus(end, -1, start));
}

// Given points may roll a periodic axis up, as a torus's do, or leave it flat, as a patch of sea's do.
static bool ends_meet(const Sheet *sheet, int axis) {
    const int64_t last = sheet->values.count[axis] - 1;
    if (!sheet->frame->axes[axis].periodic || last < 2)
        return false;
    double gaps = 0, spacings = 0;
    for (int64_t line = 0; line < sheet->values.count[1 - axis]; line++) {
        const double gap = distance_along(sheet, axis, line, last, 0);
        const double spacing =
            fmax(distance_along(sheet, axis, line, 0, 1), distance_along(sheet, axis, line, last - 1, last));
        gaps += isfinite(gap + spacing) ? gap : 0;
        spacings += isfinite(gap + spacing) ? spacing : 0;
    }
    return gaps < 1.5 * spacings;
}

static int64_t quad_count(const Sheet *sheet, int axis) {
    const bool is_closed =
        sheet->frame->point_count > 0 ? ends_meet(sheet, axis) : surface_axis_is_turn(sheet->frame, axis);
    return sheet->values.count[axis] - !is_closed;
}

// ---- Triangles ----

// Three points that are present still make a triangle.
static void add_quad(const Sheet *sheet, int64_t i, int64_t j) {
    static const int steps[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    const int64_t *count = sheet->values.count;
    int64_t corners[4];
    int present = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int64_t column = (i + steps[corner][0]) % count[0], row = (j + steps[corner][1]) % count[1];
        corners[present] = sheet->vertices[row * count[0] + column];
        present += corners[present] != MISSING;
    }
    for (int last = 2; last < present; last++)
        mesh_add_triangle(sheet->mesh, (SurfaceTriangle){{corners[0], corners[last - 1], corners[last]}});
}

// The axes of a spherical section turn clockwise, and so may given points in a plane.
static void turn_face_up(const Surface *surface) {
    double area = 0;
    for (int64_t i = 0; i < surface->triangle_count; i++)
        area += surface_area_vector(surface, surface->triangles[i]).at[2];
    for (int64_t i = 0; area < 0 && i < surface->triangle_count; i++) {
        const int64_t *corners = surface->triangles[i].corners;
        surface->triangles[i] = (SurfaceTriangle){{corners[0], corners[2], corners[1]}};
    }
}

static void find_normals(const Surface *surface) {
    for (int64_t i = 0; i < surface->triangle_count; i++) {
        const Triple area = surface_area_vector(surface, surface->triangles[i]);
        for (int corner = 0; corner < 3; corner++) {
            Triple *normal = &surface->vertices[surface->triangles[i].corners[corner]].normal;
            *normal = surface_plus(*normal, 1, area);
        }
    }
    for (int64_t i = 0; i < surface->vertex_count; i++)
        surface->vertices[i].normal = surface_direction(surface->vertices[i].normal, up);
}

bool surface_add_sheet(Mesh *mesh, const Frame *frame, const FrameItem *array) {
    Sheet sheet = {.mesh = mesh, .frame = frame, .array = array, .values = points_of(frame, array)};
    for (int axis = 0; axis < frame->point_count; axis++)
        sheet.places[axis] = points_of(frame, &frame_points(frame)[axis]);
    sheet.vertices = calloc((size_t)(sheet.values.count[0] * sheet.values.count[1]), sizeof *sheet.vertices);
    if (!sheet.vertices)
        return false;
    add_vertices(&sheet);
    const int64_t columns = quad_count(&sheet, 0), rows = quad_count(&sheet, 1);
    for (int64_t j = 0; j < rows; j++)
        for (int64_t i = 0; i < columns; i++)
            add_quad(&sheet, i, j);
    free(sheet.vertices);

    const Surface surface = mesh_view(mesh);
    if (frame->point_count < 3)
        turn_face_up(&surface);
    find_normals(&surface);
    return true;
}
