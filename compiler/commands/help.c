#include <stdarg.h>
#include <stdio.h>

#include "compiler/commands/commands.h"
#include "runtime/host/host.h"

int print_help(void) {
    printf(
        "Courant simulates physics from equations written as in a textbook.\n"
        "\n"
        "usage: courant run MODEL.pde [options]    (or: courant MODEL.pde; - reads standard input)\n"
        "       courant check MODEL.pde [options]  show errors and warnings, without running\n"
        "       courant test PATH... [--update]    run models against their expectations and golden outputs\n"
        "       courant --help | --version\n"
        "\n"
        "options of run and check:\n"
        "  --set NAME=VALUE    replace a param\n"
        "  --to T              integrate to T, or to steady, in place of the model's end\n"
        "  --step H            take steps of H in place of the model's\n"
        "  --method M          integrate with M in place of the model's method\n"
        "\n"
        "options of run:\n"
        "  --sweep NAME=A,B,C  run once for each value, each in a folder of its own\n"
        "%s"
        "\n"
        "options of check, for work on the compiler:\n"
        "  --dump STAGE        print the code after lower, fuse, halos, buffers or footprints,\n"
        "                      or as llvm or asm\n"
        "  --object FILE       write the model's object file\n"
        "  --time              show how long each stage takes\n"
        "\n"
        "Compiled models are kept in ~/.cache/courant; COURANT_CACHE names another folder, or is 'off'.\n"
        "\n"
        "exit status: 0 done, 1 an expect failed, 2 the model or the call is wrong, 3 the run failed,\n"
        "130 interrupted\n",
        host_options_help);
    return STATUS_DONE;
}

int usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("courant: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nSee 'courant --help'.\n", stderr);
    va_end(arguments);
    return STATUS_BAD_INPUT;
}
