// Reading meshes: files that tools wrote, what is mended, what is refused, and damage at random.
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/bytes.h"
#include "tests/unit/mesh_support.h"

#define SAMPLES "tests/unit/meshes/"
#define COUNT(array) (sizeof(array) / sizeof *(array))

// The corners of a tet of volume 1/6, and its faces as OBJ and as OFF or PLY have them.
#define OBJ_CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
#define OBJ_TET OBJ_CORNERS "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n0 0 1\n"
#define FACES "3 0 2 1\n3 0 1 3\n3 1 2 3\n3 2 0 3\n"
#define PLY_POINTS(format, count)                                                                            \
    "ply\nformat " format " 1.0\nelement vertex " #count                                                     \
    "\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\nend_header\n"
#define FACET(a, b, c)                                                                                       \
    "facet normal nan nan nan\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet\n"
#define GMSH_NODES                                                                                           \
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n7\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n5 0 0 -1\n6 1 1 "  \
    "1\n70 0 -1 0\n$EndNodes\n"
#define GMSH(count, elements) GMSH_NODES "$Elements\n" #count "\n" elements "$EndElements\n"

static MeshTrial read_bytes(const char *ending, const char *bytes, size_t size) {
    const MeshTrial trial = mesh_try(ending, bytes, size);
    if (!trial.ok)
        fail_msg("%s, in:\n%.600s", trial.error.message, bytes);
    return trial;
}

static MeshTrial read_text(const char *ending, const char *text) {
    return read_bytes(ending, text, strlen(text));
}

static MeshMeasures measure_and_free(MeshTrial trial) {
    const MeshMeasures measures = mesh_measure(&trial.mesh);
    mesh_free(&trial.mesh);
    return measures;
}

// Asserts that a note has the words.
static MeshMeasures measure_noted(const char *ending, const char *text, const char *words) {
    const MeshTrial trial = read_text(ending, text);
    assert_mesh_note(&trial.notes, words);
    return measure_and_free(trial);
}

static MeshTrial read_file(const char *path) {
    MeshTrial trial;
    if (!mesh_read(&trial.mesh, path, &trial.notes, &trial.error))
        fail_msg("%s: %s", path, trial.error.message);
    return trial;
}

static glob_t find_samples(void) {
    glob_t found;
    assert_int_equal(glob(SAMPLES "*.{msh,stl,ply,obj,off}", GLOB_BRACE, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 18);
    return found;
}

// ---- Good files ----

static void each_tools_box_has_its_area_and_volume(void **state) {
    (void)state;
    glob_t samples = find_samples();
    for (size_t i = 0; i < samples.gl_pathc; i++) {
        const char *path = samples.gl_pathv[i];
        const MeshTrial trial = read_file(path);
        const bool is_solid = mesh_ending_may_be_solid(path) && !strstr(path, "quads");
        if (strstr(path, "curved"))
            assert_mesh_note(&trial.notes, "only the corners");
        else if (is_solid)
            assert_int_equal(trial.notes.count, 0);
        const MeshMeasures measures = measure_and_free(trial);
        assert_int_equal(measures.euler, is_solid ? 1 : 2);
        assert_int_equal(measures.clashing_hinges, 0);
        assert_close(measures.area, 22);
        assert_close(measures.enclosed, 6);
        assert_close(measures.tet_volume, is_solid ? 6 : 0);
    }
    globfree(&samples);
}

static void the_examples_meshes_are_closed(void **state) {
    (void)state;
    const char *const paths[] = {"examples/meshes/data/fish_low_resolution.obj",
                                 "examples/meshes/data/spot_low_resolution.obj"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        const MeshTrial trial = read_file(paths[i]);
        assert_int_equal(trial.mesh.vertex_count, i == 0 ? 945 : 829);
        assert_int_equal(trial.notes.count, 0);
        assert_int_equal(measure_and_free(trial).euler, 2);
    }
}

static void assert_is_the_tet(MeshTrial trial) {
    assert_int_equal(trial.notes.count, 0);
    assert_int_equal(trial.mesh.vertex_count, 4);
    assert_close(measure_and_free(trial).enclosed, 1.0 / 6);
}

static void every_spelling_of_a_tet_is_read(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {".OBJ",
         "\ufeffv\t0 0 0 1\r\nv +1. 0 -0 .5 .5 .5\r\r\n  v 0 10D-1 0 # y\rv 0 0 \\\r\n 1e0\nvt 0 0\nvn 0 0 "
         "1\n"
         "mtllib C:\\\nf 1/1 3/1 2/1\no b\nf -4//1 -3//1 -1//1\nf 2/1/1 3/1/1\\\n4/1/1\nf 3 1 4 4 3\n\x1a"},
        {".obj", "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n" OBJ_CORNERS},
        {".off", "OFF\n# a tet\n\n4 4 6\n" CORNERS "3 0 2 1 0.5 0.5 0.5\n3 0 1 3\n3 1 2 3\n3 2 0 3"},
        {".off", "OFF4 4 0\n" CORNERS FACES},
        {".off", "4 4\n" CORNERS FACES},
        {".Off", "COFF\n4 4 0\n0 0 0 9 9 9 9\n1 0 0 9 9 9 9\n0 1 0 9 9 9 9\n0 0 1 9 9 9 9\n" FACES},
        {".ply", PLY_POINTS("ascii", 4) "comment \\\nelement edge 1\nproperty list int float w\n" PLY_FACES(4)
                     CORNERS "2 nan 1\n" FACES},
        {".ply",
         PLY_POINTS("ascii",
                    4) "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" CORNERS
                       "9 0 2 1 3 -1 1 3 0 2\n"},
        {".stl", "SOLID one part\n" FACET("0 0 0", "0 1 0", "1 0 0")
                     FACET("-0 0 0", "1 0 0", "0 0 1") "endsolid one part\nsolid\n" FACET("1 1.2e-16 0",
                                                                                          "0 1 0", "0 0 1")
                         FACET("0 1.0000001 0", "0 0 0", "0 0 1") "endsolid"},
        {".msh", "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Other\n$Nodes\n$EndOther\n$Nodes\n1 4 1 "
                 "9000000000\n3 1 0 4\n9000000000\n5\n1\n7\n" CORNERS
                 "$EndNodes\n$Elements\n1 1 1 1\n3 1 4 1\n1 9000000000 5 1 7\n$EndElements\n"},
    };
    for (size_t i = 0; i < COUNT(files); i++)
        assert_is_the_tet(read_text(files[i][0], files[i][1]));
}

static void big_endian_values_are_read(void **state) {
    (void)state;
    static const char ply[] =
        "ply\r\nformat binary_big_endian 1.0\r\nelement vertex 4\r\nproperty short x\r\nproperty char y\r\n"
        "property float z\r\nelement face 4\r\nproperty list uchar uchar vertex_index\r\nend_header\r\n"
        "\xff\xff\n\0\0\0\0"
        "\0\0\n\0\0\0\0"
        "\xff\xff\v\0\0\0\0"
        "\xff\xff\n\x3f\x80\0\0"
        "\3\0\2\1\3\0\1\3\3\1\2\3\3\2\0\3";
    assert_is_the_tet(read_bytes(".ply", ply, sizeof ply - 1));
}

static void a_binary_stl_may_begin_with_solid(void **state) {
    (void)state;
    Content content;
    assert_true(content_map(&content, SAMPLES "gmsh.stl", &(Error){0}));
    Bytes bytes = {0};
    bytes_add_text(&bytes, "solid box\n");
    bytes_add(&bytes, content.bytes + bytes.size, content.size - bytes.size);
    assert_close(measure_and_free(read_bytes(".stl", bytes.data, bytes.size)).enclosed, 6);
    bytes_free(&bytes);
    content_unmap(content);
}

static void numbers_are_rounded_as_the_c_library_rounds_them(void **state) {
    (void)state;
    unsigned short seed[3] = {1};
    for (int i = 0; i < 600; i++) {
        char number[200], text[300];
        snprintf(number, sizeof number, i % 2 ? "%.*e" : "%.*f", i % 3 ? i % 19 : i / 4,
                 (erand48(seed) - 0.5) * pow(10, i % 37 - 31));
        snprintf(text, sizeof text, "v %s 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n", number);
        MeshTrial trial = read_text(".obj", text);
        assert_true(trial.mesh.coordinates[0][0] == strtod(number, NULL));
        mesh_free(&trial.mesh);
    }
}

// ---- Polygons ----

// The polygon lies in a sloping plane, where its area is the same.
static MeshMeasures cut_polygon(const double (*points)[2], int count, int first) {
    Bytes text = {0};
    char line[128];
    for (int i = 0; i < count; i++) {
        snprintf(line, sizeof line, "v %.17g %.17g %.17g\n", 0.6 * points[i][0], points[i][1],
                 0.8 * points[i][0]);
        bytes_add_text(&text, line);
    }
    for (int i = 0; i < count; i++) {
        snprintf(line, sizeof line, "%s %d", i == 0 ? "f" : "", (first + i) % count + 1);
        bytes_add_text(&text, line);
    }
    bytes_add(&text, "\n", 2);
    const MeshTrial trial = read_text(".obj", text.data);
    bytes_free(&text);
    assert_int_equal(trial.mesh.triangles.count, count - 2);
    return measure_and_free(trial);
}

static void concave_polygons_are_covered_once(void **state) {
    (void)state;
    enum { MOST = 120 };
    unsigned short seed[3] = {2};
    for (int count = 4; count <= MOST; count++) {
        double points[MOST][2], area = 0;
        for (int i = 0; i < count; i++) {
            const double radius = 0.1 + erand48(seed), angle = 2 * M_PI * (i + 0.9 * erand48(seed)) / count;
            points[i][0] = radius * cos(angle);
            points[i][1] = radius * sin(angle);
        }
        for (int i = 0, j = count - 1; i < count; j = i++)
            area += (points[j][0] * points[i][1] - points[j][1] * points[i][0]) / 2;
        assert_close(cut_polygon(points, count, 0).area, area);
    }
}

// With corners on a lattice, a triangle that is not flat has an area of at least a half.
static void corners_in_line_leave_no_slivers(void **state) {
    (void)state;
    const double comb[][2] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2},
                              {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
    const double rounded[][2] = {{0, 0}, {1, -1e-7}, {2, -1.5e-7}, {3, 0}, {0, 3}};
    for (int first = 0; first < (int)COUNT(comb); first++) {
        const MeshMeasures measures = cut_polygon(comb, COUNT(comb), first);
        assert_close(measures.area, 5);
        assert_close(measures.least_area, 0.5);
        assert_true(cut_polygon(rounded, COUNT(rounded), first).least_area > 1.4);
    }
}

static void a_polygon_may_have_a_hole_or_a_twist(void **state) {
    (void)state;
    const MeshMeasures frame = measure_and_free(read_text(
        ".obj",
        "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\nf 1 2 3 4 1 5 6 7 8 5\n"));
    assert_close(frame.area, 8);
    assert_int_equal(frame.euler, 0);
    const MeshMeasures ribbon =
        measure_noted(".obj", "v 0 0 1\nv 9 1 -2\nv 9 -1 2\nv 0 0 -1\nf 1 2 3 4\n", "1 face is so twisted");
    assert_int_equal(ribbon.boundary_vertices, 4);
}

// ---- What is mended ----

static void the_files_order_is_kept(void **state) {
    (void)state;
    MeshTrial trial = read_text(".obj", "v 1 1 0\nv 9 9 9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 4 1 3\nf 5 3 1\n");
    assert_mesh_note(&trial.notes, "dropped 1 vertex that no face uses");
    assert_memory_equal(trial.mesh.coordinates[0], ((double[]){1, 0, 1, 0}), 4 * sizeof(double));
    assert_memory_equal(trial.mesh.triangles.ends[0], ((int32_t[]){2, 3}), 2 * sizeof(int32_t));
    mesh_free(&trial.mesh);
}

static void elements_are_turned_round(void **state) {
    (void)state;
    MeshMeasures measures =
        measure_noted(".obj", OBJ_CORNERS "f 1 2 3\nf 1 2 4\nf 2 3 4\n",
                      "turned 1 triangle round to agree with the neighbours, starting with face 1 (line 5)");
    assert_int_equal(measures.clashing_hinges, 0);
    measures =
        measure_noted(".obj", OBJ_CORNERS "f 1 2 3\nf 2 1 4\nf 3 2 4\nf 3 1 4\n", "turned 3 triangles");
    assert_close(measures.enclosed, 1.0 / 6);
    measures = measure_noted(".obj", OBJ_CORNERS "f 1 2 3\nf 2 1 4\nf 3 2 4\nf 1 3 4\n", "point inward");
    assert_close(measures.enclosed, -1.0 / 6);
    measures = measure_noted(".msh", GMSH(2, "1 4 0 1 2 3 4\n8 4 0 1 2 3 5\n"),
                             "turned 1 tet round to have positive volume, starting with element 8 (line 17)");
    assert_close(measures.enclosed, 1.0 / 3);
}

#define SEAMED(vertices, faces) PLY_POINTS("ascii", vertices) "property float s\n" PLY_FACES(faces)
#define SEAMED_SQUARE "0 0 0 0\n1 0 0 0\n1 1 0 0\n0 0 0 1\n1 1 0 1\n0 1 0 1\n"

static void seams_are_joined_and_cuts_are_not(void **state) {
    (void)state;
    assert_int_equal(
        measure_noted(".ply", SEAMED(6, 2) SEAMED_SQUARE "3 0 1 2\n3 3 4 5\n", "leaves 4 of 6").euler, 1);
    assert_int_equal(
        measure_noted(".ply", SEAMED(7, 3) SEAMED_SQUARE "0 0 1 0\n3 0 1 2\n3 3 4 5\n3 4 3 6\n", "not joined")
            .euler,
        2);
    assert_int_equal(measure_noted(".obj", OBJ_CORNERS "v 1 0 0\nf 1 2 3\nf 5 1 4\n",
                                   "1 vertex lies where another does, as at (1, 0, 0)")
                         .boundary_vertices,
                     5);
    assert_close(
        measure_noted(
            ".stl", "solid\n" FACET("0 0 0", "1 0 0", "0 1 0") FACET("0 0 0", "1 0 0", "0 0 0") "endsolid\n",
            "dropped 1 degenerate facet with two corners at one place, starting with facet 2 (line 9)")
            .area,
        0.5);
}

static void small_features_of_an_stl_are_not_welded(void **state) {
    (void)state;
    const MeshTrial trial = read_text(".stl", "solid\n" FACET("0 0 0", "1e3 0 0", "0 1e3 0") FACET(
                                                  "0 0 1e-5", "1e-5 0 1e-5", "0 1e-5 1e-5") "endsolid\n");
    assert_int_equal(measure_and_free(trial).boundary_vertices, 6);
}

static void oddities_are_noted(void **state) {
    (void)state;
    assert_int_equal(measure_noted(".obj",
                                   OBJ_CORNERS "v 1 1 1\nf 1 2 3\nf 2 3 4\nf 3 4 5\nf 4 5 1\nf 5 1 2\n",
                                   "only one side")
                         .euler,
                     0);
    measure_noted(".obj", OBJ_CORNERS "v 1 1 1\nf 1 2 3\nf 2 4 5\n", "non-manifold at the vertex (1, 0, 0)");
    measure_noted(".obj", "v 0 0 0\nv 1 0 0\nv 0.5 1e-6 0\nf 1 2 3\n",
                  "face 1 (line 4) has a triangle that is 1000000 times as long");
    measure_noted(".obj", OBJ_TET "l 1 \\\n 2\np 1\n",
                  "skipped 2 statements that are neither a vertex nor a face, starting with 'l' on line 9");
    measure_noted(".obj", OBJ_CORNERS OBJ_CORNERS OBJ_CORNERS "f 10 11 12\nf 11 10 1", "line 14 has no end");
}

static void solids_may_touch_along_an_edge(void **state) {
    (void)state;
    const MeshMeasures measures =
        measure_and_free(read_text(".msh", GMSH(2, "1 4 0 1 2 3 4\n2 4 0 1 2 70 5\n")));
    assert_int_equal(measures.clashing_hinges, 0);
    assert_close(measures.enclosed, 1.0 / 3);
}

// ---- What is refused ----

static void faults_are_named(void **state) {
    (void)state;
    static const char *const files[][3] = {
        {".vtk", OBJ_TET, "must end in .obj"},
        {".obj", "", "it is empty"},
        {".obj", "\xff\xfev", "UTF-16"},
        {".obj", OBJ_CORNERS, "it has 4 vertices and no faces"},
        {".obj", OBJ_CORNERS "f 1 2 5\n", "face 1 (line 5) uses vertex 5, but the file has only 4"},
        {".obj", OBJ_CORNERS "f 0 1 2\n", "line 5: there is no vertex 0: the first is 1"},
        {".obj", OBJ_CORNERS "f 1 2 -5\n", "line 5: there is no vertex -5"},
        {".obj", OBJ_CORNERS "f 1 2 4294967299\n", "line 5: there is no vertex 4294967299"},
        {".obj", OBJ_CORNERS "f 1 2 2\n", "face 1 (line 5) is degenerate"},
        {".obj", OBJ_CORNERS "f 1 2\n\n", "line 5: a face needs at least 3 corners"},
        {".obj", OBJ_CORNERS "f 1 2", "cut short at line 5"},
        {".obj", OBJ_CORNERS "v 1 1 0\nf 1 2 3 5\n", "face 1 (line 6) has sides that cross"},
        {".obj", "v 0 9 0\nv -6 -8 0\nv 9 3 0\nv -9 3 0\nv 6 -8 0\nf 1 2 3 4 5\n", "sides that cross"},
        {".obj", OBJ_CORNERS "v 2 0 0\nv 3 0 0\nf 1 2 5 6\n",
         "face 1 (line 7) is degenerate: it has no area"},
        {".obj", "v 1000.1 .2 .3\nv 1000.2 .4 .6\nv 1000.3 .6 .9\nf 1 2 3\n",
         "face 1 (line 4) is degenerate"},
        {".obj", OBJ_TET "f 4 3 2\n", "face 5 (line 9) repeats face 3 (line 7)"},
        {".obj", OBJ_TET "v 0 -1 0\nf 1 2 5\n",
         "face 1 (line 5), face 2 (line 6) and face 5 (line 10) share an edge"},
        {".obj", "v 0,5 0 0\n", "line 1: '0,5' has a comma"},
        {".obj", "\r\nv nan 0 0\n", "line 2: expected a number, but found 'nan'"},
        {".obj", "v 1e999 0 0\n", "line 1: a coordinate is larger than"},
        {".obj", "v 1 2\nv 1 2 3\n", "line 1: expected a number, but the line ends"},
        {".obj", "v1 2 3\n" OBJ_TET, "line 1: expected a keyword"},
        {".off", "OFF\n2000000000 4 0\n" CORNERS FACES, "line 2: 2000000000 vertices should follow"},
        {".off", "OFF\n4 5 0\n" CORNERS FACES, "cut short at line 10, in face 5 of 5"},
        {".off", "OFF\n4 3 0\n" CORNERS FACES, "line 10: the file goes on"},
        {".off", "OFF\n-4 3 0\n", "line 2: a count cannot be -4"},
        {".off", "4OFF\n", "three dimensions"},
        {".off", "OFF BINARY\n", "only as text"},
        {".ply", PLY_POINTS("binary_little_endian", 999999999999) PLY_FACES(1) "123456789012",
         "line 3: 999999999999 vertices should follow, but the file has room for at most 1:"},
        {".ply", PLY_POINTS("binary_little_endian", 1) PLY_FACES(1) "123456789012\3abc",
         "cut short at face 1 of 1"},
        {".ply", PLY_POINTS("binary_little_endian", 1) PLY_FACES(1) "\xff\xff\xff\x7fstuvwxyz\3",
         "vertex 1 of 1: a coordinate is not a number"},
        {".ply", PLY_POINTS("ascii", 4) PLY_FACES(1) CORNERS "3 0 1 2 3\n",
         "line 14: expected the end of the line"},
        {".ply", PLY_POINTS("ascii", 4) PLY_FACES(1) CORNERS "3 0 1 4\n",
         "uses vertex 4, but the file has only 4, numbered from 0"},
        {".ply", PLY_POINTS("ascii", 4) "property real w\n", "line 7: expected a type"},
        {".stl", "solid\n" FACET("0 0 0", "1 0 0", "0 1 0"), "cut short at line 8"},
        {".stl", "solid\n" FACET("0 0 0", "1 0 0", "2 0 0") "endsolid", "facet 1 (line 2) is degenerate"},
        {".msh", GMSH(1, "9 4 0 1 2 3 7\n"), "line 16: element 9 uses node 7"},
        {".msh", GMSH(1, "9 4 0 1 2 3 70\n"), "element 9 (line 16) is degenerate: it has no volume"},
        {".msh", GMSH(2, "1 4 0 1 2 3 4\n2 4 0 1 2 3 6\n"),
         "element 2 (line 17) overlaps element 1 (line 16)"},
        {".msh", GMSH(3, "1 4 0 1 2 3 4\n2 4 0 1 2 3 5\n3 4 0 1 2 3 6\n"), "share a face"},
        {".msh", GMSH(1, "1 62 0 1 2 3 4 5 6 70\n"), "type 62 cannot be read"},
        {".msh", GMSH(1, "1 1 0 1 2\n"), "no faces or tets"},
        {".msh", GMSH_NODES "$Nodes\n1\n70 0 0 0\n$EndNodes\n", "two nodes have the tag 70"},
        {".msh", "$MeshFormat\n4 0 8\n", "version 2.2 or 4.1"},
        {".msh", "(0 \"Grid\")\n", "Fluent"},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        const MeshTrial trial = mesh_try(files[i][0], files[i][1], strlen(files[i][1]));
        if (trial.ok || !strstr(trial.error.message, files[i][2]))
            fail_msg("expected \"%s\", but found \"%s\"", files[i][2], trial.error.message);
    }
}

static void damage(Bytes *bytes, unsigned short seed[3]) {
    static const char *const words[] = {"0",
                                        "1",
                                        "7",
                                        "-",
                                        " ",
                                        "\n",
                                        ".",
                                        "e",
                                        "#",
                                        "\\\n",
                                        "\xff\xff\xff\x7f",
                                        "2147483647",
                                        "99999999999999999999"};
    const size_t place = (size_t)nrand48(seed) % bytes->size, left = bytes->size - place;
    const char *word = words[(size_t)nrand48(seed) % COUNT(words)];
    const size_t length = strlen(word) < left ? strlen(word) : left;
    switch (nrand48(seed) % 4) {
    case 0: bytes->data[place] = (char)(bytes->data[place] ^ 1 << nrand48(seed) % 8); break;
    case 1: memmove(bytes->data + place, bytes->data + place + length, left - length); break;
    case 2: memmove(bytes->data + place + length, bytes->data + place, left - length); // fall through
    default: memcpy(bytes->data + place, word, length);
    }
}

// COURANT_ROUNDS sets how many copies of each file are damaged.
static void a_damaged_file_is_refused_or_gives_a_sound_mesh(void **state) {
    (void)state;
    const char *setting = getenv("COURANT_ROUNDS");
    const long rounds = setting ? strtol(setting, NULL, 10) : 200;
    unsigned short seed[3] = {3};
    glob_t samples = find_samples();
    long refused = 0;
    for (size_t i = 0; i < samples.gl_pathc; i++) {
        Content content;
        assert_true(content_map(&content, samples.gl_pathv[i], &(Error){0}));
        for (long round = 0; round < rounds; round++) {
            Bytes bytes = {0};
            bytes_add(&bytes, content.bytes, content.size);
            for (long n = 0; n <= round % 3; n++)
                damage(&bytes, seed);
            const MeshTrial trial = mesh_try(strrchr(samples.gl_pathv[i], '.'), bytes.data, bytes.size);
            refused += !trial.ok;
            if (trial.ok)
                measure_and_free(trial);
            bytes_free(&bytes);
        }
        content_unmap(content);
    }
    assert_in_range(refused, rounds, (samples.gl_pathc - 1) * (size_t)rounds);
    globfree(&samples);
}

// OBJ has neither counts nor a mark at its end, so a cut between two of its lines cannot be seen.
static void a_file_that_is_cut_short_is_refused(void **state) {
    (void)state;
    glob_t samples = find_samples();
    for (size_t i = 0; i < samples.gl_pathc; i++) {
        const char *ending = strrchr(samples.gl_pathv[i], '.');
        Content content;
        assert_true(content_map(&content, samples.gl_pathv[i], &(Error){0}));
        for (size_t size = 1; strcmp(ending, ".obj") != 0 && size + 3 < content.size; size += 17)
            if (mesh_try(ending, content.bytes, size).ok)
                fail_msg("%s was read though cut to %zu bytes", samples.gl_pathv[i], size);
        content_unmap(content);
    }
    globfree(&samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tools_box_has_its_area_and_volume),
        cmocka_unit_test(the_examples_meshes_are_closed),
        cmocka_unit_test(every_spelling_of_a_tet_is_read),
        cmocka_unit_test(big_endian_values_are_read),
        cmocka_unit_test(a_binary_stl_may_begin_with_solid),
        cmocka_unit_test(numbers_are_rounded_as_the_c_library_rounds_them),
        cmocka_unit_test(concave_polygons_are_covered_once),
        cmocka_unit_test(corners_in_line_leave_no_slivers),
        cmocka_unit_test(a_polygon_may_have_a_hole_or_a_twist),
        cmocka_unit_test(the_files_order_is_kept),
        cmocka_unit_test(elements_are_turned_round),
        cmocka_unit_test(seams_are_joined_and_cuts_are_not),
        cmocka_unit_test(small_features_of_an_stl_are_not_welded),
        cmocka_unit_test(oddities_are_noted),
        cmocka_unit_test(solids_may_touch_along_an_edge),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(a_damaged_file_is_refused_or_gives_a_sound_mesh),
        cmocka_unit_test(a_file_that_is_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
