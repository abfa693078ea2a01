#include "runtime/host/progress_bar.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/base/resources.h"

static const double delay_seconds = 0.5;
static const double redraw_seconds = 0.1;

static void write_duration(char *text, size_t size, double seconds) {
    seconds = ceil(seconds);
    const double minutes = floor(seconds / 60);
    if (seconds < 60)
        snprintf(text, size, "%.0f s", seconds);
    else if (minutes < 60)
        snprintf(text, size, "%.0f min %02.0f s", minutes, fmod(seconds, 60));
    else if (minutes < 48 * 60)
        snprintf(text, size, "%.0f h %02.0f min", floor(minutes / 60), fmod(minutes, 60));
    else
        snprintf(text, size, "%.3g days", minutes / (24 * 60));
}

void progress_bar_compose(char *line, size_t size, const Progress *progress, double seconds) {
    static const char full[] = "========================";
    const int width = (int)sizeof full - 1;
    const double fraction = (progress->time - progress->start) / (progress->end - progress->start);
    char duration[32];
    if (fraction > 0) {
        write_duration(duration, sizeof duration, seconds * (1 - fraction) / fraction);
        snprintf(line, size, "[%-*.*s] %3.0f%%  t = %.4g  %s left", width, (int)(fraction * width), full,
                 floor(100 * fraction), progress->time, duration);
    } else {
        write_duration(duration, sizeof duration, seconds);
        snprintf(line, size, "t = %.4g  %.0f steps  %s so far", progress->time, progress->steps, duration);
    }
}

static int terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void progress_bar_update(ProgressBar *bar, const Progress *progress) {
    const double now = wall_seconds();
    if (bar->next_seconds == 0)
        *bar = (ProgressBar){.first_seconds = now, .next_seconds = now + delay_seconds};
    if (now < bar->next_seconds)
        return;
    char line[128];
    progress_bar_compose(line, sizeof line, progress, now - bar->first_seconds);
    fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, line); // a line that wrapped could not be erased
    bar->next_seconds = now + redraw_seconds;
    bar->is_drawn = true;
}

void progress_bar_clear(ProgressBar *bar) {
    if (bar->is_drawn)
        fputs("\r\033[K", stderr);
    bar->is_drawn = false;
}
