// GIF: an animation that loops. giflib cannot append, so each frame is encoded as a file of its own, whose
// tail is then joined to the file on disk.
#include <errno.h>
#include <gif_lib.h>
#include <stdlib.h>

#include "runtime/io/bytes.h"
#include "runtime/io/disk.h"
#include "runtime/io/format.h"
#include "runtime/io/picture/lettering.h"
#include "runtime/io/picture/palette.h"
#include "runtime/io/picture/picture.h"

enum { FRAME_CENTISECONDS = 5, BITS_IN_INDEX = 8 };

typedef struct Animation {
    const char *path;
    Picture *picture;
    off_t size; // of the file, whose last byte is the trailer
} Animation;

typedef struct Encoding {
    Bytes bytes;
    size_t header_size; // all that comes before the frame
} Encoding;

// ---- Encoding ----

static int collect(GifFileType *gif, const GifByteType *data, int size) {
    bytes_add(gif->UserData, data, (size_t)size);
    return size;
}

static ColorMapObject table_of(const Palette *palette, GifColorType colours[static PALETTE_SIZE]) {
    for (int i = 0; i < PALETTE_SIZE; i++)
        colours[i] =
            (GifColorType){palette->colours[i].red, palette->colours[i].green, palette->colours[i].blue};
    return (ColorMapObject){.ColorCount = PALETTE_SIZE, .BitsPerPixel = BITS_IN_INDEX, .Colors = colours};
}

static bool put_header(GifFileType *gif, const Canvas *canvas, const Palette *palette) {
    static const char looping[] = "NETSCAPE2.0";
    static const GifByteType for_ever[] = {1, 0, 0};
    GifColorType colours[PALETTE_SIZE];
    const ColorMapObject table = table_of(palette, colours);
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, canvas->width, canvas->height, BITS_IN_INDEX, 0, &table) &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, sizeof looping - 1, looping) &&
           EGifPutExtensionBlock(gif, sizeof for_ever, for_ever) && EGifPutExtensionTrailer(gif);
}

static bool put_frame(GifFileType *gif, const Canvas *canvas, Palette *palette) {
    const GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                          .DelayTime = FRAME_CENTISECONDS,
                                          .TransparentColor = NO_TRANSPARENT_COLOR};
    GifByteType extension[4];
    const int extension_size = (int)EGifGCBToExtension(&control, extension);
    GifColorType colours[PALETTE_SIZE];
    const ColorMapObject table = table_of(palette, colours);
    GifPixelType *row = malloc((size_t)canvas->width);
    bool ok = row && EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension_size, extension) &&
              EGifPutImageDesc(gif, 0, 0, canvas->width, canvas->height, false,
                               canvas->has_mixed_colours ? &table : NULL);
    for (int y = 0; ok && y < canvas->height; y++) {
        palette_match(palette, canvas_at(canvas, 0, y), canvas->width, row);
        ok = EGifPutLine(gif, row, canvas->width);
    }
    free(row);
    return ok;
}

// With sizes in range and output to memory, a lack of memory is the only way for giflib to fail.
static bool encode(const Canvas *canvas, Encoding *encoding, Error *error) {
    if (canvas->width > UINT16_MAX || canvas->height > UINT16_MAX)
        return fail(error, STATUS_BAD_INPUT, "%d by %d pixels is too large for a GIF; draw to .png",
                    canvas->width, canvas->height);
    GifFileType *gif = EGifOpen(&encoding->bytes, collect, NULL);
    if (!gif)
        return disk_fail(error, ENOMEM);
    Palette palette;
    palette_init(&palette, canvas->colour_map);
    bool ok = put_header(gif, canvas, &palette);
    encoding->header_size = encoding->bytes.size;
    ok = ok && (!canvas->has_mixed_colours || palette_fit(&palette, canvas)) &&
         put_frame(gif, canvas, &palette);
    ok = EGifCloseFile(gif, NULL) && ok;
    return (ok && !encoding->bytes.out_of_memory) || disk_fail(error, ENOMEM);
}

// ---- The file ----

static bool begin(Animation *animation, const Encoding *encoding, Error *error) {
    animation->size = (off_t)encoding->bytes.size;
    return disk_replace(animation->path, encoding->bytes.data, encoding->bytes.size, error);
}

// The frame's first byte takes the old trailer's place last of all, so the file is valid at every instant.
static bool append(Animation *animation, const Encoding *encoding, Error *error) {
    const int descriptor = disk_open(animation->path, 0, error);
    if (descriptor < 0)
        return false;
    const char *frame = encoding->bytes.data + encoding->header_size;
    const size_t growth = encoding->bytes.size - encoding->header_size - 1;
    const bool ok = disk_write_at(descriptor, animation->size, frame + 1, growth, error) &&
                    disk_write_at(descriptor, animation->size - 1, frame, 1, error);
    if (ok)
        animation->size += (off_t)growth;
    else
        disk_cut(descriptor, animation->size);
    return disk_close(descriptor, ok, error);
}

// ---- The format ----

static void *create_gif(const char *path, const Frame *frame, Error *error) {
    Picture *picture = picture_create(frame, PICTURE_MOVING, error);
    if (!picture)
        return NULL;
    Animation *animation = malloc(sizeof *animation);
    if (!animation) {
        picture_free(picture);
        disk_fail(error, ENOMEM);
        return NULL;
    }
    *animation = (Animation){.path = path, .picture = picture};
    return animation;
}

static bool write_gif(void *writer, const Frame *frame, Error *error) {
    Animation *animation = writer;
    Canvas canvas = {0};
    Encoding encoding = {0};
    const bool ok = picture_draw(animation->picture, frame, &canvas, error) &&
                    encode(&canvas, &encoding, error) &&
                    (animation->size == 0 ? begin : append)(animation, &encoding, error);
    bytes_free(&encoding.bytes);
    canvas_free(&canvas);
    return ok;
}

static bool settle_gif(void *writer, off_t *size, Error *error) {
    (void)error;
    *size = ((const Animation *)writer)->size;
    return true;
}

static void keep_gif(void *writer, Archive *archive) {
    picture_keep(((Animation *)writer)->picture, archive);
}

static bool rewind_gif(void *writer, off_t size, Error *error) {
    static const char trailer = ';';
    Animation *animation = writer;
    animation->size = size;
    return disk_rewind(animation->path, size, size - 1, &trailer, 1, error);
}

static bool close_gif(void *writer, Error *error) {
    (void)error;
    Animation *animation = writer;
    picture_free(animation->picture);
    free(animation);
    return true;
}

const FileFormat file_format_gif = {
    .ending = ".gif",
    .check_text = lettering_check,
    .create = create_gif,
    .write = write_gif,
    .settle = settle_gif,
    .keep = keep_gif,
    .rewind = rewind_gif,
    .close = close_gif,
};
