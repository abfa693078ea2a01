// All that a model's object file needs, beside the runtime, to be a program.
#include <stddef.h>

#include "runtime/host/host.h"

extern const CourantModel courant_model;

int main(void) {
    const RunOptions options = {.out = NULL};
    return (int)host_run(&courant_model, &options);
}
