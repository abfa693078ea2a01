// From a checked program to the files of a native program or a library.
#pragma once

#include "compiler/commands/text.h"
#include "compiler/ir/program.h"
#include "runtime/base/error.h"

typedef struct Order {
    const char *folder; // empty, or ending in a slash
    const char *name;
    bool is_library;
    int lowest_level, highest_level; // of x86-64; 0 on other processors
} Order;

// Without their folder.
Strings products_named(Arena *arena, const Order *order);

// No file is replaced until all have been made.
bool products_make(Program *program, const Order *order, Error *error);
