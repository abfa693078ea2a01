// Holds the centre of a plate at a set temperature, by turning its heater up and down.
//
//   courant build --lib plate.pde
//   cc thermostat.c -L. -lplate -Wl,-rpath,'$ORIGIN' -o thermostat
#include <stdio.h>
#include <stdlib.h>

#include "plate.h"

enum { CELLS = 65, ROUNDS = 80 };

static const double wanted = 0.25, period = 0.25, gain = 4, integral_gain = 3;

static int regulate(CourantRun *run) {
    static double temperature[CELLS][CELLS];
    double accumulated = 0;
    int status = courant_set(run, "n", CELLS);
    for (int round = 1; round <= ROUNDS && status == COURANT_OK; round++) {
        const double shortfall = wanted - temperature[CELLS / 2][CELLS / 2];
        accumulated += shortfall * period;
        status = courant_set(run, "power", (gain * shortfall) + (integral_gain * accumulated));
        if (status == COURANT_OK)
            status = courant_advance_to(run, round * period);
        if (status == COURANT_OK)
            status = courant_read(run, "T", &temperature[0][0], (size_t)CELLS * CELLS);
        if (status == COURANT_OK && round % 10 == 0)
            printf("t = %4.1f  centre = %.4f\n", courant_time(run), temperature[CELLS / 2][CELLS / 2]);
    }
    return status;
}

int main(void) {
    CourantRun *run = courant_create(plate_program());
    const int status = regulate(run);
    if (status != COURANT_OK)
        fprintf(stderr, "thermostat: %s\n", courant_error(run));
    return courant_destroy(run) == COURANT_OK && status == COURANT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
