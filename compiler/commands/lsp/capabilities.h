#pragma once

#include "compiler/commands/lsp/documents.h"

// Notes what the editor can do, and gives the result of `initialize`.
json_t *agree_on_capabilities(Workspace *workspace, const json_t *offered);
