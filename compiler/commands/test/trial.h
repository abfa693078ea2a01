// Tests one model: runs it, then checks its expectations and its golden output.
#pragma once

#include "compiler/commands/text.h"

typedef struct TrialOptions {
    const char
        *golden_folder; // where every model must have one; null if they are optional, beside the models
    bool update;        // write golden outputs that are missing or disagree
    const char *backend, *device; // for every run; or null
    unsigned seconds_allowed;
} TrialOptions;

typedef struct Trial {
    bool was_skipped;
    Strings faults;      // none if it passed
    const char *said;    // the run's standard error
    const char *updated; // the golden file that was written, or null
} Trial;

Trial trial_run(Arena *arena, const char *model, const TrialOptions *options);
