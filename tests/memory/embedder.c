// Uses models/embedded.pde as a library, and stops at the first call that fails.
#include <stdio.h>

#include "runtime/include/courant.h"

const struct CourantProgram *embedded_program(void);

static int use(CourantRun *run) {
    double u[4] = {1, 2, 3, 4};
    int status = courant_set(run, "rate", 2);
    status = status ? status : courant_configure(run, "checkpoint", "run.ckpt");
    status = status ? status : courant_write(run, "u", u, 4);
    status = status ? status : courant_advance(run, 1);
    status = status ? status : courant_configure(run, "set", "name=second");
    status = status ? status : courant_set(run, "rate", 3);
    status = status ? status : courant_advance_to(run, 1);
    status = status ? status : courant_read(run, "u", u, 4);
    if (status)
        fprintf(stderr, "%s\n", courant_error(run));
    else
        printf("%.17g\n", u[3]);
    return status;
}

static void hear(void *user, int kind, const char *text) {
    (void)user;
    fprintf(kind == COURANT_PRINT ? stdout : stderr, "%s\n", text);
}

int main(void) {
    CourantRun *run = courant_create(embedded_program());
    if (!run) {
        fputs("no memory for a run\n", stderr);
        return COURANT_RUN_FAILED;
    }
    courant_listen(run, hear, NULL);
    const int status = use(run);
    const int last_status = courant_destroy(run);
    return status ? status : last_status;
}
