#include "runtime/domain/storage.h"

#include <math.h>

#include "runtime/domain/guard.h"

enum { LINE = COURANT_ALIGNMENT };

// All in cache lines, and in doubles so that nothing overflows before the grid is known to fit.
typedef struct Layout {
    double row, plane;
    double origin; // from the start of a buffer
    double pitch;  // from one buffer to the next
} Layout;

static double points_with_halo(const DomainAxis *axis) {
    return axis->form ? (double)(axis->cells + 2 * axis->halo + 1) : 1;
}

// Rows or planes that lie a power of two apart compete for the same few sets of the cache.
static double off_powers_of_two(double lines) {
    return fmod(lines, 4) == 0 && lines >= 16 ? lines + 1 : lines;
}

// The same goes for the same point of different buffers. Caches repeat every 64 lines (L1) and about every
// 1024 (L2), and 615 is near the golden section of both, which spreads any number of buffers evenly.
static double staggered(double lines) {
    if (lines < 64)
        return lines;
    const double period = lines < 4096 ? 64 : 1024;
    return ceil(lines / period) * period + fmod(615, period);
}

// What a guarded layout adds after each row, after each plane, and on both sides of each buffer.
enum { GUARD_POINTS = 3 * COURANT_MAX_LANES, GUARD_ROWS = 2 * COURANT_BAND_ROWS, GUARD_PLANES = 2 };

// A row's low halo lies at the end of the row before it, and what a kernel reads past a row is the next one.
static Layout lay_out(const Storage *storage, const Domain *domain) {
    const DomainAxis *axes = domain->axes;
    const double lines_per_point = (double)storage->point_size / LINE;
    const double grain = storage->accelerator ? 2 : 1; // a GPU's cache line is two of the host's
    const double before =
        fmax((double)axes[0].halo, domain->set_count > 0); // a sum reads the point before a set
    const bool has_gaps = is_guarded(storage);
    const double row_points = points_with_halo(&axes[0]) + (has_gaps ? GUARD_POINTS : 0);
    Layout layout;
    layout.row = off_powers_of_two(ceil(row_points * lines_per_point / grain)) * grain;
    layout.plane = layout.row * (points_with_halo(&axes[1]) + (has_gaps && axes[1].form ? GUARD_ROWS : 0));
    if (!storage->accelerator) // OpenCL copies boxes only of planes that are whole rows
        layout.plane = off_powers_of_two(layout.plane);
    const double gap = has_gaps ? GUARD_PLANES * layout.plane : 0;
    const double lead = gap + (ceil(before * lines_per_point / grain) * grain);
    const double tail = gap + ceil(COURANT_MAX_LANES * lines_per_point);
    layout.origin = lead + layout.row * (double)axes[1].halo + layout.plane * (double)axes[2].halo;
    const double set_end = layout.origin + ceil((double)domain->largest_set * lines_per_point);
    layout.pitch = staggered(fmax(lead + layout.plane * points_with_halo(&axes[2]), set_end) + tail);
    return layout;
}

ArrayLayout storage_layout(const Storage *storage, const Domain *domain) {
    const Layout layout = lay_out(storage, domain);
    const int64_t points_per_line = LINE / (int64_t)storage->point_size;
    return (ArrayLayout){(int64_t)layout.origin * points_per_line, (int64_t)layout.row * points_per_line,
                         (int64_t)layout.plane * points_per_line};
}

double storage_span(const Storage *storage, const Domain *domain, int32_t buffer_count) {
    return lay_out(storage, domain).pitch * LINE * buffer_count;
}

double storage_bytes(const Storage *storage, const Domain *domain, int32_t buffer_count) {
    return storage_span(storage, domain, buffer_count) * split_share(&domain->split);
}
