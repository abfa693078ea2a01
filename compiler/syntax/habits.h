// Mistakes that are right in another language, or in print.
#pragma once

#include "compiler/syntax/misfit.h"

// Each gives true if such a habit explains the mistake, having reported it.
bool report_foreign_comment(Phrase phrase, Diagnostics *diagnostics); // before the phrase is parsed
bool report_foreign_habit(const Misfit *misfit);
