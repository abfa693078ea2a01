// Verify's table, and what it means.
#pragma once

#include "compiler/commands/verify/study.h"

// Prints to standard output. Gives whether every error has been estimated.
bool report_print(const Study *study);
