#pragma once

#include "compiler/commands/lsp/channel.h"

// Answers until `exit` or the end of the input. Gives 0 if `shutdown` came before that, and else 1.
int serve_editor(Channel *channel);
