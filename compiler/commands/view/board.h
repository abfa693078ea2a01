// What the page may read at any time, however busy the run is. Any thread may call these.
#pragma once

#include <pthread.h>

#include "compiler/commands/view/series.h"

enum { BOARD_LINES = 400 };

typedef struct Line {
    const char *kind;
    char *text;
} Line;

typedef struct Standing {
    const char *phase; // "none", "starting", "running", "ended" or "failed"
    double start, time, end, steps;
    bool is_held; // back, to be watchable
} Standing;

typedef struct Board {
    pthread_mutex_t lock;
    int64_t run;     // counts them
    int64_t version; // grows whenever the fields may have changed
    json_t *outline; // of the run's model
    json_t *notices; // whatever else the page is told, by name
    Standing standing;
    Line lines[BOARD_LINES]; // the latest, in a ring
    int64_t line_count;
    Series *series;
    int series_count;
} Board;

void board_open(Board *board);
void board_close(Board *board);

// Wipes what the last run left. It takes over the outline.
void board_begin_run(Board *board, json_t *outline, int series_count);

void board_post(Board *board, const char *name, json_t *notice); // takes it over
void board_stand(Board *board, Standing standing);
void board_add_line(Board *board, const char *kind, const char *text);

// The first row of a series must follow its naming, which takes over the title and the names.
void board_name_series(Board *board, int index, json_t *title, json_t *names);
void board_add_row(Board *board, int index, const double *row);

// Writes what is new to a reader who has what `known` says: a `run`, its `lines` and its `series`.
// It takes over `report`, and adds to what that holds.
void board_report(Board *board, const json_t *known, json_t *report, Bytes *text);
