// The commands of the `courant` program. Each gets its own name as argv[0], and gives the exit status.
#pragma once

int command_run(int argc, char **argv);
int command_check(int argc, char **argv);
int command_build(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_emit(int argc, char **argv); // explain --emit
int command_verify(int argc, char **argv);
int command_fmt(int argc, char **argv);
int command_lsp(int argc, char **argv);
int command_devices(int argc, char **argv);
int command_test(int argc, char **argv);

// Prints the message and where to find help, and gives the status for a wrong call.
__attribute__((format(printf, 1, 2))) int usage_error(const char *format, ...);
int print_help(void);
