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
        "       courant build MODEL.pde [options]  make a program, or a library, that needs no compiler\n"
        "       courant test PATH... [--update]    run models against their expectations and golden outputs\n"
        "       courant explain MODEL.pde --emit ir|llvm|asm|opencl\n"
        "                                          print what the compiler makes of it\n"
        "       courant devices                    list the OpenCL devices\n"
        "       courant --help | --version\n"
        "\n"
        "options of run, check and build:\n"
        "%s"
        "  --method M          integrate with M in place of the model's method\n"
        "\n"
        "options of run:\n"
        "%s"
        "\n"
        "options of build:\n"
        "  -o NAME             what to call it (default: as the model, in the current folder)\n"
        "  --lib               write libNAME.a, libNAME.so and NAME.h in place of a program\n"
        "  --cpu LEVEL         x86-64, x86-64-v2, x86-64-v3, x86-64-v4 or native (default: v3 and v4)\n"
        "\n"
        "options of check, for work on the compiler:\n"
        "  --dump STAGE        print the code after lower, fuse, halos, buffers or footprints,\n"
        "                      or as llvm, asm or opencl\n"
        "  --object FILE       write the model's object file\n"
        "  --time              show how long each stage takes\n"
        "\n"
        "Compiled models are kept in ~/.cache/courant; COURANT_CACHE names another folder, or is 'off'.\n"
        "\n"
        "%s",
        host_overrides_help, host_options_help, host_statuses_help);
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
