// What a file format provides. To add one, write its file and list it in format.c or picture/formats.c.
#pragma once

#include <sys/types.h>

#include "runtime/io/archive.h"
#include "runtime/io/frame.h"

// A writer is a format's own record of one file. It only ever meets frames with the same items as its
// first, and after a failure it is only closed. Its errors give the reason alone: the caller names the file.
typedef struct FileFormat {
    const char *ending;
    // So many bytes at the start and at the end of the file are rewritten as it grows.
    off_t changing_start, changing_end;
    bool cannot_resume; // a checkpoint cannot take the file up again
    // It reads arrays in order, reaches for their points through their windows, and keeps no frame unless
    // frame_was_read says so.
    bool takes_windows;
    // Whether the library or program that it needs is there; null if it needs none.
    bool (*is_available)(Error *error);
    // Whether it can draw each character of the text; null if it draws none.
    bool (*check_text)(const char *text, Error *error);
    // Prepares for frames like `frame`, or gives null. `path` is absolute, and outlives the writer.
    void *(*create)(const char *path, const Frame *frame, Error *error);
    // A failure must leave the earlier frames whole.
    bool (*write)(void *writer, const Frame *frame, Error *error);
    // Gives up the file's descriptor until the next write; null if none is kept between writes.
    bool (*rest)(void *writer, Error *error);
    // Hands all its frames to the system, and gives the file's size; null if frames are not appended.
    bool (*settle)(void *writer, off_t *size, Error *error);
    // Writes or reads what the writer remembers beside that size. It must leave the file alone. May be null.
    void (*keep)(void *writer, Archive *archive);
    // Takes a new writer, which has read that, back to when the file had this size. May be null.
    bool (*rewind)(void *writer, off_t size, Error *error);
    // Frees the writer, even on failure.
    bool (*close)(void *writer, Error *error);
} FileFormat;

extern const FileFormat file_format_netcdf, file_format_csv, file_format_npy, file_format_pvd,
    file_format_obj;
extern const FileFormat file_format_png, file_format_gif, file_format_mp4;

// The formats that draw, up to a null. They are apart so that a program which draws nothing need not link
// them.
extern const FileFormat *const courant_picture_formats[];

// Gives null if no format has the name's ending. `pictures` is that list, or null.
const FileFormat *file_format_of(const char *name, const FileFormat *const *pictures, Error *error);
