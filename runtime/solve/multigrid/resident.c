#include "runtime/solve/multigrid/resident.h"

#include <stdlib.h>

#include "runtime/base/wording.h"
#include "runtime/opencl/blocks.h"
#include "runtime/opencl/call.h"
#include "runtime/opencl/sources.h"
#include "runtime/solve/multigrid/cycle.h"

enum {
    MOST_INVERTED = 512, // unknowns, whose inverse one work-group applies in about the time of a transfer
    FEW_POINTS = 2048,   // in a pass, which one work-group does in about the time of a launch
    CORE_POINTS = 4096,  // that are worth waking a CPU's core for
};

// ---- Opening ----

// The place in a level's arrays of one of a field's points, counted along X, then Y, then Z.
static int64_t place_of(const Shape *shape, int64_t point) {
    const int64_t row = point / shape->length[X];
    return (point % shape->length[X]) + shape_row(shape, row % shape->length[Y], row / shape->length[Y]);
}

// Column by column, with the host's own vectors of that level, which are zeros.
static void give_inverse(Resident *resident) {
    Accelerator *a = resident->accelerator;
    const Level *level = resident->script.coarsest;
    const Shape *shape = &level->stencil.shape;
    const int64_t count = resident->hierarchy->band.order.count, points = shape_points(shape);
    const size_t size = (size_t)(count * count);
    double *inverse = accelerator_allocate(a, size * sizeof *inverse);
    for (int64_t column = 0; inverse && column < count; column++) {
        float *impulse = level->fields[column / points].source + place_of(shape, column % points);
        *impulse = 1;
        band_solve_precisely(&resident->hierarchy->band, level, inverse + (column * count));
        *impulse = 0;
    }
    resident->inverse = block_create(a, size * accelerator_wide_size(a));
    if (inverse)
        block_write_wide(a, resident->inverse, 0, size, inverse);
    free(inverse);
}

static DeviceBlock give_list(Accelerator *a, GrowingList list, size_t size) {
    a->traffic.field_bytes[a->purpose] += (int64_t)(list.count * size);
    return block_copy_of(a, list.items, list.count * size);
}

static void give_script(Resident *resident) {
    Accelerator *a = resident->accelerator;
    const Script *script = &resident->script;
    resident->pool = block_create(a, (size_t)script->pool_size * sizeof(float));
    const Upload *uploads = script->uploads.items;
    for (const Upload *upload = uploads; upload < uploads + script->uploads.count; upload++) {
        const size_t size = (size_t)upload->count * sizeof(float);
        block_write(a, resident->pool, (size_t)upload->place * sizeof(float), size, upload->start);
        a->traffic.field_bytes[a->purpose] += (int64_t)size;
    }
    resident->equations = give_list(a, script->equations, sizeof(FieldEquation));
    resident->terms = give_list(a, script->terms, sizeof(Term));
    resident->blends = give_list(a, script->blends, sizeof(Blend));
    resident->passes = give_list(a, script->passes, sizeof(ScriptPass));
}

// Where the solver was left to the run, another gets its turn.
static bool has_room(const Resident *resident, Making *making) {
    Run *run = making->space->run;
    const CourantProblem *problem = making->space->problem;
    const double bytes = (double)resident->script.pool_size * sizeof(float);
    const double most = fmin(block_room(run->accelerator), (double)INT32_MAX * sizeof(float));
    if (bytes <= most)
        return true;
    if (problem->solver != COURANT_SOLVER_CHOSEN)
        return run_fail(
            run, STATUS_RUN_FAILED, &problem->site,
            "multigrid needs %s of device memory in one piece, but can have %s; use fewer cells, or "
            "--backend cpu",
            wording_bytes(bytes).text, wording_bytes(most).text);
    run_tell(run, MESSAGE_NOTE, &problem->site,
             "multigrid is passed over, since it needs %s of device memory in one piece and can have %s",
             wording_bytes(bytes).text, wording_bytes(most).text);
    return making_decline(making, "its levels do not fit on the device");
}

bool resident_open(Resident *resident, const Hierarchy *hierarchy, Making *making) {
    Run *run = making->space->run;
    const CourantSite *site = &making->space->problem->site;
    const bool inverts_on_host = hierarchy->band.order.count > MOST_INVERTED;
    *resident = (Resident){run->accelerator, hierarchy, .script = script_write(hierarchy, inverts_on_host)};
    if (resident->script.lacks_memory)
        return run_fail_for_memory(run, site);
    if (!has_room(resident, making))
        return false;
    run_name_host_part(run, site,
                       inverts_on_host ? "multigrid's set-up, and its coarsest level,"
                                       : "multigrid's set-up, but not its cycle,");
    give_script(resident);
    if (hierarchy->band.factors && !inverts_on_host)
        give_inverse(resident);
    return run_is_sound(run);
}

void resident_close(Resident *resident) {
    DeviceBlock *const blocks[] = {&resident->pool,   &resident->equations, &resident->terms,
                                   &resident->blends, &resident->inverse,   &resident->passes};
    for (size_t i = 0; resident->accelerator && i < sizeof blocks / sizeof *blocks; i++)
        block_release(resident->accelerator, blocks[i]);
    script_free(&resident->script);
}

// ---- The finest level ----

static Call begin_on_field(const Resident *resident, const char *name, int origin, double scale,
                           int reduction_count) {
    const Fields *fields = &resident->hierarchy->fields;
    Call call = call_begin(resident->accelerator, opencl_cycle_kernels, name, reduction_count);
    call_add_memory(&call, resident->pool.memory);
    call_add_int(&call, origin);
    call_add_int(&call, (int32_t)fields->shape.stride[fields_axis(fields, Y)]);
    call_add_int(&call, (int32_t)fields->shape.stride[fields_axis(fields, Z)]);
    call_add_wide(&call, scale);
    return call;
}

// Gives the largest source.
static double take_residual(const Resident *resident, const Vector *residual, double gain) {
    const Hierarchy *hierarchy = resident->hierarchy;
    const FieldEquation *equations = resident->script.equations.items;
    double largest = 0;
    for (int field = 0; field < hierarchy->fields.count; field++) {
        const int32_t unknown = hierarchy->fields.unknowns[field];
        const CourantBox box = space_points(hierarchy->fields.space, unknown);
        Call call = begin_on_field(resident, "take_residual", equations[field].source,
                                   gain * hierarchy->jacobian.scales[field], 1);
        call_add_array(&call, &residual->arrays[unknown], false);
        call_add_int(&call, resident->script.volumes[field]);
        call_sweep(&call, &box);
        largest = fmax(largest, call_result(&call, COURANT_REDUCE_MAX));
    }
    return largest;
}

static void give_correction(const Resident *resident, Vector *correction, double gain) {
    const Fields *fields = &resident->hierarchy->fields;
    const FieldEquation *equations = resident->script.equations.items;
    for (int field = 0; field < fields->count; field++) {
        const CourantBox box = space_points(fields->space, fields->unknowns[field]);
        Call call = begin_on_field(resident, "give_correction", equations[field].values, 1 / gain, 0);
        call_add_array(&call, &correction->arrays[fields->unknowns[field]], true);
        call_sweep(&call, &box);
    }
}

// ---- Passes ----

static void invert_on_host(const Resident *resident) {
    Accelerator *a = resident->accelerator;
    const Level *level = resident->script.coarsest;
    const FieldEquation *equations = resident->script.equations.items;
    const FieldEquation *own = equations + resident->script.coarsest_equation;
    const Shape *shape = &level->stencil.shape;
    const size_t size = (size_t)(place_of(shape, shape_points(shape) - 1) + 1) * sizeof(float);
    for (int field = 0; field < level->stencil.field_count; field++)
        block_read(a, resident->pool, (size_t)own[field].source * sizeof(float), size,
                   level->fields[field].source);
    band_solve(&resident->hierarchy->band, level);
    for (int field = 0; field < level->stencil.field_count; field++) {
        block_write(a, resident->pool, (size_t)own[field].values * sizeof(float), size,
                    level->fields[field].values);
        a->traffic.field_bytes[a->purpose] += 2 * (int64_t)size;
    }
}

static int64_t points_of_pass(const ScriptPass *pass) {
    return (int64_t)pass->count[X] * pass->count[Y] * pass->count[Z];
}

static bool is_slight(const ScriptPass *pass) {
    return pass->kind != PASS_ON_HOST && points_of_pass(pass) <= FEW_POINTS;
}

static void launch_passes(const Resident *resident, size_t first, size_t count) {
    const ScriptPass *pass = (const ScriptPass *)resident->script.passes.items + first;
    Call call = call_begin(resident->accelerator, opencl_cycle_kernels, "do_passes", 0);
    const DeviceBlock blocks[] = {resident->pool,   resident->equations, resident->terms,
                                  resident->blends, resident->inverse,   resident->passes};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        call_add_memory(&call, blocks[i].memory);
    call_add_int(&call, (int32_t)first);
    call_add_int(&call, (int32_t)count);
    const int64_t share =
        resident->accelerator->in_rows || !call.kernel ? CORE_POINTS : (int64_t)call.kernel->group_items;
    call_groups(&call, is_slight(pass) ? 1 : (points_of_pass(pass) + share - 1) / share);
}

static void do_passes(const Resident *resident) {
    const ScriptPass *passes = resident->script.passes.items;
    const size_t total = resident->script.passes.count;
    for (size_t first = 0, end = 1; first < total; first = end++) {
        while (is_slight(&passes[first]) && end < total && is_slight(&passes[end]))
            end++;
        if (passes[first].kind == PASS_ON_HOST)
            invert_on_host(resident);
        else
            launch_passes(resident, first, end - first);
    }
}

void resident_apply(const Resident *resident, double *gain, const Vector *residual, Vector *correction) {
    if (!cycle_suits_floats(take_residual(resident, residual, *gain))) {
        *gain = cycle_measure_gain(resident->hierarchy, residual);
        take_residual(resident, residual, *gain);
    }
    do_passes(resident);
    give_correction(resident, correction, *gain);
}
