#include "runtime/time/triggers.h"

#include <stdlib.h>

static double time_of(Run *run, const CourantTrigger *trigger) {
    const double *slots = run->context.slots;
    const double time = slots[trigger->slot];
    const double start = slots[COURANT_SLOT_START];
    const double end = slots[COURANT_SLOT_END];
    const double rounding = time_rounding(start, end);
    if (time >= start - rounding && time <= end + rounding && isfinite(time))
        return fmin(time, end);
    if (run->model->stepping == COURANT_STEPS_NONE)
        run_tell(run, MESSAGE_WARNING, &trigger->site, "'at %g' never fires: the model has no 'integrate'",
                 time);
    else
        run_tell(run, MESSAGE_WARNING, &trigger->site, "'at %g' never fires: the run goes from %g to %g",
                 time, start, end);
    return INFINITY;
}

static double first_due(Run *run, const CourantTrigger *trigger) {
    switch (trigger->kind) {
    case COURANT_AT_TIME: return time_of(run, trigger);
    case COURANT_EVERY_TIME: return run->context.slots[COURANT_SLOT_START];
    case COURANT_EVERY_STEPS: return 0;
    default: return INFINITY;
    }
}

bool triggers_open(Triggers *triggers, Run *run) {
    const CourantModel *model = run->model;
    *triggers = (Triggers){.alarms = run_allocate(run, model->trigger_count, sizeof(Alarm))};
    if (!triggers->alarms)
        return false;
    triggers->count = model->trigger_count;
    for (int32_t i = 0; i < triggers->count; i++) {
        const CourantTrigger *trigger = &model->triggers[i];
        triggers->alarms[i] = (Alarm){.trigger = trigger, .due = first_due(run, trigger)};
        triggers->has_when |= trigger->kind == COURANT_WHEN;
    }
    return true;
}

void triggers_close(Triggers *triggers) {
    free(triggers->alarms);
}

bool triggers_fire_all(const Triggers *triggers, Run *run, CourantTriggerKind kind) {
    for (int32_t i = 0; i < triggers->count; i++) {
        const CourantTrigger *trigger = triggers->alarms[i].trigger;
        if (trigger->kind != kind || run_call(run, trigger->body))
            continue;
        // At the end there is nothing left to stop but the block itself.
        if (kind != COURANT_AT_END || run->error.status != STATUS_DONE)
            return false;
    }
    return true;
}

bool triggers_test(Run *run, const Alarm *alarm, bool *is_true) {
    run->context.slots[COURANT_SLOT_DETAIL] = NAN;
    if (!run_call(run, alarm->trigger->condition))
        return false;
    *is_true = run->context.slots[COURANT_SLOT_RESULT] != 0;
    return true;
}

static bool retest(Run *run, Alarm *alarm) {
    if (!triggers_test(run, alarm, &alarm->was_true))
        return false;
    alarm->margin = run->context.slots[COURANT_SLOT_DETAIL];
    return true;
}

// The quotient is rounded, so its floor may be off by one either way.
static double multiple_after(double time, double period) {
    const double count = floor(time / period);
    for (int extra = 0; extra <= 2; extra++)
        if ((count + extra) * period > time)
            return (count + extra) * period;
    return nextafter(time, INFINITY);
}

// Decides whether an alarm fires now, and sets it for the next time.
static bool ring(Alarm *alarm, Run *run, double horizon) {
    const CourantTrigger *trigger = alarm->trigger;
    const double *slots = run->context.slots;
    if (trigger->kind == COURANT_WHEN) {
        const bool was_true = alarm->was_true;
        if (!retest(run, alarm))
            return false;
        alarm->fired = alarm->was_true && !was_true;
    } else if (trigger->kind == COURANT_EVERY_STEPS) {
        alarm->fired = alarm->due <= slots[COURANT_SLOT_STEPS];
        if (alarm->fired)
            alarm->due += round(slots[trigger->slot]);
    } else {
        alarm->fired = alarm->due <= horizon;
        alarm->is_spent |= alarm->fired && trigger->kind == COURANT_AT_TIME;
        if (alarm->fired)
            alarm->due =
                trigger->kind == COURANT_AT_TIME ? INFINITY : multiple_after(horizon, slots[trigger->slot]);
    }
    return true;
}

// A body may have made a condition false again, as a reset does. It can then turn true in the very next step.
static bool notice_resets(Triggers *triggers, Run *run) {
    for (int32_t i = 0; i < triggers->count; i++) {
        Alarm *alarm = &triggers->alarms[i];
        if (alarm->was_true && !retest(run, alarm))
            return false;
    }
    return true;
}

static void find_next(Triggers *triggers) {
    triggers->next_time = triggers->next_step = INFINITY;
    for (const Alarm *alarm = triggers->alarms; alarm < triggers->alarms + triggers->count; alarm++) {
        double *next =
            alarm->trigger->kind == COURANT_EVERY_STEPS ? &triggers->next_step : &triggers->next_time;
        if (alarm->due < *next)
            *next = alarm->due;
    }
}

bool triggers_fire_due(Triggers *triggers, Run *run, double horizon) {
    triggers->changed_state = false;
    for (int32_t i = 0; i < triggers->count; i++) {
        Alarm *alarm = &triggers->alarms[i];
        const CourantTrigger *trigger = alarm->trigger;
        if (!ring(alarm, run, horizon) || (alarm->fired && !run_call(run, trigger->body)))
            return false;
        triggers->changed_state |= alarm->fired && trigger->changes_state;
    }
    find_next(triggers);
    return !triggers->changed_state || notice_resets(triggers, run);
}

void triggers_retime(Triggers *triggers, Run *run) {
    const double now = run_time(run);
    for (Alarm *alarm = triggers->alarms; alarm < triggers->alarms + triggers->count; alarm++) {
        const CourantTrigger *trigger = alarm->trigger;
        if (trigger->kind == COURANT_AT_TIME) {
            const double time = run->context.slots[trigger->slot];
            const double end = run->context.slots[COURANT_SLOT_END];
            const bool is_ahead =
                time >= now && time <= end + time_rounding(run->context.slots[COURANT_SLOT_START], end);
            alarm->due = is_ahead && !alarm->is_spent ? fmin(time, end) : INFINITY;
        } else if (trigger->kind == COURANT_EVERY_TIME && !(alarm->due >= now)) {
            alarm->due = now;
        } else if (trigger->kind != COURANT_EVERY_TIME && trigger->kind != COURANT_EVERY_STEPS) {
            alarm->due = INFINITY;
        }
    }
    find_next(triggers);
}

void triggers_keep(Triggers *triggers, Archive *archive) {
    for (Alarm *alarm = triggers->alarms; alarm < triggers->alarms + triggers->count; alarm++) {
        archive_number(archive, "trigger due", &alarm->due);
        archive_number(archive, "trigger margin", &alarm->margin);
        archive_flag(archive, "trigger is true", &alarm->was_true);
        archive_flag(archive, "trigger is spent", &alarm->is_spent);
    }
}

bool triggers_will_disturb(const Triggers *triggers) {
    for (int32_t i = 0; i < triggers->count; i++) {
        const Alarm *alarm = &triggers->alarms[i];
        if (alarm->trigger->kind == COURANT_AT_TIME && alarm->trigger->changes_state && isfinite(alarm->due))
            return true;
    }
    return false;
}
