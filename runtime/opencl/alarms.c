#include "runtime/opencl/alarms.h"

#include <math.h>

#include "runtime/opencl/blocks.h"

enum { MOST_ALARMS = 1 << 14 };

static const uint32_t no_alarm = UINT32_MAX;
static const double most_queued_points = 2e9; // about two seconds' worth on a CPU

bool alarms_are_due(const Accelerator *a, const CourantSweep *sweep) {
    return a->alarm_count + sweep->watch_count >= MOST_ALARMS || a->queued_points > most_queued_points;
}

int alarms_set(Accelerator *a, const CourantSweep *sweep, const double *slots) {
    if (!a->vigilance) {
        a->vigilance = accelerator_allocate(a, MOST_ALARMS * sizeof *a->vigilance);
        a->alarms = block_create(a, MOST_ALARMS * sizeof no_alarm);
        block_fill(a, a->alarms, no_alarm);
    }
    if (!a->vigilance || sweep->watch_count == 0)
        return 0;
    const int first = a->alarm_count + 1;
    for (int32_t i = 0; i < sweep->watch_count; i++)
        a->vigilance[++a->alarm_count] =
            (Vigilance){&sweep->watches[i], slots[COURANT_SLOT_TIME], slots[COURANT_SLOT_STEPS]};
    return first;
}

// A point of the halo is named by the nearest of the field's own, or the one that it is an image of.
static void find_point(const Accelerator *a, int64_t index, CourantStagger stagger,
                       int64_t point[COURANT_MAX_AXES]) {
    const DomainAxis *axes = a->domain->axes;
    const int64_t strides[] = {1, a->frame.row, a->frame.plane};
    const CourantBox own = domain_points(a->domain, stagger);
    index -= a->frame.origin;
    if (courant_set_of(stagger)) {
        point[0] = index;
        return;
    }
    for (int i = 0; i < COURANT_MAX_AXES; i++)
        index += axes[i].halo * strides[i];
    for (int i = COURANT_MAX_AXES - 1; i >= 0; index %= strides[i--]) {
        const int64_t along = (index / strides[i]) - axes[i].halo;
        point[i] = axes[i].periodic ? index_wrap(along, axes[i].cells)
                                    : index_max(0, index_min(along, own.high[i] - 1));
    }
}

static uint32_t read_alarm(Accelerator *a, uint32_t number) {
    uint32_t word = no_alarm;
    a->traffic.number_bytes += (int64_t)sizeof word;
    return block_read(a, a->alarms, number * sizeof word, sizeof word, &word) ? word : no_alarm;
}

Alarm alarms_read(Accelerator *a) {
    const uint32_t count = (uint32_t)a->alarm_count;
    const uint32_t number = count > 0 ? read_alarm(a, 0) : no_alarm;
    a->alarm_count = 0;
    if (a->queued_points > most_queued_points)
        accelerator_wait(a);
    if (number > count)
        return (Alarm){0};
    const uint32_t word = read_alarm(a, number);
    block_fill(a, a->alarms, no_alarm);
    Alarm alarm = {.vigilance = a->vigilance[number], .value = word % 2 ? NAN : INFINITY};
    find_point(a, word / 2, alarm.vigilance.watch->stagger, alarm.point);
    return alarm;
}
