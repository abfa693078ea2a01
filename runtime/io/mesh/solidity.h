// All that the compiler needs to know of a mesh's file.
#pragma once

#include "runtime/base/error.h"

bool mesh_file_may_be_solid(const char *path); // by its ending
bool mesh_file_is_solid(const char *path, bool *is_solid, Error *error);
