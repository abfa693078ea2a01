#include "runtime/time/steady.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/device/arrays.h"
#include "runtime/time/forcing.h"
#include "runtime/time/kept_points.h"
#include "runtime/time/rounding.h"
#include "runtime/time/switches.h"

enum { QUIET_STRETCHES = 3, SHORTEST_STRETCH = 8 };

static const double rounding_units = 16; // a change below this many is no change
static const double jitter_tolerances = 100;
static const double least_slowing = 0.75; // over a doubling of the steps, for a run to be given more of them
static const double most_stretching = 16; // of the time since the start, in one stretch
static const double latest_time = 1e100;

// A var that no equation drives is likely a counter, so it must settle only if there is nothing else. A
// multiplier follows the others, and may be nothing but their rounding.
static bool must_settle(const CourantModel *model, const CourantState *state) {
    if (state->is_multiplier)
        return false;
    return state->evolves || state->value.buffer != COURANT_NONE ||
           (!model->rates && model->axis_count == 0 && model->set_count == 0);
}

static void take_snapshot(Steady *steady) {
    const Run *run = steady->unknowns.run;
    for (int32_t i = 0; i < steady->unknowns.count; i++) {
        const Unknown *unknown = &steady->unknowns.items[i];
        const CourantItem *item = &unknown->state->value;
        if (unknown_is_field(unknown))
            storage_copy(&run->storage, &steady->kept_fields[i], &run->context.buffers[item->buffer],
                         &unknown->box);
        else
            steady->kept_vars[i] = run->context.slots[item->slot];
    }
    steady->snapshot_step = run->context.slots[COURANT_SLOT_STEPS];
    steady->snapshot_time = run_time(run);
    steady->next_step = steady->snapshot_step + 1;
}

// The fields' arrays are mapped into the start of the list, and then moved to their own places in it.
static bool map_snapshot(Steady *steady, Run *run) {
    const Unknowns *unknowns = &steady->unknowns;
    int32_t fields = 0;
    for (int32_t i = 0; i < unknowns->count; i++)
        fields += unknown_is_field(&unknowns->items[i]);
    const double bytes = storage_bytes(&run->storage, &run->domain, fields);
    if (!run_reserve(run, bytes, &run->model->integrate_site, "'to steady'"))
        return false;
    steady->reserved_bytes = bytes;
    steady->storage = storage_like(&run->storage);
    if (!storage_map(&steady->storage, &run->domain, steady->kept_fields, fields, &run->error))
        return false;
    for (int32_t i = unknowns->count - 1; i >= 0; i--)
        if (unknown_is_field(&unknowns->items[i]))
            steady->kept_fields[i] = steady->kept_fields[--fields];
    return true;
}

bool steady_open(Steady *steady, Run *run) {
    *steady = (Steady){.next_step = INFINITY,
                       .step_cap = INFINITY,
                       .era_end = fmax(64, 2 * run->context.slots[COURANT_SLOT_STEPS])};
    if (!run->model->until_steady)
        return true;
    if (!unknowns_open(&steady->unknowns, run, must_settle))
        return false;
    const int32_t count = steady->unknowns.count;
    steady->records = run_allocate(run, count, sizeof(Settling));
    steady->kept_fields = run_allocate(run, count, sizeof(CourantArray));
    steady->kept_vars = run_allocate(run, 3 * (int64_t)count, sizeof(double));
    if (!steady->records || !steady->kept_fields || !steady->kept_vars || !map_snapshot(steady, run))
        return false;
    steady->sizes = steady->kept_vars + count;
    steady->changes = steady->sizes + count;
    take_snapshot(steady);
    return true;
}

void steady_close(Steady *steady) {
    if (steady->reserved_bytes > 0)
        steady->unknowns.run->reserved_bytes -= steady->reserved_bytes;
    free(steady->records);
    storage_unmap(&steady->storage);
    free(steady->kept_fields);
    free(steady->kept_vars);
    unknowns_close(&steady->unknowns);
}

// Finds each unknown's change since the snapshot, and its family's size.
static void compare(Steady *steady) {
    const Run *run = steady->unknowns.run;
    for (int32_t i = 0; i < steady->unknowns.count; i++) {
        const Unknown *unknown = &steady->unknowns.items[i];
        const CourantItem *item = &unknown->state->value;
        steady->sizes[i] = unknown_size(run, unknown);
        steady->changes[i] = unknown_is_field(unknown)
                                 ? storage_distance(&run->storage, &run->context.buffers[item->buffer],
                                                    &steady->kept_fields[i], &unknown->box)
                                 : fmax(0, fabs(run->context.slots[item->slot] - steady->kept_vars[i]));
    }
    unknowns_spread_over_families(&steady->unknowns, steady->sizes);
    for (int32_t i = 0; i < steady->unknowns.count; i++)
        steady->records[i].largest = fmax(steady->records[i].largest, steady->sizes[i]);
}

static double rounding_of(const Steady *steady, int32_t index) {
    const Unknowns *unknowns = &steady->unknowns;
    const double duration = run_time(unknowns->run) - steady->snapshot_time;
    return (rounding_units * run_epsilon(unknowns->run, &unknowns->items[index].state->value) *
            steady->sizes[index]) +
           (steady->records[index].forced * duration);
}

static bool measure_forced(Steady *steady) {
    Run *run = steady->unknowns.run;
    if (!run->model->rates || !run->model->has_standing_solves)
        return true;
    Unknowns evolving = {0};
    RateNoise *noise = run_allocate(run, steady->unknowns.count, sizeof *noise);
    const bool went_well =
        noise && unknowns_open(&evolving, run, NULL) && rounding_measure_forced(&evolving, noise);
    for (int32_t i = 0, next = 0; went_well && i < steady->unknowns.count; i++)
        if (steady->unknowns.items[i].state->evolves)
            steady->records[i].forced = noise[next++].forced;
    unknowns_close(&evolving);
    free(noise);
    return went_well;
}

// The absolute part is what lets a state that decays to 0 come to rest.
static double allowed_change(const Steady *steady, int32_t index) {
    const double *slots = steady->unknowns.run->context.slots;
    const double tolerance = slots[COURANT_SLOT_TOLERANCE];
    const double absolute = isnan(slots[COURANT_SLOT_ABSOLUTE])
                                ? 1e-3 * tolerance * steady->records[index].largest
                                : slots[COURANT_SLOT_ABSOLUTE];
    return fmax(absolute + tolerance * steady->sizes[index], rounding_of(steady, index));
}

// One step shows the true speed of an oscillation, which a whole stretch may hide.
static void judge_first_step(Steady *steady, double duration) {
    for (int32_t i = 0; i < steady->unknowns.count; i++) {
        steady->records[i].step_speed = steady->changes[i] / duration;
        if (steady->changes[i] > allowed_change(steady, i))
            steady->quiet_stretches = 0;
        if (steady->changes[i] > rounding_of(steady, i) &&
            steady->records[i].step_speed > steady->peak_speed) {
            steady->peak_speed = steady->records[i].step_speed;
            steady->fastest = i;
        }
    }
    steady->next_step = steady->snapshot_step + fmax(SHORTEST_STRETCH, floor(steady->snapshot_step / 10));
}

// Adaptive steps rise to the stability limit and stay there, which keeps the fastest mode jittering at the
// size of the tolerance for ever. Once that is all that is left, steps inside the limit let it die away.
static void calm_jitter(Steady *steady, double duration, double steps) {
    const CourantStepping stepping = steady->unknowns.run->model->stepping;
    if (stepping != COURANT_STEPS_ADAPTIVE && stepping != COURANT_STEPS_GSL)
        return;
    bool jitters = false;
    for (int32_t i = 0; i < steady->unknowns.count; i++) {
        const double change = steady->changes[i];
        const Settling *record = &steady->records[i];
        if (change > jitter_tolerances * allowed_change(steady, i)) {
            steady->step_cap = INFINITY;
            return;
        }
        const bool goes_to_and_fro = record->step_speed * duration > 4 * change;
        const bool persists = change > record->speed * duration / 2;
        jitters |= change > rounding_of(steady, i) && goes_to_and_fro && persists;
    }
    if (jitters)
        steady->step_cap = 0.7 * duration / steps;
}

// Implicit steps grow with the time, and would carry it and the rates' rounding far beyond any need.
static void hold_step(Steady *steady) {
    const Run *run = steady->unknowns.run;
    const double step = run->context.slots[COURANT_SLOT_STEP];
    const bool is_long = 4 * step > run_time(run) - run->context.slots[COURANT_SLOT_START];
    steady->step_cap = steady->quiet_stretches > 0 && is_long ? step : INFINITY;
}

// Long implicit steps magnify the rounding of the rates, into a change that is tiny but never slows down.
static bool is_only_stirred(const Steady *steady, int32_t index, double duration) {
    const Unknown *items = steady->unknowns.items;
    if (!steady->is_implicit || steady->changes[index] > allowed_change(steady, index) / jitter_tolerances)
        return false;
    const double share = rounding_units * run_epsilon(steady->unknowns.run, &items[index].state->value);
    for (int32_t i = 0; i < steady->unknowns.count; i++)
        if (items[i].state->family == items[index].state->family &&
            steady->changes[index] <= share * steady->records[i].top_speed * duration)
            return true;
    return false;
}

static void judge_stretch(Steady *steady, double duration) {
    bool is_quiet = true;
    for (int32_t i = 0; i < steady->unknowns.count; i++) {
        const double change = steady->changes[i];
        const double slowing = change / duration / steady->records[i].speed;
        // This stretch's change and those to come are taken for a geometric series.
        is_quiet &= change <= rounding_of(steady, i) || change <= (1 - slowing) * allowed_change(steady, i) ||
                    is_only_stirred(steady, i, duration);
        steady->records[i].top_speed = fmax(steady->records[i].top_speed, change / duration);
        steady->records[i].speed = change / duration;
    }
    steady->quiet_stretches = is_quiet ? steady->quiet_stretches + 1 : 0;
}

// Steps that a run gets whether it slows down or not: enough for a front to cross the grid many times, and
// about a second's worth.
static double patience(const Steady *steady, double longest_axis) {
    return fmax(200 * longest_axis, 1e9 / ((double)steady->unknowns.length + 1000));
}

static bool is_hopeless(Steady *steady, double steps) {
    const Run *run = steady->unknowns.run;
    if (run_time(run) > latest_time)
        return true;
    if (steps < steady->era_end)
        return false;
    const DomainAxis *axes = run->domain.axes;
    const double cells = (double)index_max(axes[0].cells, index_max(axes[1].cells, axes[2].cells));
    const bool is_slowing = steady->peak_speed <= least_slowing * steady->earlier_peak_speed;
    steady->earlier_peak_speed = steady->peak_speed;
    steady->peak_speed = 0;
    steady->era_end = 2 * steps;
    // Diffusion slows down all the while, but takes steps in proportion to the square of the cells.
    return steps > (is_slowing ? 64 * (patience(steady, cells) + cells * cells) : patience(steady, cells));
}

// Clearing the present first makes the search give up on a switch that the model cannot place.
static bool find_later_switch(Run *run, bool *is_coming) {
    Switches switches = {.run = run, .needs_effect = true, .brief = INFINITY};
    Jump jump;
    double now = 0;
    if (!switches_clear(&switches, &now) || !switches_find(&switches, latest_time, &jump))
        return false;
    *is_coming = isfinite(jump.before);
    return *is_coming || forcing_will_swing(run, latest_time, is_coming);
}

// Near a steady state each implicit step adds a share of the time so far, so that a tenth of a long run's
// steps could take it over many powers of ten.
static bool has_outrun_stretch(const Steady *steady, double steps) {
    const Run *run = steady->unknowns.run;
    const double start = run->context.slots[COURANT_SLOT_START];
    return steady->is_implicit && steps >= steady->snapshot_step + SHORTEST_STRETCH &&
           run_time(run) - start > most_stretching * (steady->snapshot_time - start);
}

bool steady_look(Steady *steady, const Triggers *triggers) {
    if (isinf(steady->next_step))
        return true;
    Run *run = steady->unknowns.run;
    const double steps = run->context.slots[COURANT_SLOT_STEPS];
    if (steps < steady->next_step && !has_outrun_stretch(steady, steps))
        return true;
    const double duration = run_time(run) - steady->snapshot_time;
    compare(steady);
    if (!run_is_sound(run))
        return false;
    if (steps > steady->snapshot_step + 1 && !measure_forced(steady))
        return false;
    if (steps == steady->snapshot_step + 1) {
        judge_first_step(steady, duration);
    } else {
        if (!steady->is_implicit)
            calm_jitter(steady, duration, steps - steady->snapshot_step);
        judge_stretch(steady, duration);
        if (steady->is_implicit)
            hold_step(steady);
        take_snapshot(steady);
    }
    if (triggers_will_disturb(triggers)) {
        steady->quiet_stretches = 0;
        return true;
    }
    bool will_switch = false;
    if (steady->quiet_stretches >= QUIET_STRETCHES && !find_later_switch(run, &will_switch))
        return false;
    steady->is_settled = steady->quiet_stretches >= QUIET_STRETCHES && !will_switch;
    if (steady->is_settled)
        run_tell(run, MESSAGE_NOTE, NULL, "steady at t = %g, after %.0f steps", run_time(run), steps);
    else if (steady->unknowns.count > 0 && is_hopeless(steady, steps))
        return run_fail(
            run, STATUS_RUN_FAILED, &run->model->integrate_site,
            "the run never settles: '%s' is still changing at t = %g, after %.0f steps; integrate to a "
            "time to see what it does",
            steady->unknowns.items[steady->fastest].state->value.name, run_time(run), steps);
    return true;
}

// As one list of doubles.
static void keep_snapshot(Steady *steady, Archive *archive) {
    const Unknowns *unknowns = &steady->unknowns;
    archive_start_array(archive, "steady snapshot", (size_t)unknowns->length, sizeof(double));
    for (int32_t i = 0; i < unknowns->count; i++)
        if (unknown_is_field(&unknowns->items[i]))
            keep_points(unknowns->run, &steady->storage, &steady->kept_fields[i], &unknowns->items[i].box,
                        sizeof(double), archive);
        else
            archive_part(archive, &steady->kept_vars[i], sizeof(double));
}

void steady_keep(Steady *steady, Archive *archive) {
    if (!steady->records)
        return;
    for (Settling *record = steady->records; record < steady->records + steady->unknowns.count; record++) {
        archive_number(archive, "settling largest", &record->largest);
        archive_number(archive, "settling speed", &record->speed);
        archive_number(archive, "settling step speed", &record->step_speed);
        archive_number(archive, "settling forced", &record->forced);
        archive_number(archive, "settling top speed", &record->top_speed);
    }
    keep_snapshot(steady, archive);
    archive_number(archive, "steady next step", &steady->next_step);
    archive_number(archive, "steady snapshot step", &steady->snapshot_step);
    archive_number(archive, "steady snapshot time", &steady->snapshot_time);
    archive_number(archive, "steady step cap", &steady->step_cap);
    archive_number(archive, "steady era end", &steady->era_end);
    archive_number(archive, "steady peak speed", &steady->peak_speed);
    archive_number(archive, "steady earlier peak speed", &steady->earlier_peak_speed);
    steady->quiet_stretches =
        (int)archive_whole(archive, "steady quiet stretches", steady->quiet_stretches, INT_MAX - 1);
    steady->fastest = (int32_t)archive_whole(archive, "steady fastest", steady->fastest,
                                             index_max(0, steady->unknowns.count - 1));
    archive_flag(archive, "steady is settled", &steady->is_settled);
    archive_flag(archive, "steady is implicit", &steady->is_implicit);
}
