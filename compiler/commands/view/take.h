// One run of a model under the view, on the player's thread: it tells the board, as well as the console.
#pragma once

#include "compiler/commands/view/board.h"
#include "compiler/commands/view/onlooker.h"
#include "runtime/time/course.h"

// It must not move while it is open. Whoever opens it sets the first four members, and zeros the rest.
typedef struct Take {
    Board *board;
    const Listener *console;
    const atomic_bool *halting;
    const atomic_bool *is_discarded; // for another, so that it ends without a word

    Course course;
    bool is_over;    // it has ended or failed, and its files are finished
    char **settings; // by param: what has been changed during the run, or null
    const char **listed_settings;

    double *row;
    int64_t *rows_taken; // by output, and then of the vars
    int var_count;

    Onlooker onlooker;
    void (*see)(void *context, const Frame *frame); // of the look that is being taken
    void *seer;
} Take;

void take_open(Take *take, const CourantModel *model, const Plan *plan);
Status take_close(Take *take);

// At least one step, and at most so many. `is_held` is for the board.
void take_steps(Take *take, double steps, bool is_held);

// Gives a param a new value from now on, or with null the one that it was compiled with. If the run cannot
// honour that, it stays as it was.
bool take_steer(Take *take, const char *name, const char *value);

bool take_look(Take *take, int index, void (*see)(void *context, const Frame *frame), void *context,
               Error *error);
