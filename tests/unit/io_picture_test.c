// What `draw` writes, read back pixel by pixel.
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/io/picture/axes.h"
#include "tests/unit/io_support.h"

enum {
    WHITE = 0xffffff,
    GREY = 0xa0a0a0,
    BORDER = 0x212121,
    VIRIDIS_LOW = 0x440154,
    VIRIDIS_MIDDLE = 0x21918c,
    VIRIDIS_HIGH = 0xfde725,
    FIRST_CURVE = 0x1f77b4,
    SECOND_CURVE = 0xff7f0e,
};

static double rising(double x, double y, double z) {
    return x + 2 * y + 4 * z;
}

static double steps(double x, double y, double z) {
    if (x + z > 0.25)
        return y > 0.5 ? NAN : 0.5;
    return y > 0.5;
}

static double stripes(double x, double y, double z) {
    return fmod(floor(x + y + z), 2);
}

static double half(double x, double y, double z) {
    return 0.5 + 0 * (x + y + z);
}

static void add_plane(Scene *scene, int cells, double width, double height) {
    scene_add_axis(scene, "x", cells, width, 1);
    scene_add_axis(scene, "y", cells, height, 1);
}

static bool is_near(uint32_t found, uint32_t expected) {
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(found >> shift & 0xff) - (int)(expected >> shift & 0xff)) > 3)
            return false;
    return true;
}

static void assert_colour(uint32_t found, uint32_t expected) {
    if (!is_near(found, expected))
        fail_msg("the colour is %06x, not %06x", found, expected);
}

// Follows the border of the first plot.
static Rect data_area(const Image *image) {
    Rect area = {AXES_LEFT, AXES_TOP, 0, 0};
    while (is_near(image_pixel(image, area.left + area.width + 1, area.top - 1), BORDER))
        area.width++;
    while (is_near(image_pixel(image, area.left + area.width, area.top + area.height + 1), BORDER) &&
           !is_near(image_pixel(image, area.left + 2, area.top + area.height), BORDER))
        area.height++;
    return area;
}

// At fractions of the axes, from the bottom left.
static uint32_t data_pixel(const Image *image, double x, double y) {
    const Rect area = data_area(image);
    return image_pixel(image, area.left + (int)(x * area.width), area.top + (int)((1 - y) * area.height));
}

static int count_pixels(const Image *image, Rect rect, uint32_t colour) {
    int count = 0;
    for (int y = rect.top; y < rect.top + rect.height; y++)
        for (int x = rect.left; x < rect.left + rect.width; x++)
            count += is_near(image_pixel(image, x, y), colour);
    return count;
}

static Image draw(Scene *scene) {
    scene_write(scene, "a.png", 0);
    scene_close(scene);
    return scene_read_png(scene, "a.png");
}

// ---- Maps ----

static void a_map_has_y_upward_uneven_cells_and_grey_gaps(void **state) {
    Scene *scene = *state;
    scene_add_axis(scene, "x", 2, 1, 2);
    scene_add_axis(scene, "y", 2, 1, 1);
    scene_add_array(scene, "u", 0, steps);
    scene_write(scene, "a.gif", 0);
    const Image images[] = {draw(scene), scene_read_gif(scene, "a.gif", 0)};
    for (const Image *image = images; image < images + 2; image++) {
        assert_int_equal(image_pixel(image, 0, 0), WHITE);
        assert_colour(data_pixel(image, 0.24, 0.49), VIRIDIS_LOW);
        assert_colour(data_pixel(image, 0.24, 0.51), VIRIDIS_HIGH);
        assert_colour(data_pixel(image, 0.26, 0.49), VIRIDIS_MIDDLE);
        assert_colour(data_pixel(image, 0.26, 0.51), GREY);
        assert_colour(data_pixel(image, 1.05, 0.999), VIRIDIS_HIGH); // the bar
        assert_colour(data_pixel(image, 1.05, 0.001), VIRIDIS_LOW);
        assert_true(count_pixels(image, (Rect){0, 0, image->width, AXES_TOP - 20}, 0) > 20); // the title
    }
}

static void the_aspect_is_true_within_reason(void **state) {
    Scene *scene = *state;
    const double lengths[] = {1, 2, 0.5, 1000}, aspects[] = {1, 2, 0.5, 6};
    for (int i = 0; i < 4; i++) {
        scene->frame = (Frame){.items = scene->items};
        add_plane(scene, 4, lengths[i], 1);
        scene_add_array(scene, "u", 0, rising);
        const Image image = draw(scene);
        const Rect area = data_area(&image);
        assert_true(fabs((double)area.width / area.height / aspects[i] - 1) < 0.01);
    }
}

static void a_fine_grid_is_averaged(void **state) {
    Scene *scene = *state;
    add_plane(scene, 1024, 1024, 1024);
    scene_add_array(scene, "u", 0, stripes);
    const Image image = draw(scene);
    const Rect area = data_area(&image);
    assert_int_equal(count_pixels(&image, area, VIRIDIS_MIDDLE), area.width * area.height);
}

static void the_last_half_cell_of_a_periodic_axis_is_face_zero(void **state) {
    Scene *scene = *state;
    scene_add_axis(scene, "x", 2, 1, 1)->periodic = true;
    scene_add_axis(scene, "y", 1, 1, 1);
    scene_add_array(scene, "u", 1, rising);
    const Image image = draw(scene);
    assert_colour(data_pixel(&image, 0.24, 0.5), VIRIDIS_LOW);
    assert_colour(data_pixel(&image, 0.26, 0.5), VIRIDIS_HIGH);
    assert_colour(data_pixel(&image, 0.76, 0.5), VIRIDIS_LOW);
}

static void several_arrays_stand_side_by_side(void **state) {
    Scene *scene = *state;
    add_plane(scene, 4, 1, 1);
    scene_add_array(scene, "u", 0, rising);
    scene_add_number(scene, "E", 1);
    scene_add_array(scene, "v", 0, half);
    const Image image = draw(scene);
    Rect second = data_area(&image);
    second.left += image.width / 2;
    assert_colour(data_pixel(&image, 0.1, 0.1), VIRIDIS_LOW);
    assert_int_equal(count_pixels(&image, second, VIRIDIS_MIDDLE), second.width * second.height);
}

static void a_bare_picture_is_a_pixel_for_each_cell_of_the_middle_slice(void **state) {
    Scene *scene = *state;
    scene->frame.single_precision = true;
    scene_add_axis(scene, "x", 3, 3, 1);
    scene_add_axis(scene, "y", 2, 2, 1);
    scene_add_axis(scene, "z", 5, 5, 1);
    scene_add_array(scene, "u", 0, rising);
    scene->frame.style = (PictureStyle){"gray", .has_range = true, .bare = true, .low = 0.5, .high = 255.5};
    const Image image = draw(scene);
    assert_true(image.width == 3 && image.height == 2);
    for (int i = 0; i < 6; i++)
        assert_int_equal(image_pixel(&image, i % 3, 1 - i / 3), 0x010101 * (11 + i % 3 + 2 * (i / 3)));
}

static void each_colour_map_has_its_own_ends(void **state) {
    Scene *scene = *state;
    static const struct {
        const char *name;
        uint32_t low, high;
    } maps[] = {{"viridis", VIRIDIS_LOW, VIRIDIS_HIGH},
                {"magma", 0x000004, 0xfcfdbf},
                {"inferno", 0x000004, 0xfcffa4},
                {"plasma", 0x0d0887, 0xf0f921},
                {"gray", 0, WHITE},
                {"coolwarm", 0x3b4cc0, 0xb40426}};
    scene_add_axis(scene, "x", 2, 2, 1);
    scene_add_array(scene, "u", 0, rising);
    for (int i = 0; i < 6; i++) {
        scene->frame.style = (PictureStyle){.colour_map = maps[i].name, .bare = true};
        const Image image = draw(scene);
        assert_int_equal(image_pixel(&image, 0, 0), maps[i].low);
        assert_int_equal(image_pixel(&image, 1, 0), maps[i].high);
    }
}

static void a_diverging_map_is_centred_on_zero(void **state) {
    Scene *scene = *state;
    scene_add_axis(scene, "x", 3, 1, 1);
    scene_add_number(scene, "u", 0)->array.origin = (double[]){-1, 0, 5};
    scene->frame.style = (PictureStyle){.colour_map = "coolwarm", .bare = true};
    const Image image = draw(scene);
    assert_colour(image_pixel(&image, 1, 0), 0xdddddd);
}

static void extreme_values_are_drawn(void **state) {
    Scene *scene = *state;
    double rows[][2] = {{-1.7e308, 1.7e308}, {-INFINITY, INFINITY}, {1e-290, 2e-290}, {1e9, 1e9 + 1e-4}};
    scene_add_axis(scene, "x", 2, 1, 1);
    scene_add_axis(scene, "y", 1, 1, 1);
    FrameItem *item = scene_add_number(scene, "u", 0);
    for (int i = 0; i < 4; i++) {
        item->array.origin = rows[i];
        const Image image = draw(scene);
        assert_colour(data_pixel(&image, 0.25, 0.5), VIRIDIS_LOW);
        assert_colour(data_pixel(&image, 0.75, 0.5), VIRIDIS_HIGH);
    }
}

static void bad_styles_are_refused(void **state) {
    Scene *scene = *state;
    scene_add_number(scene, "q", 1);
    scene->frame.style = (PictureStyle){.colour_map = "jet"};
    scene_refuse(scene, "a.png", STATUS_BAD_INPUT, "no colour map 'jet'; use one of viridis, magma");
    scene->frame.style = (PictureStyle){.bare = true};
    scene_refuse(scene, "b.png", STATUS_BAD_INPUT, "needs a field");
    scene->frame.style = (PictureStyle){.has_range = true, .low = 1, .high = 0};
    scene_refuse(scene, "c.png", STATUS_BAD_INPUT, "its range, 1..0,");

    scene->frame = (Frame){.items = scene->items, .style.bare = true};
    scene_add_axis(scene, "x", 70000, 1, 1);
    scene_add_array(scene, "u", 0, rising);
    scene_refuse(scene, "a.gif", STATUS_BAD_INPUT, "too large for a GIF");
    scene_write(scene, "d.png", 0);
    scene->frame.style.bare = false;
    scene_refuse(scene, "d.png", STATUS_BAD_INPUT, "another style");
}

// ---- From frame to frame ----

static void a_gif_keeps_its_range_and_a_png_follows_the_latest_frame(void **state) {
    Scene *scene = *state;
    double values[] = {0, 1};
    scene_add_axis(scene, "x", 2, 1, 1);
    scene_add_axis(scene, "y", 1, 1, 1);
    scene_add_number(scene, "u", 0)->array.origin = values;
    for (int frame = 0; frame < 2; frame++) {
        values[1] = 1.0 / (frame + 1);
        scene_write(scene, "a.gif", frame);
        scene_write(scene, "a.png", frame);
        const Image gif = scene_read_gif(scene, "a.gif", frame), png = scene_read_png(scene, "a.png");
        assert_int_equal(gif.frames, frame + 1);
        assert_true(gif.loops);
        assert_colour(data_pixel(&gif, 0.75, 0.5), frame == 0 ? VIRIDIS_HIGH : VIRIDIS_MIDDLE);
        assert_colour(data_pixel(&png, 0.75, 0.5), VIRIDIS_HIGH);
    }
}

// ---- Curves ----

static void arrays_along_one_axis_are_curves_with_a_legend(void **state) {
    Scene *scene = *state;
    scene_add_axis(scene, "x", 100000, 1, 1);
    scene_add_array(scene, "u", 0, half);
    scene_add_array(scene, "v", 1, rising);
    scene->frame.style = (PictureStyle){.has_range = true, .low = 0, .high = 2};
    const Image image = draw(scene);
    assert_colour(data_pixel(&image, 0.1, 0.25), FIRST_CURVE);
    assert_colour(data_pixel(&image, 0.9, 0.451), SECOND_CURVE);
    assert_colour(data_pixel(&image, 0.1, 0.9), WHITE);
    const int right = AXES_LEFT + data_area(&image).width;
    const Rect legend = {right, 0, image.width - right, image.height};
    assert_true(count_pixels(&image, legend, FIRST_CURVE) > 0 &&
                count_pixels(&image, legend, SECOND_CURVE) > 0);
}

static void a_long_history_is_drawn_at_the_end_with_its_spikes_and_gaps(void **state) {
    Scene *scene = *state;
    FrameItem *item = scene_add_number(scene, "q", 0);
    scene->frame.style = (PictureStyle){.has_range = true, .low = -1, .high = 1};
    for (int i = 0; i <= 200000; i++) {
        item->number = i > 125000 && i < 135000 ? NAN : (double)(i == 50001);
        scene_write(scene, "a.png", i);
    }
    assert_int_equal(access("a.png", F_OK), -1);
    scene_close(scene);
    const Image image = scene_read_png(scene, "a.png");
    assert_colour(data_pixel(&image, 0.25, 0.9), FIRST_CURVE);
    assert_colour(data_pixel(&image, 0.9, 0.5), FIRST_CURVE);
    assert_false(is_near(data_pixel(&image, 0.65, 0.5), FIRST_CURVE));
}

static void a_history_grows_in_a_gif(void **state) {
    Scene *scene = *state;
    scene_add_number(scene, "q", 3);
    for (int i = 0; i < 3; i++)
        scene_write(scene, "a.gif", i);
    const Image first = scene_read_gif(scene, "a.gif", 0), last = scene_read_gif(scene, "a.gif", 2);
    assert_int_equal(last.frames, 3);
    assert_in_range(count_pixels(&first, data_area(&first), FIRST_CURVE), 10, 50); // a dot
    assert_colour(data_pixel(&last, 0.9, 0.5), FIRST_CURVE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_map_has_y_upward_uneven_cells_and_grey_gaps),
        SCENE_TEST(the_aspect_is_true_within_reason),
        SCENE_TEST(a_fine_grid_is_averaged),
        SCENE_TEST(the_last_half_cell_of_a_periodic_axis_is_face_zero),
        SCENE_TEST(several_arrays_stand_side_by_side),
        SCENE_TEST(a_bare_picture_is_a_pixel_for_each_cell_of_the_middle_slice),
        SCENE_TEST(each_colour_map_has_its_own_ends),
        SCENE_TEST(a_diverging_map_is_centred_on_zero),
        SCENE_TEST(extreme_values_are_drawn),
        SCENE_TEST(bad_styles_are_refused),
        SCENE_TEST(a_gif_keeps_its_range_and_a_png_follows_the_latest_frame),
        SCENE_TEST(arrays_along_one_axis_are_curves_with_a_legend),
        SCENE_TEST(a_long_history_is_drawn_at_the_end_with_its_spikes_and_gaps),
        SCENE_TEST(a_history_grows_in_a_gif),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
