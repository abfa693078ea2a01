#include "compiler/commands/test/trial.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/base/source.h"
#include "compiler/commands/test/digest.h"
#include "compiler/commands/test/expectations.h"
#include "compiler/commands/test/golden.h"

static const char *golden_path(Arena *arena, const char *model, const TrialOptions *options) {
    const char *stem = arena_text(arena, model, strlen(model) - strlen(".pde"));
    if (options->golden_folder)
        return arena_format(arena, "%s/%s.golden", options->golden_folder, basename(stem));
    return arena_format(arena, "%s.golden", stem);
}

static void add_system_fault(Arena *arena, Trial *trial, const char *action, const char *path) {
    const char *reason = strerror(errno);
    PUSH(arena, trial->faults, arena_format(arena, "cannot %s %s: %s", action, path, reason));
}

// Null if the golden file agrees with the digest.
static const char *golden_fault(Arena *arena, const char *path, Strings digest, double tolerance) {
    const FileData golden = path_read(arena, path);
    if (!golden.data)
        return arena_format(arena, "has no golden output %s; --update writes it", path);
    const char *difference =
        golden_difference(arena, text_split(arena, golden.data, '\n'), digest, tolerance);
    return difference ? arena_format(arena, "differs from %s %s", path, difference) : NULL;
}

// A file that still agrees is not rewritten, so that an update on another CPU shows only real changes.
static void check_golden(Arena *arena, const char *path, Strings digest, double tolerance, bool update,
                         Trial *trial) {
    const char *fault = golden_fault(arena, path, digest, tolerance);
    if (!fault)
        return;
    if (!update)
        PUSH(arena, trial->faults, fault);
    else if (path_write_lines(path, digest))
        trial->updated = path;
    else
        add_system_fault(arena, trial, "write", path);
}

static Strings run_arguments(Arena *arena, const char *model, const char *out, Strings options) {
    const char *const fixed[] = {"run", model, "--out", out};
    Strings arguments = {0};
    for (int i = 0; i < COUNT_OF(fixed); i++)
        PUSH(arena, arguments, fixed[i]);
    EACH (option, options)
        PUSH(arena, arguments, *option);
    return arguments;
}

static void run_in(Arena *arena, const char *scratch, const char *model, const Expectations *expected,
                   const TrialOptions *options, Trial *trial) {
    const char *out = arena_format(arena, "%s/out", scratch);
    if (mkdir(out, 0700) != 0) {
        add_system_fault(arena, trial, "make", out);
        return;
    }
    Strings arguments = run_arguments(arena, model, out, expected->options);
    if (options->backend)
        PUSH(arena, arguments, arena_format(arena, "--backend=%s", options->backend));
    if (options->device)
        PUSH(arena, arguments, arena_format(arena, "--device=%s", options->device));
    const Outcome outcome = child_run(arena, arguments, scratch, options->seconds_allowed);
    trial->said = outcome.said;
    expectations_check(arena, expected, &outcome, &trial->faults);

    const char *golden = golden_path(arena, model, options);
    const bool has_golden = options->golden_folder || options->update || access(golden, F_OK) == 0;
    if (trial->faults.count > 0 || !has_golden)
        return;
    const Strings digest = digest_run(arena, outcome.printed, out, &trial->faults);
    if (trial->faults.count == 0)
        check_golden(arena, golden, digest, expected->tolerance, options->update, trial);
}

Trial trial_run(Arena *arena, const char *model, const TrialOptions *options) {
    Trial trial = {.said = ""};
    const char *reason = NULL;
    const Source *source = source_read(arena, model, &reason);
    if (!source) {
        PUSH(arena, trial.faults, arena_format(arena, "cannot read %s: %s", model, reason));
        return trial;
    }
    const Expectations expected = expectations_read(arena, source->text, &trial.faults);
    trial.was_skipped = expected.skip;
    if (trial.was_skipped || trial.faults.count > 0)
        return trial;

    const char *scratch = path_make_scratch(arena);
    if (!scratch) {
        add_system_fault(arena, &trial, "make", "a scratch folder");
        return trial;
    }
    run_in(arena, scratch, model, &expected, options, &trial);
    path_remove_folder(scratch);
    return trial;
}
