#include "runtime/run/run.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/resources.h"
#include "runtime/base/wording.h"

// Any process that got this far has this much, and asking takes longer than a small model's whole run.
static const double assured_bytes = 4e6;

static bool has_lost_device(const Run *run) {
    return run->accelerator && !accelerator_is_sound(run->accelerator);
}

bool run_fail(Run *run, Status status, const CourantSite *site, const char *format, ...) {
    if (run->has_left)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->error.message, sizeof run->error.message, format, arguments);
    va_end(arguments);
    run->error.status = status;
    run->error_site = site ? *site : (CourantSite){0};
    if (has_lost_device(run)) { // whatever else went wrong followed from that
        run->error = run->accelerator->error;
        run->error_site = (CourantSite){0};
    }
    return false;
}

// The others have gone on, so any message that this rank sent while it unwinds would be taken for another.
bool run_break_off(Run *run, Status status, const char *reason) {
    run_fail(run, status, NULL, "%s", reason);
    run->has_left = run->domain.split.ranks > 1;
    if (run->has_left)
        cluster_abandon(run->plan.cluster);
    return false;
}

// The other ranks may have had enough, and have gone on.
bool run_fail_for_memory(Run *run, const CourantSite *site) {
    if (run->cluster)
        cluster_abandon(run->cluster);
    run->error.lacks_memory = true;
    return run_fail(run, STATUS_RUN_FAILED, site, "out of memory");
}

bool run_blame(Run *run, const CourantSite *site) {
    if (!run->error_site.file)
        run->error_site = *site;
    return false;
}

bool run_forgive(Run *run) {
    return !run->error.lacks_memory && run_forgive_greed(run);
}

bool run_forgive_greed(Run *run) {
    if (run->error.status != STATUS_RUN_FAILED || run->has_lost_frame || has_lost_device(run) ||
        !cluster_is_sound(run->cluster))
        return false;
    run->error.status = STATUS_DONE;
    run->error.lacks_memory = false;
    run->error_site = (CourantSite){0};
    return true;
}

void run_tell(const Run *run, MessageKind kind, const CourantSite *site, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    run->listener.message(run->listener.self, kind, site ? site : &(CourantSite){0}, text);
}

typedef struct HostPart {
    struct HostPart *next;
    const char *name;
    int32_t line;
} HostPart;

void run_name_host_part(Run *run, const CourantSite *site, const char *part) {
    if (!run->accelerator || !run_has_fields(run))
        return;
    const int32_t line = site ? site->line : 0;
    for (const HostPart *known = run->host_parts; known; known = known->next)
        if (known->line == line && strcmp(known->name, part) == 0)
            return;
    run_tell(run, MESSAGE_NOTE, site, "%s runs on the host", part);
    HostPart *added = malloc(sizeof *added);
    if (!added)
        return;
    *added = (HostPart){run->host_parts, part, line};
    run->host_parts = added;
}

void run_forget_host_parts(Run *run) {
    for (HostPart *next = NULL; run->host_parts; run->host_parts = next) {
        next = run->host_parts->next;
        free(run->host_parts);
    }
}

void *run_allocate(Run *run, int64_t count, size_t size) {
    void *memory = calloc((size_t)index_max(1, count), size);
    if (!memory)
        run_fail_for_memory(run, NULL);
    return memory;
}

Clock run_clock(const Run *run) {
    const double *slots = run->context.slots;
    return (Clock){slots[COURANT_SLOT_START], slots[COURANT_SLOT_TIME], slots[COURANT_SLOT_STEP],
                   slots[COURANT_SLOT_STEPS]};
}

void run_set_clock(Run *run, Clock clock) {
    double *slots = run->context.slots;
    slots[COURANT_SLOT_START] = clock.start;
    slots[COURANT_SLOT_TIME] = clock.time;
    slots[COURANT_SLOT_STEPS] = clock.steps;
    if (run->model->stepping != COURANT_STEPS_CONSTANT)
        slots[COURANT_SLOT_STEP] = clock.step;
}

bool run_reserve(Run *run, double bytes, const CourantSite *site, const char *purpose) {
    const double needed = run->reserved_bytes + bytes;
    double available = run->cluster ? run->rank_memory : INFINITY;
    if (!run->cluster && bytes > assured_bytes)
        available = resources_memory(run->reserved_bytes);
    if (needed > available) {
        run->error.lacks_memory = true;
        return run_fail(run, STATUS_RUN_FAILED, site,
                        "%s needs %s of memory%s, but only %s is available; use fewer %s", purpose,
                        wording_bytes(needed).text, run->cluster ? " on each rank" : "",
                        wording_bytes(available).text, run->model->axis_count ? "cells" : "elements");
    }
    run->reserved_bytes = needed;
    return true;
}

bool run_has_room(Run *run, double bytes, const CourantSite *site, const char *purpose) {
    const double reserved = run->reserved_bytes;
    const bool has_room = run_reserve(run, bytes, site, purpose);
    run->reserved_bytes = reserved;
    return has_room;
}
