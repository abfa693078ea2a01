#include "runtime/run/provenance.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/checksum.h"

// To be raised when a record of the history is added, or changes its meaning.
enum { HISTORY_REVISION = 1 };

typedef struct Signature {
    char text[96];
} Signature;

static Signature signature_of(const CourantModel *model) {
    Signature signature;
    snprintf(signature.text, sizeof signature.text, "%s %d %016" PRIx64, COURANT_VERSION, HISTORY_REVISION,
             model->code_digest);
    return signature;
}

static void add_line(Bytes *lines, const char *flag, const char *value) {
    if (!value)
        return;
    bytes_add_text(lines, flag);
    bytes_add_text(lines, value);
    bytes_add_text(lines, "\n");
}

Bytes provenance_overrides(const Run *run) {
    const Overrides *overrides = &run->plan.overrides;
    Bytes lines = {0};
    bytes_add_text(&lines, run->model->overrides ? run->model->overrides : "");
    for (int i = 0; i < overrides->settings.count; i++)
        add_line(&lines, "--set ", overrides->settings.items[i]);
    add_line(&lines, "--step=", overrides->step);
    bytes_add(&lines, "", 1);
    return lines;
}

static Bytes list_overrides(const Run *run, Archive *archive) {
    const Bytes lines = provenance_overrides(run);
    if (lines.out_of_memory)
        fail_for_memory(&archive->error);
    return lines;
}

// Of where the points began, or of what the elements join.
static uint32_t crc_of_set(const Domain *domain, const DomainSet *set) {
    uint32_t crc = set->places_crc;
    for (int axis = 0; set == &domain->sets[COURANT_VERTICES] && axis < 3; axis++)
        crc = checksum(crc, domain->rest[axis], (size_t)set->count * sizeof(double));
    for (int end = 0; end < set->form->end_count; end++)
        crc = checksum(crc, set->ends[end], (size_t)set->count * sizeof(int32_t));
    return crc;
}

static void write_sets(const Domain *domain, Archive *archive) {
    for (int32_t i = 0; i < domain->set_count; i++) {
        const DomainSet *set = &domain->sets[i];
        if (!set->form->name)
            continue;
        archive_whole(archive, "set count", set->count, INT32_MAX);
        archive_whole(archive, "set crc", crc_of_set(domain, set), UINT32_MAX);
    }
}

void provenance_write(const Run *run, Archive *archive) {
    archive_text(archive, "model", run->model->path ? run->model->path : "");
    archive_whole(archive, "model crc", run->model->source_crc, UINT32_MAX);
    Bytes overrides = list_overrides(run, archive);
    if (archive_is_sound(archive))
        archive_text(archive, "overrides", overrides.data);
    bytes_free(&overrides);
    archive_text(archive, "signature", signature_of(run->model).text);
    if (run->model->input_count > 0)
        archive_whole(archive, "input crc", run->input_crc, UINT32_MAX);
    archive_numbers(archive, "grid", run->context.slots + COURANT_SLOT_LOW,
                    COURANT_SLOT_DETAIL - COURANT_SLOT_LOW);
    write_sets(&run->domain, archive);
}

// ---- Comparing ----

static int length_of(const char *line) {
    return (int)strcspn(line, "\n");
}

static const char *line_after(const char *line) {
    return line + length_of(line) + (line[length_of(line)] != '\0');
}

// The last of the lines that sets what this one does; or null.
static const char *counterpart(const char *lines, const char *line) {
    const size_t length = strcspn(line, "=\n");
    const char *found = NULL;
    for (; *lines; lines = line_after(lines))
        if (strcspn(lines, "=\n") == length && strncmp(lines, line, length) == 0)
            found = lines;
    return found;
}

// A setting that has been left out is more likely forgotten than meant.
static void refuse_omissions(const char *then, const char *now, Archive *archive) {
    for (const char *line = then; *line && archive_is_sound(archive); line = line_after(line))
        if (counterpart(then, line) == line && !counterpart(now, line))
            fail(&archive->error, STATUS_BAD_INPUT,
                 "it was made with %.*s; give that again, or another value", length_of(line), line);
}

static bool tell_changes(const Run *run, const char *then, const char *now) {
    bool has_changed = false;
    for (const char *line = now; *line; line = line_after(line)) {
        const char *old = counterpart(then, line);
        const int length = length_of(line);
        if (counterpart(now, line) != line ||
            (old && length_of(old) == length && strncmp(old, line, (size_t)length) == 0))
            continue;
        run_tell(run, MESSAGE_NOTE, NULL, "the run goes on with %.*s, which the checkpoint was made without",
                 length, line);
        has_changed = true;
    }
    return has_changed;
}

static void compare_grids(const Run *run, Archive *archive) {
    double grid[3][COURANT_MAX_AXES] = {0};
    _Static_assert(sizeof grid == (COURANT_SLOT_DETAIL - COURANT_SLOT_LOW) * sizeof(double),
                   "lows, highs and cells");
    archive_numbers(archive, "grid", &grid[0][0], sizeof grid / sizeof(double));
    for (int i = 0; i < run->domain.axis_count && archive_is_sound(archive); i++) {
        const DomainAxis *axis = &run->domain.axes[i];
        if (grid[0][i] != axis->low || grid[1][i] != axis->high || grid[2][i] != (double)axis->cells)
            fail(&archive->error, STATUS_BAD_INPUT,
                 "it has %s in %g..%g with %.0f cells, and this run has %g..%g with %" PRId64,
                 axis->form->name, grid[0][i], grid[1][i], grid[2][i], axis->low, axis->high, axis->cells);
    }
}

static void compare_set(const Domain *domain, int32_t number, Archive *archive) {
    const DomainSet *set = &domain->sets[number];
    const int64_t count = archive_whole(archive, "set count", 0, INT32_MAX);
    const int64_t crc = archive_whole(archive, "set crc", 0, UINT32_MAX);
    const char *lead = number < COURANT_FIRST_OWN_SET ? "it is from another mesh: " : "";
    if (!archive_is_sound(archive) || (count == set->count && crc == crc_of_set(domain, set)))
        return;
    if (count != set->count)
        fail(&archive->error, STATUS_BAD_INPUT, "%sit has %" PRId64 " %.100s, and this run has %" PRId64,
             lead, count, set->form->name, set->count);
    else if (!set->form->end_count)
        fail(&archive->error, STATUS_BAD_INPUT, "%sit has as many %.100s, but in other places", lead,
             set->form->name);
    else
        fail(&archive->error, STATUS_BAD_INPUT, "%sit has as many %.100s, but they join other %.100s", lead,
             set->form->name, domain->sets[set->form->base].form->name);
}

static void compare_sets(const Domain *domain, Archive *archive) {
    for (int32_t i = 0; i < domain->set_count; i++)
        if (domain->sets[i].form->name)
            compare_set(domain, i, archive);
}

static void compare_models(const Run *run, Archive *archive) {
    const char *path = archive_text(archive, "model", NULL);
    const int64_t crc = archive_whole(archive, "model crc", 0, UINT32_MAX);
    if (archive_is_sound(archive) && crc != run->model->source_crc)
        fail(&archive->error, STATUS_BAD_INPUT,
             "it is from another model, or '%.300s' has been edited since; with the text as it was, --to and "
             "--set can change a run",
             path);
}

// Under other settings, the model may have read other files, or none.
static bool has_same_inputs(const Run *run, Archive *archive) {
    if (run->model->input_count == 0 ||
        archive_whole(archive, "input crc", 0, UINT32_MAX) == run->input_crc || !archive_is_sound(archive))
        return true;
    run_tell(run, MESSAGE_WARNING, NULL,
             "an input file has changed since the checkpoint; the fields are the checkpoint's, and all else "
             "reads the new values");
    return false;
}

bool provenance_check(const Run *run, Archive *archive) {
    compare_models(run, archive);
    const char *then = archive_text(archive, "overrides", NULL);
    const bool has_same_code =
        strcmp(archive_text(archive, "signature", NULL), signature_of(run->model).text) == 0;
    Bytes now = list_overrides(run, archive);
    refuse_omissions(then, now.data, archive);
    compare_grids(run, archive);
    compare_sets(&run->domain, archive);
    const bool has_same_settings =
        archive_is_sound(archive) && !tell_changes(run, then, now.data) && has_same_inputs(run, archive);
    bytes_free(&now);
    if (has_same_settings && !has_same_code)
        run_tell(run, MESSAGE_NOTE, NULL,
                 "other code made the checkpoint, as of another version of Courant or a program built for "
                 "other params, so the last digits may differ from an unbroken run's");
    return has_same_settings && has_same_code;
}
