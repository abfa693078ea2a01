// The files in page/, which are built into the program.
#pragma once

typedef struct Asset {
    const char *name, *type, *text;
} Asset;

const Asset *asset_named(const char *name); // null if there is none; the page itself has the empty name
