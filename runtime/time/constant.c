#include "runtime/time/constant.h"

#include "runtime/run/watch.h"
#include "runtime/stability/vigil.h"
#include "runtime/time/pace.h"
#include "runtime/time/pieces.h"
#include "runtime/time/steady.h"

typedef struct Timetable {
    double start, end, step;
    double count; // of steps; infinite if the end is
    double last_step;
} Timetable;

static Timetable plan(const double *slots) {
    Timetable table = {
        .start = slots[COURANT_SLOT_START],
        .end = slots[COURANT_SLOT_END],
        .step = slots[COURANT_SLOT_STEP],
        .last_step = slots[COURANT_SLOT_STEP],
    };
    const double span = table.end - table.start;
    const double rounding = time_rounding(table.start, table.end);
    table.count = span > 0 ? fmax(1, ceil((span - rounding) / table.step)) : 0;
    const double remainder = table.end - (table.start + (table.count - 1) * table.step);
    if (remainder < table.step - rounding)
        table.last_step = remainder;
    return table;
}

static double time_after(const Timetable *table, double steps) {
    return steps < table->count ? table->start + steps * table->step : table->end;
}

// The latest time to which this instant is the nearest. A time half way between two goes to the later,
// whichever way it was rounded.
static double horizon(const Timetable *table, double steps) {
    const double now = time_after(table, steps);
    if (steps >= table->count)
        return now + time_rounding(table->start, now);
    const double middle = now + (time_after(table, steps + 1) - now) / 2;
    return fmax(now, middle - time_rounding(table->start, middle));
}

static double step_nearest(const Timetable *table, double time) {
    if (isinf(time))
        return INFINITY;
    const double before = floor((time - table->start) / table->step);
    return time <= horizon(table, before) ? before : before + 1;
}

static bool finish_step(Run *run, const Timetable *table) {
    double *slots = run->context.slots;
    slots[COURANT_SLOT_TIME] = time_after(table, ++slots[COURANT_SLOT_STEPS]);
    return run_call(run, run->model->after_step);
}

// Generated code takes all the steps but the last, which must end on the end itself.
static bool advance(Run *run, const Timetable *table, double wanted) {
    double *slots = run->context.slots;
    if (slots[COURANT_SLOT_STEPS] < table->count - 1) {
        slots[COURANT_SLOT_LAST_STEP] = fmin(fmax(wanted, slots[COURANT_SLOT_STEPS] + 1), table->count - 1);
        if (run_call(run, run->model->advance))
            return true;
    } else {
        slots[COURANT_SLOT_STEP] = table->last_step;
        if (run_call(run, run->model->integrate))
            return finish_step(run, table);
    }
    return pieces_may_help(run) && pieces_take(run) && finish_step(run, table);
}

// The count of steps after which something is next to be done.
static double next_halt(const Timetable *table, const Triggers *triggers, const Steady *steady) {
    if (triggers->has_when)
        return 0;
    return fmin(steady->next_step, fmin(triggers->next_step, step_nearest(table, triggers->next_time)));
}

static bool march_to_end(Run *run, const Timetable *table, Triggers *triggers, Steady *steady, Vigil *vigil) {
    const double *steps = &run->context.slots[COURANT_SLOT_STEPS];
    Pace pace = pace_start(run);
    while (*steps < table->count && !steady->is_settled) {
        const double halt = fmin(next_halt(table, triggers, steady), fmin(vigil->next_step, pace.next_step));
        if (!advance(run, table, halt) || !watch_vars(run) || !vigil_keep(vigil))
            return false;
        if (!triggers_fire_due(triggers, run, horizon(table, *steps)) || !steady_look(steady, triggers) ||
            !pace_keep(&pace, run))
            return false;
    }
    return true;
}

bool march_constant(Run *run, Triggers *triggers) {
    const Timetable table = plan(run->context.slots);
    if (!triggers_fire_due(triggers, run, horizon(&table, 0)))
        return false;
    Vigil vigil;
    Steady steady = {0};
    const bool reached_end = vigil_open(&vigil, run, table.count) && steady_open(&steady, run) &&
                             march_to_end(run, &table, triggers, &steady, &vigil);
    steady_close(&steady);
    vigil_close(&vigil);
    return reached_end;
}
