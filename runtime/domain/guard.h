// Guards for generated code: AddressSanitizer checks its loads and stores, and forbidden gaps lie between the
// rows, planes and buffers that it works on.
#pragma once

#include "runtime/domain/storage.h"

// Only in a sanitized build, and with COURANT_GUARD=on, since the gaps hide the layout that users get.
bool guards_are_on(void);

static inline bool is_guarded(const Storage *storage) {
    return !storage->accelerator && guards_are_on();
}

// If the storage is guarded, these forbid all of its mapping but what a kernel may read, and allow it again.
void guard_buffers(const Storage *storage, const Domain *domain, const CourantArray *buffers,
                   int32_t buffer_count);
void guard_release(const Storage *storage);
