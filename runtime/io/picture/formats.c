#include "runtime/io/format.h"

const FileFormat *const courant_picture_formats[] = {&file_format_png, &file_format_gif, &file_format_mp4,
                                                     NULL};
