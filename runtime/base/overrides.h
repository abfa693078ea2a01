// What the command line puts in place of the model's own words.
#pragma once

typedef struct Words {
    const char **items;
    int count;
} Words;

typedef struct Overrides {
    Words settings;                 // name=value; of two for one name, the later counts
    const char *to, *step, *method; // each may be null
    const int *cells;               // for each axis of the grid, whatever its params say; or null
} Overrides;
