// The files that a model's text is in. They are found without checking it, and so even if it has errors.
#pragma once

#include "compiler/base/source.h"
#include "compiler/commands/view/json.h"

typedef struct Sources {
    json_t *stamps; // by path: something that changes when the file is written, replaced or removed
    json_t *params; // by name: the value as it is written
} Sources;

bool sources_can_reread(const char *path); // unlike standard input, or a pipe

// Reads the model from `path`, unless `source` has it already, and follows its imports. Gives the model's
// text; or null, with the reason.
const Source *sources_survey(Sources *sources, Arena *arena, const char *path, const Source *source,
                             const char **reason);

json_t *sources_stamps_now(const Sources *sources);
void sources_free(Sources *sources);
