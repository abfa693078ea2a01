#include "runtime/time/surge.h"

#include <stdlib.h>

static const double slight_change = 1e-3;

bool surge_open(Surge *surge, const Scheme *scheme) {
    *surge = (Surge){.scheme = scheme,
                     .speeds = run_allocate(scheme->unknowns.run, scheme->unknowns.count, sizeof(Speeds))};
    return surge->speeds != NULL;
}

void surge_close(Surge *surge) {
    free(surge->speeds);
}

double surge_factor(const Surge *surge, double step, const double *sizes) {
    double factor = 0;
    for (int32_t i = 0; i < surge->scheme->unknowns.count; i++) {
        const double change = surge->scheme->estimates[i].error;
        const double own = change / (step * surge->speeds[i].usual);
        if (own > factor && (!sizes || change > slight_change * sizes[i]))
            factor = own;
    }
    return factor;
}

void surge_note_step(Surge *surge, double step) {
    for (int32_t i = 0; i < surge->scheme->unknowns.count; i++) {
        const double speed = surge->scheme->estimates[i].error / step;
        if (speed > surge->speeds[i].recent)
            surge->speeds[i].recent = speed;
    }
}

// A speed is remembered for a few checks, or each swing of an oscillation would be a surge.
void surge_note_check(Surge *surge) {
    for (int32_t i = 0; i < surge->scheme->unknowns.count; i++) {
        Speeds *speeds = &surge->speeds[i];
        if (speeds->recent > 0)
            *speeds =
                (Speeds){.usual = speeds->recent > speeds->usual / 2 ? speeds->recent : speeds->usual / 2};
    }
}

void surge_keep(Surge *surge, Archive *archive) {
    for (int32_t i = 0; i < surge->scheme->unknowns.count; i++) {
        archive_number(archive, "surge usual", &surge->speeds[i].usual);
        archive_number(archive, "surge recent", &surge->speeds[i].recent);
    }
}
