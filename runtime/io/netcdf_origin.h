// What made a NetCDF file, as its global attributes. None has a date, so that a run repeats its files
// exactly.
#pragma once

#include "runtime/io/frame.h"
#include "runtime/io/netcdf_library.h"

// The file must be in define mode, and `origin` may be null. Gives the library's status.
int netcdf_put_origin(const NetcdfLibrary *library, int file, const Origin *origin);
