#include "compiler/commands/view/series.h"

#include <string.h>

#include "runtime/domain/box.h"
#include "runtime/host/exhaustion.h"

enum { MOST_ROWS = 16384, MOST_NUMBERS = 1 << 20, MOST_NUMBERS_REPORTED = 1 << 13 };

Series series_make(json_t *title, json_t *names) {
    return (Series){.title = title, .names = names, .width = (int)json_array_size(names), .stride = 1};
}

void series_free(Series *series) {
    json_decref(series->title);
    json_decref(series->names);
    bytes_free(&series->rows);
    *series = (Series){0};
}

static size_t row_size(const Series *series) {
    return (size_t)series->width * sizeof(double);
}

static int64_t row_count(const Series *series) {
    return (int64_t)(series->rows.size / row_size(series));
}

static double *row_at(const Series *series, int64_t index) {
    return (double *)series->rows.data + (index * series->width);
}

static void thin(Series *series) {
    const int64_t kept = (row_count(series) + 1) / 2;
    for (int64_t i = 1; i < kept; i++)
        memcpy(row_at(series, i), row_at(series, 2 * i), row_size(series));
    series->rows.size = (size_t)kept * row_size(series);
    series->stride *= 2;
}

void series_add(Series *series, const double *row) {
    if (series->width == 0)
        return;
    if (series->ends_on_extra)
        series->rows.size -= row_size(series);
    if (row_count(series) >= MOST_ROWS || series->rows.size >= MOST_NUMBERS * sizeof(double))
        thin(series);
    bytes_add(&series->rows, row, row_size(series));
    if (series->rows.out_of_memory)
        host_exit_for_memory();
    series->ends_on_extra = series->offered++ % series->stride != 0;
}

json_t *series_report(const Series *series, const json_t *known) {
    if (series->width == 0)
        return json_null();
    const int64_t count = row_count(series), settled = count - series->ends_on_extra;
    const double had = json_number_or(known, "count", 0);
    const bool goes_on = json_number_or(known, "stride", 0) == (double)series->stride && had >= 0;
    const int64_t first = goes_on && had <= (double)settled ? (int64_t)had : 0;
    const int64_t end = index_min(count, first + 2 + (MOST_NUMBERS_REPORTED / series->width));
    json_t *rows = json_array();
    for (int64_t i = first; i < end; i++)
        json_array_append_new(rows, json_of_numbers(row_at(series, i), series->width));
    return json_pack("{s:O, s:O, s:I, s:I, s:I, s:b, s:o}", "title", series->title, "names", series->names,
                     "stride", (json_int_t)series->stride, "first", (json_int_t)first, "count",
                     (json_int_t)index_min(end, settled), "has_more", end < count, "rows", rows);
}
