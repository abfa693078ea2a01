// Turns the frames of one file into pixels, whatever its format: chooses the kind of plot and its ranges, and
// remembers what later frames need.
#pragma once

#include "runtime/io/archive.h"
#include "runtime/io/frame.h"
#include "runtime/io/picture/canvas.h"

typedef struct Picture Picture;

typedef enum PictureMotion {
    PICTURE_STILL,  // each frame's ranges fit its own data
    PICTURE_MOVING, // ranges stay steady from frame to frame
} PictureMotion;

// For frames with the same items as `frame`. Gives null on failure.
Picture *picture_create(const Frame *frame, PictureMotion motion, Error *error);
void picture_free(Picture *picture);

// Fills a canvas of all zeros, which must then be freed even on failure. All frames come out the same size.
bool picture_draw(Picture *picture, const Frame *frame, Canvas *canvas, Error *error);

// A history is a picture of numbers against time. Its frames can be recorded, and drawn later all at once.
bool picture_is_history(const Picture *picture);
bool picture_record(Picture *picture, const Frame *frame, Error *error);
bool picture_draw_history(Picture *picture, Canvas *canvas, Error *error);

// Writes or reads what it remembers of earlier frames.
void picture_keep(Picture *picture, Archive *archive);
