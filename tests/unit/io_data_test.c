// What `save` writes: NetCDF, CSV, and the digits of numbers.
#include <float.h>
#include <math.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/decimal.h"
#include "tests/unit/io_support.h"

#define assert_netcdf(call) assert_int_equal(call, NC_NOERR)

// Each coordinate can be read from the value.
static double spelt(double x, double y, double z) {
    return x + 10 * y + 100 * z;
}

static double tenth_or_missing(double x, double y, double z) {
    return x + y + z < 1 ? 0.1 : NAN;
}

// ---- NetCDF ----

// `shape` is as in "t=2 x=3 ".
static void assert_variable(const char *name, nc_type type, const char *shape, const double *values,
                            size_t count) {
    int id = 0, variable = 0, rank = 0, dimensions[4];
    nc_type found_type = 0;
    assert_netcdf(nc_open("a.nc", NC_NOWRITE, &id));
    assert_netcdf(nc_inq_varid(id, name, &variable));
    assert_netcdf(nc_inq_var(id, variable, NULL, &found_type, &rank, dimensions, NULL));
    assert_int_equal(found_type, type);
    char found_shape[2048] = "";
    for (int i = 0; i < rank; i++) {
        char dimension[NC_MAX_NAME + 1];
        size_t length = 0;
        assert_netcdf(nc_inq_dim(id, dimensions[i], dimension, &length));
        snprintf(strchr(found_shape, '\0'), 2 * sizeof dimension, "%s=%zu ", dimension, length);
    }
    assert_string_equal(found_shape, shape);
    double found[64];
    assert_netcdf(nc_get_var_double(id, variable, found));
    assert_netcdf(nc_close(id));
    for (size_t i = 0; i < count; i++)
        assert_true(found[i] == values[i] || (isnan(found[i]) && isnan(values[i])));
}

#define VALUES(...) (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double)

static void netcdf_holds_arrays_numbers_and_coordinates(void **state) {
    Scene *scene = *state;
    scene_add_axis(scene, "x", 2, 4, 1);
    scene_add_axis(scene, "θ", 2, 8, 2);
    scene_add_axis(scene, "z", 2, 4, 1);
    scene_add_array(scene, "Δp", 0, spelt);
    FrameItem *energy = scene_add_number(scene, "E", 0.1);
    scene_write(scene, "a.nc", 0);
    energy->number = 0.2;
    scene_write(scene, "a.nc", 0.5);

    assert_variable("t", NC_DOUBLE, "t=2 ", VALUES(0, 0.5));
    assert_variable("x", NC_DOUBLE, "x=2 ", VALUES(1, 3));
    assert_variable("θ", NC_DOUBLE, "θ=2 ", VALUES(1, 5));
    assert_variable("E", NC_DOUBLE, "t=2 ", VALUES(0.1, 0.2));
    assert_variable("Δp", NC_DOUBLE, "t=2 z=2 θ=2 x=2 ",
                    VALUES(111, 113, 151, 153, 311, 313, 351, 353, 111, 113, 151, 153, 311, 313, 351, 353));
}

static void netcdf_gives_faces_their_own_dimensions(void **state) {
    Scene *scene = *state;
    scene_add_axis(scene, "x", 2, 4, 1);
    scene_add_axis(scene, "y", 2, 4, 1)->periodic = true;
    scene_add_array(scene, "vel.x", 1, spelt);
    scene_add_array(scene, "vel.y", 2, spelt);
    scene_write(scene, "a.nc", 0);
    assert_variable("x_face", NC_DOUBLE, "x_face=3 ", VALUES(0, 2, 4));
    assert_variable("y_face", NC_DOUBLE, "y_face=2 ", VALUES(0, 2));
    assert_variable("vel.x", NC_DOUBLE, "t=1 y=2 x_face=3 ", VALUES(10, 12, 14, 30, 32, 34));
    assert_variable("vel.y", NC_DOUBLE, "t=1 y_face=2 x=2 ", VALUES(1, 3, 21, 23));
}

static void netcdf_is_cdf5_with_floats_and_missing_values(void **state) {
    Scene *scene = *state;
    scene->frame.single_precision = true;
    scene_add_axis(scene, "x", 2, 2, 1);
    scene_add_array(scene, "u", 0, tenth_or_missing);
    scene_add_number(scene, "E", 0.1);
    scene_write(scene, "a.nc", 0);
    assert_variable("u", NC_FLOAT, "t=1 x=2 ", VALUES(0.1F, NAN));
    assert_variable("E", NC_DOUBLE, "t=1 ", VALUES(0.1));

    int id = 0, format = 0, variable = 0;
    float fill = 0;
    assert_netcdf(nc_open("a.nc", NC_NOWRITE, &id));
    assert_netcdf(nc_inq_format(id, &format));
    assert_netcdf(nc_inq_varid(id, "u", &variable));
    assert_netcdf(nc_get_att_float(id, variable, "_FillValue", &fill));
    assert_netcdf(nc_close(id));
    assert_int_equal(format, NC_FORMAT_CDF5);
    assert_true(isnan(fill));
}

static void clashing_names_are_refused(void **state) {
    Scene *scene = *state;
    scene_add_axis(scene, "x", 2, 2, 1);
    scene_add_array(scene, "u", 1, spelt);
    FrameItem *other = scene_add_number(scene, "t", 0);
    scene_refuse(scene, "a.nc", STATUS_BAD_INPUT, "a coordinate called 't'");
    scene_refuse(scene, "a.csv", STATUS_BAD_INPUT, "a coordinate called 't'");
    other->name = "x_face";
    scene_refuse(scene, "a.nc", STATUS_BAD_INPUT, "a coordinate called 'x_face'");
    other->name = "x";
    scene_refuse(scene, "a.csv", STATUS_BAD_INPUT, "a coordinate called 'x'");
    other->name = "u";
    scene_refuse(scene, "a.nc", STATUS_BAD_INPUT, "two items are called 'u'");
    other->name = "u/2";
    scene_refuse(scene, "a.nc", STATUS_BAD_INPUT, "'u/2' needs another name");
}

// ---- CSV ----

static void csv_has_a_row_for_each_frame_of_numbers(void **state) {
    Scene *scene = *state;
    scene->frame.single_precision = true;
    scene_add_axis(scene, "x", 2, 2, 1);
    scene_add_number(scene, "x", 1.0 / 3);
    FrameItem *other = scene_add_number(scene, "m[0, \"1\"]", -INFINITY);
    scene_write(scene, "a.csv", 0);
    other->number = NAN;
    scene_write(scene, "a.csv", 0.1);
    assert_string_equal(scene_read_text(scene, "a.csv"), "t,x,\"m[0, \"\"1\"\"]\"\n"
                                                         "0,0.3333333333333333,-inf\n"
                                                         "0.1,0.3333333333333333,nan\n");
}

static void csv_has_a_row_for_each_point(void **state) {
    Scene *scene = *state;
    scene->frame.single_precision = true;
    scene_add_axis(scene, "x", 2, 2, 1);
    scene_add_array(scene, "u", 0, tenth_or_missing);
    scene_add_number(scene, "E", 7);
    scene_write(scene, "a.csv", 2);
    assert_string_equal(scene_read_text(scene, "a.csv"), "t,x,u,E\n2,0.5,0.1,7\n2,1.5,,7\n");
}

static void csv_keeps_a_shared_stagger_and_averages_mixed_ones(void **state) {
    Scene *scene = *state;
    scene_add_axis(scene, "x", 1, 2, 1);
    scene_add_axis(scene, "y", 2, 4, 1)->periodic = true;
    scene_add_array(scene, "u", 1, spelt);
    scene_write(scene, "shared.csv", 0);
    assert_string_equal(scene_read_text(scene, "shared.csv"),
                        "t,x,y,u\n0,0,1,10\n0,2,1,12\n0,0,3,30\n0,2,3,32\n");
    scene_add_array(scene, "w", 3, spelt);
    scene_write(scene, "mixed.csv", 0);
    assert_string_equal(scene_read_text(scene, "mixed.csv"), "t,x,y,u,w\n0,1,1,11,11\n0,1,3,31,11\n");
}

static void csv_holds_back_rows_only_in_a_flood(void **state) {
    Scene *scene = *state;
    scene_add_number(scene, "q", 7);
    for (int i = 0; i < 900; i++)
        scene_write(scene, "a.csv", i);
    assert_int_equal(scene_count_frames(scene, "a.csv"), 900);
    for (int i = 900; i < 200000; i++)
        scene_write(scene, "a.csv", i);
    assert_in_range(scene_count_frames(scene, "a.csv"), 190000, 200000);
    scene_close(scene);
    assert_int_equal(scene_count_frames(scene, "a.csv"), 200000);
}

// ---- Digits ----

static void assert_spelt(double value, bool as_float, const char *expected) {
    char text[DECIMAL_SIZE];
    assert_int_equal(decimal_spell_shortest(value, as_float, text), strlen(expected));
    assert_string_equal(text, expected);
}

static void numbers_are_spelt_plainly(void **state) {
    (void)state;
    assert_spelt(0, false, "0");
    assert_spelt(-0.0, false, "-0");
    assert_spelt(1200, false, "1200");
    assert_spelt(0.1 + 0.2, false, "0.30000000000000004");
    assert_spelt(-0.00025, false, "-0.00025");
    assert_spelt(2.5e-5, false, "2.5e-5");
    assert_spelt(1e16, false, "1e16");
    assert_spelt(1e23, false, "1e23");
    assert_spelt(DBL_MAX, false, "1.7976931348623157e308");
    assert_spelt(DBL_TRUE_MIN, false, "5e-324");
    assert_spelt(FLT_MAX, true, "3.4028235e38");
    assert_spelt(FLT_TRUE_MIN, true, "1e-45");
}

static bool reads_back(const char *text, double value, bool as_float) {
    return (as_float ? strtof(text, NULL) : strtod(text, NULL)) == value;
}

static void assert_shortest(double value, bool as_float) {
    if (!isfinite(value))
        return;
    char text[DECIMAL_SIZE], shorter[64] = "nan";
    decimal_spell_shortest(value, as_float, text);
    const int length =
        decimal_length((as_float ? decimal_of_float((float)value) : decimal_of_double(value)).digits);
    if (length > 1)
        snprintf(shorter, sizeof shorter, "%.*e", (length - 2) % DBL_DECIMAL_DIG, value);
    if (!reads_back(text, value, as_float) || reads_back(shorter, value, as_float))
        fail_msg("%a is spelt %s", value, text);
}

static void digits_are_the_fewest_that_read_back(void **state) {
    (void)state;
    for (int power = -1074; power <= 1023; power++) {
        assert_shortest(ldexp(1, power), false);
        assert_shortest(nextafter(ldexp(1, power), 0), false);
        assert_shortest(ldexpf(1, power), true);
    }
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } number = {0};
    for (int i = 0; i < 50000; i++) {
        number.bits += 0x9e3779b97f4a7c15; // spreads evenly over all patterns
        assert_shortest(number.wide, false);
        assert_shortest(number.narrow, true);
        assert_shortest(i / 1000.0, false);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(netcdf_holds_arrays_numbers_and_coordinates),
        SCENE_TEST(netcdf_gives_faces_their_own_dimensions),
        SCENE_TEST(netcdf_is_cdf5_with_floats_and_missing_values),
        SCENE_TEST(clashing_names_are_refused),
        SCENE_TEST(csv_has_a_row_for_each_frame_of_numbers),
        SCENE_TEST(csv_has_a_row_for_each_point),
        SCENE_TEST(csv_keeps_a_shared_stagger_and_averages_mixed_ones),
        SCENE_TEST(csv_holds_back_rows_only_in_a_flood),
        cmocka_unit_test(numbers_are_spelt_plainly),
        cmocka_unit_test(digits_are_the_fewest_that_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
