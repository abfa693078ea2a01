// MP4: a video, which ffmpeg encodes. It is written in fragments, which stay playable whatever happens later,
// and at the end is repacked in the plain layout that editors and slide programs expect.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/io/disk.h"
#include "runtime/io/ffmpeg.h"
#include "runtime/io/format.h"
#include "runtime/io/picture/lettering.h"
#include "runtime/io/picture/picture.h"

_Static_assert(sizeof(Colour) == 3, "a canvas's pixels are handed over as they are");

typedef struct Video {
    const char *path;
    Picture *picture;
    Ffmpeg encoder;
    int width, height;
} Video;

// With this prefix, ffmpeg takes no part of a name for an option or a protocol.
typedef struct Address {
    char text[sizeof "file:" + PATH_MAX + 32];
} Address;

static Address address_of(const char *path) {
    Address address;
    snprintf(address.text, sizeof address.text, "file:%s", path);
    return address;
}

#define QUIET_FFMPEG "ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y"

// The codec is left to ffmpeg, which takes H.264 if it has it. Players need yuv420p, and that needs even
// sizes. The bytes depend on the count of threads, so it is fixed.
static bool start_encoder(Video *video, const Canvas *canvas, Error *error) {
    static const char filters[] = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,"
                                  "scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p";
    video->width = canvas->width;
    video->height = canvas->height;
    char size[32];
    snprintf(size, sizeof size, "%dx%d", canvas->width, canvas->height);
    const Address address = address_of(video->path);
    // clang-format off
    const char *const arguments[] = {
        QUIET_FFMPEG,
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", size, "-framerate", "20", "-i", "pipe:0",
        "-vf", filters, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        "-crf", "18", "-preset", "veryfast", "-bf", "0", "-threads", "2",
        "-f", "mp4", "-movflags", "empty_moov", "-frag_duration", "1000000", "-flush_packets", "1",
        address.text, NULL};
    // clang-format on
    return ffmpeg_start(&video->encoder, arguments, error);
}

// If this fails, as when the disk has no room for a copy, the fragments stay. They have every frame.
static void repack(const char *path) {
    struct stat status;
    char aside[PATH_MAX];
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        snprintf(aside, sizeof aside, "%s.%d.part", path, gettid()) >= PATH_MAX)
        return;
    const Address from = address_of(path), to = address_of(aside);
    const char *const arguments[] = {QUIET_FFMPEG, "-f",    "mp4", "-i",  from.text,
                                     "-codec",     "copy",  "-f",  "mp4", "-movflags",
                                     "faststart",  to.text, NULL};
    Ffmpeg packer;
    Error ignored;
    if (!ffmpeg_start(&packer, arguments, &ignored) || !ffmpeg_finish(&packer, &ignored) ||
        rename(aside, path) != 0)
        unlink(aside);
}

static bool encode(Video *video, const Canvas *canvas, Error *error) {
    if (!video->encoder.process && !start_encoder(video, canvas, error))
        return false;
    if (canvas->width != video->width || canvas->height != video->height)
        return fail(error, STATUS_BAD_INPUT, "its earlier frames have another size; use another file");
    const size_t size = (size_t)canvas->width * (size_t)canvas->height * sizeof(Colour);
    return ffmpeg_feed(&video->encoder, canvas->pixels, size, error);
}

// ---- The format ----

static void *create_mp4(const char *path, const Frame *frame, Error *error) {
    Picture *picture = picture_create(frame, PICTURE_MOVING, error);
    if (!picture)
        return NULL;
    Video *video = malloc(sizeof *video);
    if (!video) {
        picture_free(picture);
        disk_fail(error, ENOMEM);
        return NULL;
    }
    *video = (Video){.path = path, .picture = picture};
    return video;
}

static bool write_mp4(void *writer, const Frame *frame, Error *error) {
    Video *video = writer;
    Canvas canvas = {0};
    const bool ok = picture_draw(video->picture, frame, &canvas, error) && encode(video, &canvas, error);
    canvas_free(&canvas);
    return ok;
}

static bool close_mp4(void *writer, Error *error) {
    Video *video = writer;
    const bool was_running = video->encoder.process != 0;
    const bool ok = !was_running || ffmpeg_finish(&video->encoder, error);
    if (was_running && ok)
        repack(video->path);
    picture_free(video->picture);
    free(video);
    return ok;
}

const FileFormat file_format_mp4 = {
    .ending = ".mp4",
    .cannot_resume = true,
    .is_available = ffmpeg_is_available,
    .check_text = lettering_check,
    .create = create_mp4,
    .write = write_mp4,
    .close = close_mp4,
};
