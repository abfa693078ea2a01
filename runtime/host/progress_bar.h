// A line on a terminal that shows how far a run has come and how long it has left.
#pragma once

#include <stdio.h>

#include "runtime/run/listener.h"

typedef struct ProgressBar {
    double first_seconds, next_seconds; // on the wall clock; 0 until the first update
    bool is_drawn;
} ProgressBar;

// Redraws the bar on standard error, if it is time to. A short run never shows it.
void progress_bar_update(ProgressBar *bar, const Progress *progress);
void progress_bar_clear(ProgressBar *bar);

// The text of the bar after `seconds` of work.
void progress_bar_compose(char *line, size_t size, const Progress *progress, double seconds);
