// Verify's table, and what it means.
#pragma once

#include "compiler/commands/verify/study.h"

// Prints to standard output. Gives whether every error has been estimated, and leaves something of the
// answer.
bool report_print(const Study *study);
