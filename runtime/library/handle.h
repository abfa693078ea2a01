// What a CourantRun is, for the files that provide courant.h.
#pragma once

#include "runtime/base/modes.h"
#include "runtime/host/host.h"
#include "runtime/include/courant.h"
#include "runtime/time/course.h"

// What has been changed from outside, and the course has yet to be told of. The later includes the earlier.
typedef enum Change { CHANGE_NONE, CHANGE_OF_VALUES, CHANGE_OF_EQUATIONS } Change;

typedef enum Option {
    OPTION_TO,
    OPTION_STEP,
    OPTION_OUT,
    OPTION_CHECKPOINT,
    OPTION_RESUME,
    OPTION_DEVICE,
    OPTION_COUNT
} Option;

struct CourantRun {
    const CourantProgram *program;
    Plan plan;
    char *texts[OPTION_COUNT]; // that the plan points to; it owns its settings too

    bool is_open;
    Course course;
    Change change;

    void (*hear)(void *user, int kind, const char *text);
    void *user;
    char error[sizeof(Error) + 512];
};

// Gives COURANT_BAD_CALL.
__attribute__((format(printf, 2, 3))) int handle_refuse(CourantRun *handle, const char *format, ...);

// Gives the status of the run's own failure, which becomes the latest error.
int handle_pass_on_failure(CourantRun *handle);

// Does `work` in the runtime's modes.
int handle_call(CourantRun *handle, int (*work)(CourantRun *handle, const void *arguments),
                const void *arguments);

int handle_open(CourantRun *handle);   // computes the first values, unless that has been done
int handle_settle(CourantRun *handle); // the same, and then tells the course of any change
