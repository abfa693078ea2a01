#pragma once

#include <stdio.h>

#include "runtime/run/listener.h"

// Writes a message as clang would: the place, the text, the line and a caret.
void host_write_message(FILE *stream, bool in_colour, MessageKind kind, const CourantSite *site,
                        const char *text);
