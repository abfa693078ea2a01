// `courant run --view`: a run that is shown on a page, and steered from it.
//
// The server's threads answer the page (routes.c). They ask the studio for new runs, and send errands to the
// player, whose thread takes the steps. All that the page may read at any time is on the board.
#pragma once

#include "compiler/base/source.h"
#include "runtime/host/host.h"

typedef struct ViewOptions {
    bool is_wanted;
    int port; // 0 for any that is free
} ViewOptions;

// As host_take_option and host_check_options.
bool view_take_option(ViewOptions *view, int argc, char *const *argv, int *index, Error *error);
bool view_check_options(const ViewOptions *view, const RunOptions *options, Error *error);

// Serves until a signal comes. `source` is what has been read from `path`.
Status view_run(const ViewOptions *view, const char *path, const Source *source, const RunOptions *options);
