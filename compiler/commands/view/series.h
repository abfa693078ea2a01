// Numbers against time, in bounded memory: when it is full, every second row is dropped.
#pragma once

#include "compiler/commands/view/json.h"

typedef struct Series {
    json_t *title, *names; // the first name is that of the time
    int width;
    Bytes rows;
    int64_t offered, stride; // it keeps one of every `stride` rows that it is offered
    bool ends_on_extra;      // the latest row is always kept, until the next takes its place
} Series;

// Takes over the title and the names.
Series series_make(json_t *title, json_t *names);
void series_free(Series *series);

void series_add(Series *series, const double *row);

// The rows that follow those which the reader has. `known` has the `stride` and `count` of an earlier report.
json_t *series_report(const Series *series, const json_t *known);
