// libnetcdf, loaded on first use: linking it, and all that it links, would slow the start of every run.
#pragma once

#include <netcdf.h>

#include "runtime/base/error.h"

// clang-format off
#define NETCDF_FUNCTIONS(X) \
    X(nc__create) X(nc__open) X(nc_set_fill) X(nc_def_dim) X(nc_def_var) X(nc_put_att) X(nc_enddef) \
    X(nc_put_vara) X(nc_sync) X(nc_close) X(nc_strerror) \
    X(nc_open) X(nc_inq_nvars) X(nc_inq_var) X(nc_inq_varid) X(nc_inq_dim) X(nc_inq_unlimdim) \
    X(nc_inq_att) X(nc_inq_grp_full_ncid) X(nc_get_att) X(nc_get_att_double) \
    X(nc_get_vara_double) X(nc_free_string) X(nc_inq_dimid)
// clang-format on

typedef struct NetcdfLibrary {
#define NETCDF_MEMBER(name) __typeof__(name) *(name);
    NETCDF_FUNCTIONS(NETCDF_MEMBER)
#undef NETCDF_MEMBER
} NetcdfLibrary;

// The library is not safe for threads, so it is lent to one at a time. Gives null, with no need to unlock,
// if it cannot be loaded.
const NetcdfLibrary *netcdf_lock(Error *error);
void netcdf_unlock(void);
