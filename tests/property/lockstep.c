#include "tests/property/lockstep.h"

#include <string.h>

#include "runtime/time/simulate.h"
#include "tests/property/evaluator.h"
#include "tests/property/pipeline.h"
#include "tests/property/probes.h"

// The search for a stable step calls `rates` hundreds of times, and the first few calls say as much.
enum { MOST_SPIES = 24, CHECKED_CALLS = 3 };

// A procedure that the runtime calls.
typedef struct Suspect {
    const IrProcedure *plain;
    CourantProcedure *compiled;
    int calls;
} Suspect;

typedef struct Lockstep {
    Arena *arena;
    Setting setting;
    Program *plain, *optimized; // lowered alike, so their slots, states and procedures have the same numbers
    Evaluator evaluator;
    Probes probes;
    Suspect suspects[MOST_SPIES];
    int suspect_count;
    const Run *run;  // during a call that is being checked; otherwise null
    bool has_failed; // the compiled code, in that call: it may then have done less than the evaluator does
    int team;
} Lockstep;

// ---- What happens during a call ----

static bool hear_print(void *self, const char *line, Error *error) {
    (void)error;
    Lockstep *s = self;
    if (s->run)
        record_probe(&s->probes, s->run, line);
    return true;
}

static bool take_expected(Lockstep *s, int queue, double *value) {
    const bool exists = take_record(&s->probes, queue, value);
    if (!exists && !s->has_failed)
        evaluator_fault(&s->evaluator, "compiled code leaves out a %s",
                        queue == SHOWN ? "report" : "reduction");
    return exists;
}

static bool offer_reduction(void *self, int slot, double *result) {
    return take_expected(self, slot, result);
}

static void compare_point(Lockstep *s, IrHome home, const CourantBox *box, int64_t n, double compiled) {
    Evaluator *e = &s->evaluator;
    Point point;
    box_point(box, n, point.along);
    const double expected = home.array ? evaluator_get(e, home.array, point) : e->slots[home.slot];
    if (is_same_number(compiled, expected))
        return;
    const char *name = home.array
                           ? arena_format(s->arena, "%s[%ld, %ld, %ld]", home.array->name,
                                          (long)point.along[0], (long)point.along[1], (long)point.along[2])
                           : arena_format(s->arena, "$%d", home.slot);
    evaluator_fault(e, "%s is %.17g, but should be %.17g", name, compiled, expected);
}

static void compare_shown(void *self, const IrStmt *stmt) {
    Lockstep *s = self;
    const Exhibits exhibits = exhibits_of(s->arena, stmt);
    EACH (exhibit, exhibits) {
        const CourantBox box = domain_points(&s->run->domain, exhibit->stagger);
        double compiled = 0;
        for (int64_t n = 0; n < (exhibit->home.array ? box_points(&box) : 1); n++)
            if (take_expected(s, SHOWN, &compiled))
                compare_point(s, exhibit->home, &box, n, compiled);
    }
}

// ---- Before and after a call ----

// Only a state's own points are handed over: each procedure must fill the ghosts that it reads.
static void hand_over_array(Lockstep *s, const IrState *plain, const IrState *optimized) {
    evaluator_poison(&s->evaluator, plain->value.array);
    CourantBox box;
    const double *values =
        read_exhibit(s->arena, s->run, (Exhibit){optimized->value, plain->abi.value.stagger}, &box);
    for (int64_t n = 0; n < box_points(&box); n++) {
        Point point;
        box_point(&box, n, point.along);
        evaluator_put(&s->evaluator, plain->value.array, point, values[n]);
    }
}

static void hand_over(Lockstep *s) {
    Evaluator *e = &s->evaluator;
    e->context = &s->run->context;
    memcpy(e->slots, e->context->slots, (size_t)s->plain->ir.slot_count * sizeof *e->slots);
    for (int axis = 0; axis < s->run->domain.axis_count; axis++) {
        e->cells[axis] = s->run->domain.axes[axis].cells;
        e->halo[axis] = s->run->domain.axes[axis].halo;
    }
    for (int i = 0; i < s->plain->states.count && s->run->has_started; i++)
        if (s->plain->states.items[i].value.array)
            hand_over_array(s, &s->plain->states.items[i], &s->optimized->states.items[i]);
}

static void compare_array(Lockstep *s, IrHome plain, Exhibit optimized) {
    if (!plain.array)
        return;
    CourantBox box;
    const double *values = read_exhibit(s->arena, s->run, optimized, &box);
    for (int64_t n = 0; n < box_points(&box) && !s->evaluator.fault; n++)
        compare_point(s, plain, &box, n, values[n]);
}

static void compare_results(Lockstep *s, const IrProcedure *procedure) {
    const IrEntries *entries = &s->plain->entries;
    for (int i = 0; i < s->plain->states.count && (s->run->has_started || procedure == entries->initialize);
         i++) {
        const IrState *plain = &s->plain->states.items[i];
        const IrState *optimized = &s->optimized->states.items[i];
        const CourantStagger stagger = plain->abi.value.stagger;
        compare_array(s, plain->value, (Exhibit){optimized->value, stagger});
        if (procedure == entries->rates)
            compare_array(s, plain->rate, (Exhibit){optimized->rate, stagger});
        if (procedure == entries->integrate)
            compare_array(s, plain->next, (Exhibit){optimized->next, stagger});
    }
    for (int slot = 0; slot < s->plain->ir.slot_count; slot++)
        compare_point(s, (IrHome){.slot = slot}, &(CourantBox){0}, 0, s->run->context.slots[slot]);
    if (take_record(&s->probes, SHOWN, &(double){0}))
        evaluator_fault(&s->evaluator, "compiled code makes a report too many");
}

static int32_t call_both(Lockstep *s, Run *run, const Suspect *suspect) {
    const IrProcedure *procedure = suspect->plain;
    Evaluator *e = &s->evaluator;
    s->run = run;
    s->probes.queues = (Table){0};
    hand_over(s);
    const int32_t has_unwound = suspect->compiled(&run->context);
    s->has_failed = has_unwound && run->error.status != STATUS_DONE;
    const Ending ending = evaluate_procedure(e, procedure);
    if ((ending == ENDING_FAILED) != s->has_failed || (ending == ENDING_RETURNED) != !has_unwound)
        evaluator_fault(e, "compiled code %s, and the evaluator does not",
                        has_unwound ? "unwinds" : "returns");
    if (!s->has_failed)
        compare_results(s, procedure);
    if (e->fault)
        e->fault = arena_format(s->arena, "in '%s', %s", procedure->name, e->fault);
    s->run = NULL;
    return has_unwound;
}

// Within a window most points are left stale on purpose, so there is nothing to compare.
static int32_t intercept(CourantContext *context, int id) {
    Run *run = run_of(context);
    Lockstep *s = run->listener.self;
    Suspect *suspect = &s->suspects[id];
    if (s->setting.streams)
        run->device.streaming_bytes = 0;
    const bool is_checked = !s->evaluator.fault && !run->device.window && suspect->calls++ < CHECKED_CALLS;
    const int32_t has_unwound = is_checked ? call_both(s, run, suspect) : suspect->compiled(context);
    s->team = run->device.team;
    return s->evaluator.fault ? !run_fail(run, STATUS_INTERRUPTED, NULL, "found a fault") : has_unwound;
}

// ---- Standing between the runtime and the model ----

// A procedure is a bare function, so each needs a stand-in of its own that knows its number.
// clang-format off
#define PROCEDURE_IDS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) \
    X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23)
#define DEFINE_SPY(id) static int32_t spy_##id(CourantContext *context) { return intercept(context, id); }
#define NAME_SPY(id) spy_##id,
PROCEDURE_IDS(DEFINE_SPY)
static CourantProcedure *const spies[MOST_SPIES] = {PROCEDURE_IDS(NAME_SPY)};
// clang-format on

static bool solves(const IrBlock *block) {
    EACH (entry, *block) {
        const IrStmt *stmt = *entry;
        if (stmt->kind == IR_SOLVE || solves(&stmt->body) || solves(&stmt->otherwise) ||
            (stmt->kind == IR_CALL && solves(&stmt->callee->body)))
            return true;
    }
    return false;
}

static void plant_spy(Lockstep *s, CourantProcedure **entry, const IrProcedure *procedure) {
    if (!procedure || solves(&procedure->body))
        return;
    if (s->suspect_count == MOST_SPIES) {
        evaluator_fault(&s->evaluator, "too many triggers to spy on");
        return;
    }
    s->suspects[s->suspect_count] = (Suspect){.plain = procedure, .compiled = *entry};
    *entry = spies[s->suspect_count++];
}

static CourantModel with_spies(Lockstep *s, CourantModel model) {
    const IrEntries *entries = &s->plain->entries;
    plant_spy(s, &model.setup, entries->setup);
    plant_spy(s, &model.initialize, entries->initialize);
    plant_spy(s, &model.integrate, entries->integrate);
    plant_spy(s, &model.after_step, entries->after_step);
    plant_spy(s, &model.advance, entries->advance);
    plant_spy(s, &model.choose_step, entries->choose_step);
    plant_spy(s, &model.rates, entries->rates);
    plant_spy(s, &model.restore, entries->restore);
    plant_spy(s, &model.may_switch, entries->may_switch);
    for (int axis = 0; axis < MAX_AXES; axis++)
        plant_spy(s, &model.axes[axis].map, entries->maps[axis]);
    CourantTrigger *triggers = NEW_ARRAY(s->arena, CourantTrigger, model.trigger_count);
    for (int i = 0; i < model.trigger_count; i++) {
        triggers[i] = model.triggers[i];
        plant_spy(s, &triggers[i].condition, s->plain->triggers.items[i].condition);
        plant_spy(s, &triggers[i].body, s->plain->triggers.items[i].body);
    }
    model.triggers = triggers;
    return model;
}

static Verdict run_loaded(Lockstep *s, const CourantModel *loaded) {
    const Listener listener = listener_for(s, hear_print);
    s->evaluator = evaluator_open(s->plain, (Observer){s, offer_reduction, compare_shown});
    const CourantModel model = with_spies(s, *loaded);
    const Status status = simulate(&model, &listener, &(Plan){.threads = s->setting.threads});
    evaluator_close(&s->evaluator);
    return (Verdict){.fault = s->evaluator.fault, .status = status, .team = s->team};
}

Verdict run_in_lockstep(Arena *arena, const char *model, Setting setting) {
    Verdict verdict = {0};
    Lockstep s = {.arena = arena, .setting = setting, .plain = lower_text(arena, model, &verdict.refusal)};
    if (!s.plain)
        return verdict;
    s.optimized = lower_text(arena, model, &verdict.refusal);
    verdict.fault = optimize_program(s.optimized);
    if (verdict.fault)
        return verdict;
    if (setting.sabotage)
        setting.sabotage(s.optimized);
    s.probes = insert_probes(s.optimized);
    LoadedModel loaded = {0};
    verdict.fault = load_program(s.optimized, setting.vector_bytes, &loaded);
    if (!verdict.fault)
        verdict = run_loaded(&s, loaded.model);
    unload_object(&loaded);
    return verdict;
}
