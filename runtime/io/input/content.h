// The bytes of a user's file.
#pragma once

#include <stddef.h>

#include "runtime/base/error.h"

typedef struct Content {
    const unsigned char *bytes;
    size_t size;
} Content;

// Refuses an empty file. Errors give the reason alone: the caller names the file.
bool content_map(Content *content, const char *path, Error *error);
void content_unmap(Content content);
