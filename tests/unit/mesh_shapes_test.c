// The built-in meshes, against closed forms.
#include <string.h>

#include "runtime/domain/mesh_shapes.h"
#include "tests/unit/mesh_support.h"

static void level_zero_is_the_icosahedron(void **state) {
    (void)state;
    Mesh mesh;
    assert_true(mesh_sphere(&mesh, 0, &(Error){0}));
    const MeshMeasures measures = mesh_measure(&mesh);
    const double side = 1 / sin(2 * M_PI / 5);
    assert_close(measures.area, 5 * sqrt(3) * side * side);
    assert_close(measures.enclosed, 5 * (3 + sqrt(5)) / 12 * pow(side, 3));
    mesh_free(&mesh);
}

static void spheres_are_closed_and_converge(void **state) {
    (void)state;
    double last_miss = 0;
    for (int level = 0; level <= 5; level++) {
        Mesh mesh;
        assert_true(mesh_sphere(&mesh, level, &(Error){0}));
        const MeshMeasures measures = mesh_measure(&mesh);
        assert_int_equal(mesh.triangles.count, 20 << 2 * level);
        assert_int_equal(measures.euler, 2);
        assert_int_equal(measures.boundary_vertices + measures.clashing_hinges, 0);
        for (int64_t v = 0; v < mesh.vertex_count; v++)
            assert_close(spot_norm(mesh_spot(&mesh, v)), 1);
        const double miss = 4 * M_PI / 3 - measures.enclosed;
        assert_true(level < 4 || fabs(last_miss / miss - 4) < 0.02);
        last_miss = miss;
        mesh_free(&mesh);
    }
}

static void a_rectangle_faces_up_with_parallel_diagonals(void **state) {
    (void)state;
    Mesh mesh;
    assert_true(mesh_rectangle(&mesh, 0.7, 0.1, 3, 5, &(Error){0}));
    const MeshMeasures measures = mesh_measure(&mesh);
    assert_int_equal(mesh.vertex_count, 4 * 6);
    assert_int_equal(measures.euler, 1);
    assert_int_equal(measures.boundary_vertices, 2 * (3 + 5));
    assert_close(measures.area, 0.07);
    assert_close(mesh.coordinates[0][2 + 4 * 3], 0.7 * 2 / 3);
    assert_close(mesh.coordinates[1][2 + 4 * 3], 0.1 * 3 / 5);
    assert_true(mesh.coordinates[0][23] == 0.7 && mesh.coordinates[1][23] == 0.1);
    for (int64_t e = 0; e < mesh.edges.count; e++) {
        const int32_t step = mesh.edges.ends[1][e] - mesh.edges.ends[0][e];
        assert_true(step == 1 || step == 4 || step == 5);
    }
    for (int64_t t = 0; t < mesh.triangles.count; t++)
        assert_close(mesh_cone_volume(&mesh, t, (Spot){0, 0, -3}), 0.07 / 30);
    mesh_free(&mesh);
}

static void the_cells_of_a_box_conform(void **state) {
    (void)state;
    Mesh mesh;
    assert_true(mesh_box(&mesh, 1, 2, 3, 5, 4, 3, &(Error){0}));
    const MeshMeasures measures = mesh_measure(&mesh);
    assert_int_equal(mesh.tets.count, 6 * 5 * 4 * 3);
    assert_int_equal(mesh.triangles.count, 4 * (5 * 4 + 4 * 3 + 3 * 5));
    assert_int_equal(measures.boundary_vertices, 6 * 5 * 4 - 4 * 3 * 2);
    assert_int_equal(measures.euler, 1);
    assert_int_equal(measures.clashing_hinges, 0);
    assert_close(measures.area, 22);
    assert_close(measures.enclosed, 6);
    assert_close(measures.tet_volume, 6);
    mesh_free(&mesh);
}

static void assert_refused(bool ok, const Mesh *mesh, const Error *error, const char *words) {
    assert_false(ok);
    assert_null(mesh->coordinates[0]);
    assert_int_equal(error->status, STATUS_BAD_INPUT);
    if (!strstr(error->message, words))
        fail_msg("\"%s\" lacks \"%s\"", error->message, words);
}

#define REFUSED(words, shape, ...) assert_refused(shape(&mesh, __VA_ARGS__, &error), &mesh, &error, words)

static void bad_arguments_are_named(void **state) {
    (void)state;
    Mesh mesh;
    Error error;
    REFUSED("level must be a whole number, 0 or more, not 1.5", mesh_sphere, 1.5);
    REFUSED("not -1", mesh_sphere, -1);
    REFUSED("not nan", mesh_sphere, NAN);
    REFUSED("at most 13, not 64", mesh_sphere, 64);
    REFUSED("width must be positive and finite, not 0", mesh_rectangle, 0, 1, 1, 1);
    REFUSED("height must be positive and finite, not inf", mesh_rectangle, 1, INFINITY, 1, 1);
    REFUSED("between 1e-30 and 1e+30", mesh_rectangle, 1e200, 1e200, 1, 1);
    REFUSED("along y must be a whole number, 1 or more, not 0", mesh_rectangle, 1, 1, 1, 0);
    REFUSED("not 2.9999999999999996", mesh_rectangle, 1, 1, 1, 0.3 / 0.1);
    REFUSED("too many", mesh_rectangle, 1, 1, 1e5, 1e5);
    REFUSED("too thin", mesh_rectangle, 1, 1e-14, 1, 1);
    REFUSED("depth must be positive", mesh_box, 1, 1, -1, 1, 1, 1);
    REFUSED("too many", mesh_box, 1, 1, 1, 1e300, 1e300, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_zero_is_the_icosahedron),
        cmocka_unit_test(spheres_are_closed_and_converge),
        cmocka_unit_test(a_rectangle_faces_up_with_parallel_diagonals),
        cmocka_unit_test(the_cells_of_a_box_conform),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
