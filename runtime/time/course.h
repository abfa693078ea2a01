// A run from its first values to its end, in as many stretches as its caller likes.
//
// The calling thread computes and writes numbers, so it must be in the runtime's own modes: see modes.h.
#pragma once

#include "runtime/time/march.h"
#include "runtime/time/pace.h"

typedef enum Stage { STAGE_FAILED, STAGE_READY, STAGE_UNDER_WAY, STAGE_ENDED } Stage;

// It must not move while it is open.
typedef struct Course {
    Run run;
    Triggers triggers;
    March march;
    Pace pace;
    Stage stage;
    double first_seconds, checkpoint_due, signal_seconds; // on the wall clock
} Course;

// Goes as far as the first values, or the checkpoint that is resumed. It must be closed in either case.
bool course_open(Course *course, const CourantModel *model, const Listener *listener, const Plan *plan);

// Of a course that is ready or under way. Fires `at start` and `at end` as it comes to them.
bool course_go(Course *course, Goal goal);

// To be called when something has been changed from outside: a state that an equation drives, or anything
// else.
bool course_note_new_values(Course *course);
bool course_revise(Course *course);

// Writes the plan's checkpoint of a run that is left before its end.
bool course_suspend(Course *course);

Status course_conclude(Course *course); // as run_conclude does; it must still be closed
Status course_close(Course *course);
