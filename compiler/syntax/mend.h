// Explains why a phrase does not fit the grammar.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/syntax/engine.h"

// `stuck` is the index of the first token that cannot follow those before it.
void report_misfit(Engine *engine, Phrase phrase, int stuck, Diagnostics *diagnostics);
