#include "compiler/commands/view/board.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/commands/exhaustion.h"

enum { MOST_LINE_BYTES = 4096 };

void board_open(Board *board) {
    *board = (Board){.lock = PTHREAD_MUTEX_INITIALIZER, .notices = json_object(), .standing = {"none"}};
}

static void wipe(Board *board) {
    for (int i = 0; i < BOARD_LINES; i++) {
        free(board->lines[i].text);
        board->lines[i].text = NULL;
    }
    for (int i = 0; i < board->series_count; i++)
        series_free(&board->series[i]);
    free(board->series);
    json_decref(board->outline);
    board->line_count = 0;
}

void board_close(Board *board) {
    wipe(board);
    json_decref(board->notices);
}

void board_begin_run(Board *board, json_t *outline, int series_count) {
    pthread_mutex_lock(&board->lock);
    wipe(board);
    board->run++;
    board->outline = outline;
    board->standing = (Standing){.phase = "starting"};
    board->series = or_exit(calloc((size_t)series_count, sizeof *board->series));
    board->series_count = series_count;
    pthread_mutex_unlock(&board->lock);
}

void board_post(Board *board, const char *name, json_t *notice) {
    pthread_mutex_lock(&board->lock);
    json_object_set_new(board->notices, name, notice);
    pthread_mutex_unlock(&board->lock);
}

void board_stand(Board *board, Standing standing) {
    pthread_mutex_lock(&board->lock);
    board->standing = standing;
    board->version++;
    pthread_mutex_unlock(&board->lock);
}

void board_add_line(Board *board, const char *kind, const char *text) {
    char *copy = or_exit(strndup(text, MOST_LINE_BYTES));
    pthread_mutex_lock(&board->lock);
    Line *line = &board->lines[board->line_count++ % BOARD_LINES];
    free(line->text);
    *line = (Line){kind, copy};
    pthread_mutex_unlock(&board->lock);
}

void board_name_series(Board *board, int index, json_t *title, json_t *names) {
    Series series = series_make(title, names);
    pthread_mutex_lock(&board->lock);
    if (index < board->series_count)
        board->series[index] = series;
    else
        series_free(&series);
    pthread_mutex_unlock(&board->lock);
}

void board_add_row(Board *board, int index, const double *row) {
    pthread_mutex_lock(&board->lock);
    if (index < board->series_count)
        series_add(&board->series[index], row);
    pthread_mutex_unlock(&board->lock);
}

// ---- Reports ----

static json_t *report_lines(const Board *board, const json_t *known) {
    const double count = (double)board->line_count;
    const double first = fmin(count, fmax(json_number_or(known, "lines", 0), fmax(0, count - BOARD_LINES)));
    json_t *lines = json_array();
    for (int64_t i = (int64_t)first; i < board->line_count; i++) {
        const Line *line = &board->lines[i % BOARD_LINES];
        json_array_append_new(lines,
                              json_pack("{s:s, s:o}", "kind", line->kind, "text", json_of_text(line->text)));
    }
    return lines;
}

static json_t *report_series(const Board *board, const json_t *known) {
    json_t *all = json_array();
    for (int i = 0; i < board->series_count; i++)
        json_array_append_new(
            all,
            series_report(&board->series[i], json_array_get(json_object_get(known, "series"), (size_t)i)));
    return all;
}

static json_t *report_standing(const Board *board) {
    const Standing *now = &board->standing;
    return json_pack("{s:I, s:I, s:s, s:o, s:o, s:o, s:o, s:b, s:I}", "run", (json_int_t)board->run,
                     "version", (json_int_t)board->version, "phase", now->phase, "start",
                     json_of_number(now->start), "time", json_of_number(now->time), "end",
                     json_of_number(now->end), "steps", json_of_number(now->steps), "is_held", now->is_held,
                     "line_count", (json_int_t)board->line_count);
}

// The report shares values with the board, and so is written before the lock is given up.
void board_report(Board *board, const json_t *known, json_t *report, Bytes *text) {
    pthread_mutex_lock(&board->lock);
    if (json_number_or(known, "run", 0) != (double)board->run) {
        known = NULL;
        json_object_set(report, "outline", board->outline);
    }
    json_object_update(report, board->notices);
    json_object_update_new(report, report_standing(board));
    json_object_set_new(report, "lines", report_lines(board, known));
    json_object_set_new(report, "series", report_series(board, known));
    json_add_to_bytes(text, report);
    json_decref(report);
    pthread_mutex_unlock(&board->lock);
}
