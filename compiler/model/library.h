// The text of stdlib/, which the build puts into the program.
#pragma once

#include "compiler/base/source.h"

extern const Source library_sources[];
extern const int library_source_count;
