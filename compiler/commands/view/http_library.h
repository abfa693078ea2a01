// libmicrohttpd, loaded on first use: it brings GnuTLS along, which would slow the start of every run.
#pragma once

#include <microhttpd.h>

#include "runtime/base/error.h"

// clang-format off
#define HTTP_FUNCTIONS(X) \
    X(MHD_start_daemon) X(MHD_stop_daemon) X(MHD_lookup_connection_value) X(MHD_create_response_from_buffer) \
    X(MHD_add_response_header) X(MHD_queue_response) X(MHD_destroy_response)
// clang-format on

typedef struct HttpLibrary {
#define HTTP_MEMBER(name) __typeof__(name) *(name);
    HTTP_FUNCTIONS(HTTP_MEMBER)
#undef HTTP_MEMBER
} HttpLibrary;

bool http_library_load(HttpLibrary *library, Error *error);
