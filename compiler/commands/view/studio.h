// Compiles the model and starts its runs: at first, when its files are saved, and when the page asks.
//
// A run gives way to another only once that has compiled, so a mistake costs nothing. Any thread may call
// these.
#pragma once

#include "compiler/codegen/llvm/object.h"
#include "compiler/commands/view/player.h"
#include "compiler/commands/view/sources.h"
#include "runtime/host/host.h"

typedef struct Studio {
    const char *path;
    const Source *only_source; // if the path cannot be read again
    const RunOptions *options;
    Board board;
    Player player;

    pthread_mutex_t lock; // of the rest
    Sources sources;
    json_t *seen_stamps;    // at the last watch
    json_t *written_params; // as in Sources, of the text that is running
    json_t *settings;       // from the page: a value's text, by param
    json_t *compiled_settings;
    json_t *roles; // by param, as in the outline
    LoadedModel loaded;
    Status text_status; // of compiling the files as they were last read
    bool has_finished;
} Studio;

typedef enum Outcome { OUTCOME_LIVE, OUTCOME_RESTARTED, OUTCOME_REFUSED, OUTCOME_BUSY } Outcome;

void studio_open(Studio *studio, const char *path, const Source *source, const RunOptions *options,
                 const Listener *console);
void studio_close(Studio *studio);

Outcome studio_restart(Studio *studio);

// Gives a param a value, or with null the model's own again; it restarts if it must. It adds to
// `details` the `time` of a change under way, or the `reason` for a refusal.
Outcome studio_set(Studio *studio, const char *name, const char *value, json_t *details);

// To be called several times a second.
void studio_watch_files(Studio *studio);

// Ends the run, starts no other, and gives the command's exit status.
Status studio_finish(Studio *studio);
