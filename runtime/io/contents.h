// What a file holds: its first frame fixes that, and every later one must agree.
#pragma once

#include "runtime/io/archive.h"
#include "runtime/io/frame.h"

typedef struct Contents Contents;

// Gives null if memory runs out. Release it with free.
Contents *contents_of(const Frame *frame);

void contents_write(const Contents *contents, Archive *archive);

// Gives `frame`, which has its axes, the style and items of the next contents in the archive, but no values.
// The caller frees the items.
FrameItem *contents_read(Archive *archive, Frame *frame);

bool contents_match(const Contents *contents, const Frame *frame, Error *error);

// For formats that hold things by name: fails if two items share one, or an item is called `t`.
bool contents_check_names(const Frame *frame, Error *error);

// Fails if an item has the name of this coordinate.
bool contents_check_coordinate(const Frame *frame, const char *coordinate, Error *error);
