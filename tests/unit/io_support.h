// What the tests of output files share: a scratch folder, frames to write, and readers.
#pragma once

#include "runtime/io/files.h" // before cmocka, whose macro `fail` would break the runtime's declaration

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { SCENE_MAX_ITEMS = 10, SCENE_MAX_BLOCKS = 64 };

// A run in an empty current folder, and the frame that it writes.
typedef struct Scene {
    Files *files;
    Error error;
    Frame frame;
    FrameItem items[SCENE_MAX_ITEMS];
    void *blocks[SCENE_MAX_BLOCKS]; // freed with the scene
    int block_count;
    char folder[256];
    int home; // the folder to go back to
} Scene;

int scene_set_up(void **state);
int scene_tear_down(void **state);
#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, scene_set_up, scene_tear_down)

typedef double Formula(double x, double y, double z);

void *scene_allocate(Scene *scene, size_t size); // zeroed
// An axis from 0 to `length`. A `power` other than 1 stretches it.
FrameAxis *scene_add_axis(Scene *scene, const char *name, int cells, double length, double power);
FrameItem *scene_add_number(Scene *scene, const char *name, double number);
// Its rows and planes are padded with a value that no test expects.
FrameItem *scene_add_array(Scene *scene, const char *name, CourantStagger stagger, Formula *formula);

void scene_write(Scene *scene, const char *name, double time);
void scene_refuse(Scene *scene, const char *name, Status status, const char *words);
void scene_close(Scene *scene); // and starts another run

typedef struct Image {
    int width, height;
    int frames; // of a GIF
    bool loops;
    uint8_t *pixels; // red, green and blue
} Image;

char *scene_read_text(Scene *scene, const char *name);
Image scene_read_png(Scene *scene, const char *name);
Image scene_read_gif(Scene *scene, const char *name, int frame);
uint32_t image_pixel(const Image *image, int x, int y); // 0xRRGGBB

// How many frames a file holds, as its own library reads it. Those of a CSV file are its rows.
int scene_count_frames(Scene *scene, const char *name);
