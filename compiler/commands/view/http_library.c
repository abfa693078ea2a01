#include "compiler/commands/view/http_library.h"

#include <dlfcn.h>

bool http_library_load(HttpLibrary *library, Error *error) {
    void *handle = dlopen("libmicrohttpd.so.12", RTLD_LAZY | RTLD_LOCAL);
    bool is_whole = handle != NULL;
#define FIND(name) is_whole = is_whole && (library->name = (__typeof__(library->name))dlsym(handle, #name));
    HTTP_FUNCTIONS(FIND)
#undef FIND
    return is_whole || fail(error, STATUS_RUN_FAILED,
                            "--view needs libmicrohttpd, which did not load (%s); unless memory is short, "
                            "install it (libmicrohttpd12 on Debian)",
                            dlerror());
}
