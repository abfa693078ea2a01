#include "tests/unit/io_support.h"

#include <fcntl.h>
#include <ftw.h>
#include <gif_lib.h>
#include <math.h>
#include <netcdf.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// ---- The scene ----

int scene_set_up(void **state) {
    Scene *scene = calloc(1, sizeof *scene);
    if (!scene)
        return -1;
    *state = scene;
    const char *temporary = getenv("TMPDIR");
    snprintf(scene->folder, sizeof scene->folder, "%s/courant-io-XXXXXX", temporary ? temporary : "/tmp");
    scene->home = open(".", O_RDONLY | O_CLOEXEC);
    scene->files = files_create(NULL, courant_picture_formats);
    scene->frame.items = scene->items;
    return scene->files && mkdtemp(scene->folder) ? chdir(scene->folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int scene_tear_down(void **state) {
    Scene *scene = *state;
    const bool closed = files_close(scene->files, &scene->error);
    const bool removed =
        fchdir(scene->home) == 0 && nftw(scene->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0;
    close(scene->home);
    for (int i = 0; i < scene->block_count; i++)
        free(scene->blocks[i]);
    free(scene);
    return closed && removed ? 0 : -1;
}

void *scene_allocate(Scene *scene, size_t size) {
    void *block = scene->block_count < SCENE_MAX_BLOCKS ? calloc(1, size) : NULL;
    if (!block)
        abort();
    scene->blocks[scene->block_count++] = block;
    return block;
}

FrameAxis *scene_add_axis(Scene *scene, const char *name, int cells, double length, double power) {
    double *faces = scene_allocate(scene, (2 * (size_t)cells + 1) * sizeof *faces),
           *centres = faces + cells + 1;
    for (int i = 0; i < cells; i++) {
        faces[i + 1] = length * pow((i + 1.0) / cells, power);
        centres[i] = (faces[i] + faces[i + 1]) / 2;
    }
    FrameAxis *axis = &scene->frame.axes[scene->frame.axis_count++];
    *axis = (FrameAxis){.name = name, .cells = cells, .centres = centres, .faces = faces};
    return axis;
}

FrameItem *scene_add_number(Scene *scene, const char *name, double number) {
    FrameItem *item = &scene->items[scene->frame.item_count++];
    *item = (FrameItem){.name = name, .number = number};
    return item;
}

static double value_at(const Frame *frame, CourantStagger stagger, Formula *formula, const int64_t index[]) {
    const double padding = -777;
    double position[COURANT_MAX_AXES] = {0};
    for (int a = 0; a < frame->axis_count && a < COURANT_MAX_AXES; a++) {
        const FrameAxis *axis = &frame->axes[a];
        const bool on_faces = stagger & (1U << a);
        if (index[a] >= axis->cells + (on_faces && !axis->periodic))
            return padding;
        position[a] = (on_faces ? axis->faces : axis->centres)[index[a]];
    }
    return formula(position[0], position[1], position[2]);
}

FrameItem *scene_add_array(Scene *scene, const char *name, CourantStagger stagger, Formula *formula) {
    const Frame *frame = &scene->frame;
    int64_t extent[COURANT_MAX_AXES];
    for (int a = 0; a < COURANT_MAX_AXES; a++)
        extent[a] = a < frame->axis_count ? frame->axes[a].cells + 3 : 1;
    const int64_t plane = extent[0] * extent[1], count = plane * extent[2];
    void *values =
        scene_allocate(scene, (size_t)count * (frame->single_precision ? sizeof(float) : sizeof(double)));
    for (int64_t n = 0; n < count; n++) {
        const int64_t index[] = {n % extent[0], n % plane / extent[0], n / plane};
        const double value = value_at(frame, stagger, formula, index);
        if (frame->single_precision)
            ((float *)values)[n] = (float)value;
        else
            ((double *)values)[n] = value;
    }
    FrameItem *item = scene_add_number(scene, name, 0);
    item->array = (CourantArray){values, {extent[0], plane}};
    item->stagger = stagger;
    return item;
}

// ---- Writing ----

void scene_write(Scene *scene, const char *name, double time) {
    scene->frame.time = time;
    if (!files_write(scene->files, name, &scene->frame, &scene->error))
        fail_msg("%s", scene->error.message);
}

void scene_refuse(Scene *scene, const char *name, Status status, const char *words) {
    assert_false(files_write(scene->files, name, &scene->frame, &scene->error));
    if (!strstr(scene->error.message, name) || !strstr(scene->error.message, words))
        fail_msg("\"%s\" lacks \"%s\" or \"%s\"", scene->error.message, name, words);
    assert_int_equal(scene->error.status, status);
}

void scene_close(Scene *scene) {
    const bool closed = files_close(scene->files, &scene->error);
    scene->files = files_create(NULL, courant_picture_formats);
    if (!closed)
        fail_msg("%s", scene->error.message);
}

// ---- Reading ----

char *scene_read_text(Scene *scene, const char *name) {
    struct stat status = {0};
    assert_int_equal(stat(name, &status), 0);
    char *text = scene_allocate(scene, (size_t)status.st_size + 1);
    const int descriptor = open(name, O_RDONLY | O_CLOEXEC);
    assert_true(descriptor >= 0 && read(descriptor, text, (size_t)status.st_size) == status.st_size &&
                close(descriptor) == 0);
    return text;
}

Image scene_read_png(Scene *scene, const char *name) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, name));
    png.format = PNG_FORMAT_RGB;
    uint8_t *pixels = scene_allocate(scene, (size_t)3 * png.width * png.height);
    assert_true(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    return (Image){.width = (int)png.width, .height = (int)png.height, .frames = 1, .pixels = pixels};
}

static bool loops_for_ever(const SavedImage *first) {
    const ExtensionBlock *blocks = first->ExtensionBlocks;
    return first->ExtensionBlockCount >= 2 && blocks[0].ByteCount == 11 && blocks[1].ByteCount == 3 &&
           memcmp(blocks[0].Bytes, "NETSCAPE2.0", 11) == 0 && memcmp(blocks[1].Bytes, "\1\0\0", 3) == 0;
}

Image scene_read_gif(Scene *scene, const char *name, int frame) {
    GifFileType *gif = DGifOpenFileName(name, NULL);
    assert_non_null(gif);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    assert_true(frame < gif->ImageCount);
    const SavedImage *saved = &gif->SavedImages[frame];
    assert_true(saved->ImageDesc.Width == gif->SWidth && saved->ImageDesc.Height == gif->SHeight);
    const size_t count = (size_t)gif->SWidth * (size_t)gif->SHeight;
    const Image image = {gif->SWidth, gif->SHeight, gif->ImageCount, loops_for_ever(gif->SavedImages),
                         scene_allocate(scene, 3 * count)};
    for (size_t i = 0; i < count; i++)
        memcpy(image.pixels + 3 * i, &gif->SColorMap->Colors[saved->RasterBits[i]], 3);
    DGifCloseFile(gif, NULL);
    return image;
}

uint32_t image_pixel(const Image *image, int x, int y) {
    assert_true(x >= 0 && x < image->width && y >= 0 && y < image->height);
    const uint8_t *pixel = image->pixels + 3 * ((size_t)y * (size_t)image->width + (size_t)x);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static int count_records(const char *name) {
    int id = 0, unlimited = 0;
    size_t length = 0;
    assert_int_equal(nc_open(name, NC_NOWRITE, &id), NC_NOERR);
    assert_int_equal(nc_inq_unlimdim(id, &unlimited), NC_NOERR);
    assert_int_equal(nc_inq_dimlen(id, unlimited, &length), NC_NOERR);
    assert_int_equal(nc_close(id), NC_NOERR);
    return (int)length;
}

static int count_rows(const char *text) {
    int lines = 0;
    for (const char *next = text; *next; next++)
        lines += *next == '\n';
    assert_true(lines > 0 && text[strlen(text) - 1] == '\n');
    return lines - 1;
}

int scene_count_frames(Scene *scene, const char *name) {
    if (strstr(name, ".nc"))
        return count_records(name);
    if (strstr(name, ".csv"))
        return count_rows(scene_read_text(scene, name));
    return (strstr(name, ".gif") ? scene_read_gif(scene, name, 0) : scene_read_png(scene, name)).frames;
}
