// An open NetCDF file, and what the CF conventions say of its variables.
#pragma once

#include "runtime/io/input/reader.h"
#include "runtime/io/netcdf_library.h"

enum { MOST_NETCDF_DIMENSIONS = 8 };

typedef struct NetcdfSource {
    const NetcdfLibrary *library; // whose lock is held
    int group;
    Error *error;
} NetcdfSource;

typedef struct NetcdfDimension {
    char name[NC_MAX_NAME + 1];
    size_t length;
    int coordinate; // its variable; or -1
    int direction;  // 0, 1 or 2 if it is known to be the X, Y or Z of the conventions; or -1
    bool is_time, is_unlimited, is_on_faces, points_down;
} NetcdfDimension;

typedef struct NetcdfVariable {
    int id, rank;
    char name[NC_MAX_NAME + 1];
    nc_type type;
    NetcdfDimension dimensions[MOST_NETCDF_DIMENSIONS];
} NetcdfVariable;

bool netcdf_check(const NetcdfSource *source, int status);

// The one of that name; or without a name, the file's only field. For a grid's shape, any of the largest.
bool netcdf_choose(NetcdfSource *source, const Wanted *wanted, NetcdfVariable *variable);

// Unpacks them too. A missing value becomes NaN.
bool netcdf_get(const NetcdfSource *source, int id, const size_t *start, const size_t *count, double *values);

// Empty if there is no such text.
typedef struct AttributeText {
    char text[256];
} AttributeText;
AttributeText netcdf_text(const NetcdfSource *source, int id, const char *name);

// In a classic format, the library reads zeros beyond the end of a file, and crashes on some damaged counts.
bool netcdf_check_classic(Content content, Error *error);
