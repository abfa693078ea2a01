#include "compiler/commands/exhaustion.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>

#include "runtime/host/exhaustion.h"

// std::set_new_handler and llvm::install_bad_alloc_error_handler, which have no C names.
typedef void NewHandler(void);
typedef void BadAllocHandler(void *context, const char *reason, bool wants_diagnosis);
NewHandler *set_new_handler(NewHandler *handler) __asm__("_ZSt15set_new_handlerPFvvE");
void set_bad_alloc_handler(BadAllocHandler *handler,
                           void *context) __asm__("_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_");

static void hear_of_bad_alloc(void *context, const char *reason, bool wants_diagnosis) {
    (void)context, (void)reason, (void)wants_diagnosis;
    host_exit_for_memory();
}

void *or_exit(void *allocated) {
    if (!allocated)
        host_exit_for_memory();
    return allocated;
}

static void *allocate_for_json(size_t size) {
    return or_exit(malloc(size));
}

void exit_on_exhaustion(void) {
    host_catch_exhaustion();
    set_new_handler(host_exit_for_memory);
    set_bad_alloc_handler(hear_of_bad_alloc, NULL);
    json_set_alloc_funcs(allocate_for_json, free);
}
