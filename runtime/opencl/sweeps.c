#include "runtime/opencl/sweeps.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/domain/partition.h"
#include "runtime/opencl/alarms.h"
#include "runtime/opencl/blocks.h"
#include "runtime/opencl/call.h"
#include "runtime/opencl/mirrors.h"
#include "runtime/opencl/sorter.h"

// ---- Arguments ----

static void add_number(Call *call, char type, CourantNumber number) {
    if (type == COURANT_NUMBER_INTEGER)
        call_add_long(call, number.integer);
    else if (type == COURANT_NUMBER_FLOAT)
        call_add_float(call, (float)number.real);
    else
        call_add_wide(call, number.real);
}

// Each takes 64 bits, of which a float has the lower half.
static DeviceBlock pack_numbers(Accelerator *a, const char *types, const CourantNumber *numbers) {
    const size_t count = strlen(types);
    uint64_t *words = accelerator_allocate(a, count * sizeof *words);
    for (size_t i = 0; words && i < count; i++) {
        const union {
            float number;
            uint32_t bits;
        } narrow = {.number = types[i] == COURANT_NUMBER_INTEGER ? 0 : (float)numbers[i].real};
        const bool is_narrow =
            types[i] == COURANT_NUMBER_FLOAT || (types[i] == COURANT_NUMBER_DOUBLE && !a->device.has_doubles);
        words[i] = is_narrow ? narrow.bits : (uint64_t)numbers[i].integer;
    }
    const DeviceBlock block = block_copy_of(a, words, count * sizeof *words);
    a->traffic.number_bytes += (int64_t)block.size;
    free(words);
    return block;
}

// Gives the block that holds those which are too many to be arguments, if there are any.
static DeviceBlock add_numbers(Call *call, const char *types, const CourantNumber *numbers) {
    int count = 0;
    for (; types[count] && count < COURANT_DIRECT_NUMBERS; count++)
        add_number(call, types[count], numbers[count]);
    if (!types[count])
        return (DeviceBlock){0};
    const DeviceBlock more = pack_numbers(call->a, types + count, numbers + count);
    call_add_memory(call, more.memory);
    return more;
}

_Static_assert((int64_t)SLICE_POINTS == COURANT_MAX_LANES, "kernels read the host's incidences");

static void add_list(Call *call, const CourantContext *context, int32_t number) {
    const size_t length = (size_t)context->list_lengths[number] + COURANT_MAX_LANES;
    OclMemory *sorted = sorter_list(call->a, number);
    call_add_memory(call, sorted ? sorted
                                 : mirror_of_list(call->a, context->lists[number], length * sizeof(int32_t)));
}

// A table crosses when a kernel first needs it, and then stays.
static void add_joint_table(Call *call, CourantJointTable table) {
    const Domain *domain = call->a->domain;
    const DomainSet *set = &domain->sets[table.incidence / COURANT_MAX_ENDS];
    const CourantIncidence *incidence = &domain->incidences[table.incidence];
    const int64_t slice_count = (domain->sets[set->form->base].count / SLICE_POINTS) + 1;
    const int32_t *entries = incidence->ends;
    int64_t length = set->count + SLICE_POINTS;
    if (table.part == COURANT_JOINT_ROWS) {
        entries = incidence->rows;
        length = slice_count + 1;
    } else if (table.part == COURANT_JOINT_MEMBERS) {
        entries = incidence->members;
        length = (int64_t)incidence->rows[slice_count] * SLICE_POINTS;
    }
    call_add_memory(call, mirror_of_list(call->a, entries, (size_t)length * sizeof *entries));
}

// ---- Walls ----

// The compiler took different buffers for different arrays, but a solver may lend one array to two.
static bool writes_under_two_names(const CourantContext *context, const CourantSweep *sweep) {
    for (int32_t i = 0; i < sweep->buffer_count; i++)
        for (int32_t j = 0; sweep->footprints[i].writes && j < sweep->buffer_count; j++)
            if (i != j &&
                context->buffers[sweep->buffers[i]].origin == context->buffers[sweep->buffers[j]].origin)
                return true;
    return false;
}

static bool rounds_hold(const Domain *domain, const CourantContext *context, const CourantLaunch *launch) {
    for (int axis = 0; axis < domain->axis_count; axis++)
        if (domain->axes[axis].cells < launch->least_cells[axis])
            return false;
    return !writes_under_two_names(context, &launch->sweep);
}

static void do_round(Call *call, const CourantLaunch *launch, uint32_t parts, const CourantBox *within) {
    int64_t most_points = 0;
    for (int32_t part = 0; part < launch->part_count; part++) {
        const CourantBox whole = domain_resolve(call->a->domain, &launch->parts[part]);
        const CourantBox box = box_overlap(&whole, within);
        if (parts >> (uint32_t)part & 1U)
            most_points = index_max(most_points, box_points(&box));
    }
    call->frame.parts = parts;
    call_deal(call, within, __builtin_popcount(parts), most_points);
}

static void do_walls(Call *call, const CourantContext *context, const CourantLaunch *launch,
                     const CourantBox *pieces, int piece_count) {
    const bool in_rounds = rounds_hold(call->a->domain, context, launch);
    for (int32_t i = 0; i < (in_rounds ? launch->round_count : launch->part_count); i++)
        for (int piece = 0; piece < piece_count; piece++)
            do_round(call, launch, in_rounds ? launch->rounds[i] : 1U << (uint32_t)i, &pieces[piece]);
}

// ---- Launches ----

// On a short axis, the hull of the parts' extents need not hold them all.
static CourantBox reach_of(const Domain *domain, const CourantLaunch *launch) {
    return launch->part_count ? domain_with_halo(domain) : domain_resolve(domain, &launch->sweep.extent);
}

void sweeps_enqueue(Accelerator *a, CourantContext *context, const CourantLaunch *launch,
                    const CourantNumber *numbers, const CourantBox *window) {
    const CourantSweep *sweep = &launch->sweep;
    const CourantBox whole = reach_of(a->domain, launch);
    CourantBox pieces[MOST_WINDOW_PIECES];
    pieces[0] = whole;
    const int piece_count = window ? partition_clip(a->domain, &whole, window, pieces) : 1;
    const int first_alarm = window ? 0 : alarms_set(a, sweep, context->slots);

    Call call = call_begin(a, launch->source, launch->kernel, sweep->reduction_count);
    call.frame.first_alarm = first_alarm;
    call.slow_axis = sweep->extent.set ? 0 : call.slow_axis;
    call.most_groups /= piece_count > 1 ? piece_count : 1;
    for (int32_t i = 0; i < sweep->buffer_count; i++)
        call_add_array(&call, &context->buffers[sweep->buffers[i]], sweep->footprints[i].writes);
    for (int32_t i = 0; i < launch->joint_table_count; i++)
        if (launch->joint_tables[i].part == COURANT_JOINT_LIST)
            add_list(&call, context, launch->joint_tables[i].incidence);
        else
            add_joint_table(&call, launch->joint_tables[i]);
    DeviceBlock more = add_numbers(&call, launch->number_types, numbers);
    if (launch->part_count)
        do_walls(&call, context, launch, pieces, piece_count);
    for (int i = 0; !launch->part_count && i < piece_count; i++)
        call_sweep(&call, &pieces[i]);
    block_release(a, &more);
    if (sweep->reduction_count > 0 && (!window || sweep->is_on_wall))
        call_reduce(&call, sweep, context->slots);
}
