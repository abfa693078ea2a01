#include "runtime/run/inputs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/base/checksum.h"
#include "runtime/base/wording.h"
#include "runtime/device/arrays.h"
#include "runtime/domain/slab.h"
#include "runtime/io/bytes.h"
#include "runtime/io/input/placing.h"
#include "runtime/io/input/reader.h"
#include "runtime/io/input/regrid.h"
#include "runtime/io/points.h"
#include "runtime/run/accord.h"
#include "runtime/run/lookups.h"
#include "runtime/run/outputs.h"

typedef struct Reading {
    Run *run;
    const CourantInput *input;
    char path[PATH_MAX];
    Raster raster;
} Reading;

// ---- Finding the file ----

static bool is_given(const Run *run, const CourantInput *input) {
    for (const CourantPiece *piece = input->path.pieces; piece < input->path.pieces + input->path.count;
         piece++)
        if (piece->param && run->given_texts[piece->param - 1])
            return true;
    return input->is_given;
}

// If it is in none of the folders, the first is the one to name.
static void locate(Reading *reading, const char *name) {
    const char *const folders[] = {name[0] == '/' || is_given(reading->run, reading->input) ? "" : NULL,
                                   reading->run->plan.home, reading->input->folder};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char path[PATH_MAX];
        if (!folders[i] ||
            snprintf(path, sizeof path, "%s%s", name[0] == '/' ? "" : folders[i], name) >= PATH_MAX)
            continue;
        const bool exists = access(path, F_OK) == 0;
        if (exists || !*reading->path)
            memcpy(reading->path, path, sizeof path);
        if (exists)
            return;
    }
}

bool inputs_locate(Run *run, const CourantInput *input, char path[PATH_MAX]) {
    char *name = wording_expand(&input->path, run->context.slots, run->given_texts);
    if (!name)
        return run_fail_for_memory(run, NULL);
    Reading reading = {.run = run, .input = input};
    locate(&reading, name);
    free(name);
    memcpy(path, reading.path, PATH_MAX);
    return true;
}

static bool blame(const Reading *reading) {
    const Error reason = reading->run->error;
    return run_fail(reading->run, reason.status, &reading->input->site, "cannot read '%.300s': %.700s",
                    reading->path, reason.message);
}

// ---- Fields ----

// Each channel and each kind of point has an input of its own, but one word is enough.
static bool is_first_of_its_call(const Reading *reading) {
    const CourantInput *input = reading->input;
    for (const CourantInput *other = reading->run->model->inputs; other < input; other++)
        if (other->buffer != COURANT_NONE && other->site.line == input->site.line &&
            other->site.column == input->site.column)
            return false;
    return true;
}

static void remark_on_size(const Reading *reading, const Frame *grid) {
    char sizes[2][80] = {""};
    bool differs = false, is_cut = false;
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const RasterAxis *from = &reading->raster.axes[axis];
        const long long counts[] = {from->count, grid->axes[axis].cells};
        is_cut |= from->is_cut;
        differs |= from->count != frame_point_count(grid, (CourantStagger)from->is_on_faces << axis, axis) &&
                   from->count != frame_point_count(grid, reading->input->stagger, axis);
        for (int i = 0; i < 2; i++)
            snprintf(sizes[i] + strlen(sizes[i]), sizeof *sizes - strlen(sizes[i]), "%s%lld",
                     axis ? " by " : "", counts[i]);
    }
    if (differs)
        run_tell(reading->run, MESSAGE_NOTE, &reading->input->site,
                 "'%s' has %s points%s, which are resampled to the grid's %s", reading->path, sizes[0],
                 is_cut ? " there" : "", sizes[1]);
}

static void remark_on_coordinates(const Reading *reading, const RasterAxis *from, const FrameAxis *onto) {
    const CourantSite *site = &reading->input->site;
    const double low = onto->faces[0], high = onto->faces[onto->cells];
    if (regrid_stretches(from, onto))
        run_tell(reading->run, MESSAGE_WARNING, site,
                 "along %s, the points of '%s' run from %g to %g; they are spread over the grid's %g..%g",
                 onto->name, reading->path, from->coordinates[0], from->coordinates[from->count - 1], low,
                 high);
    else if (from->is_cut)
        run_tell(reading->run, MESSAGE_NOTE, site, "along %s, '%s' is cut down to the grid's %g..%g",
                 onto->name, reading->path, low, high);
    else if (regrid_nudges(&reading->raster, from, onto))
        run_tell(reading->run, MESSAGE_NOTE, site,
                 "along %s, '%s' has a point for each cell, so its first, at %g, is taken for the cell at %g",
                 onto->name, reading->path, from->coordinates[0], onto->centres[0]);
}

static void remark_on_field(const Reading *reading, const Frame *grid) {
    const Raster *raster = &reading->raster;
    const CourantSite *site = &reading->input->site;
    bool reads_alpha = false;
    for (int32_t i = 0; i < reading->run->model->input_count; i++)
        reads_alpha |= reading->run->model->inputs[i].channel == COURANT_CHANNEL_ALPHA;
    if (raster->has_transparency && !reads_alpha)
        run_tell(reading->run, MESSAGE_WARNING, site,
                 "'%s' has transparent pixels, whose colours are read as they are stored; load it with "
                 "'alpha' for their opacity",
                 reading->path);
    for (int axis = 0; axis < grid->axis_count; axis++)
        remark_on_coordinates(reading, &raster->axes[axis], &grid->axes[axis]);
    remark_on_size(reading, grid);
}

static bool fail_for_gap(const Reading *reading, const char *gap) {
    return fail(&reading->run->error, STATUS_RUN_FAILED,
                "%s; to read such values as 0, say, add missing = 0 to the load", gap);
}

static bool fail_for_gap_at(const Reading *reading, const Frame *grid, const CourantBox *box, int64_t n) {
    char gap[200] = "it has no value at ";
    int64_t point[COURANT_MAX_AXES];
    box_point(box, n, point);
    for (int axis = 0; axis < COURANT_MAX_AXES && axis < grid->axis_count; axis++) {
        const size_t length = strlen(gap);
        snprintf(gap + length, sizeof gap - length, "%s%.20s = %g", axis ? ", " : "", grid->axes[axis].name,
                 frame_coordinates(grid, reading->input->stagger, axis)[point[axis]]);
    }
    return fail_for_gap(reading, gap);
}

// A run saves its excluded points as missing, and must be able to read them back. Each rank knows of its own.
static bool excuse_gaps(Reading *reading, const Frame *grid, const CourantBox *box) {
    Run *run = reading->run;
    const CourantBox own = split_own(&run->domain.split, box);
    Storage alone = run->storage;
    alone.exchange = NULL;
    double *is_excluded = run_allocate(run, box_points(&own), sizeof *is_excluded);
    bool ok = is_excluded != NULL;
    if (ok && box_points(&own) > 0)
        storage_read(&alone, &run->context.buffers[reading->input->buffer], &own, is_excluded);
    for (int64_t n = 0; ok && n < box_points(&own); n++) {
        int64_t point[COURANT_MAX_AXES];
        box_point(&own, n, point);
        ok = is_excluded[n] != 0 || !isnan(reading->raster.values[box_offset(box, point)]) ||
             fail_for_gap_at(reading, grid, &own, n);
    }
    free(is_excluded);
    return ok;
}

static void fill_gaps(Raster *raster, int64_t count, double value) {
    for (int64_t n = 0; n < count; n++)
        raster->values[n] = isnan(raster->values[n]) ? value : raster->values[n];
    *raster->first_gap = '\0';
}

static bool settle_gaps(Reading *reading, int64_t count) {
    const Run *run = reading->run;
    if (reading->input->missing_slot != COURANT_NONE)
        fill_gaps(&reading->raster, count, run->context.slots[reading->input->missing_slot]);
    return !*reading->raster.first_gap || run->model->mark_excluded ||
           fail_for_gap(reading, reading->raster.first_gap);
}

static void add_to_crc(Run *run, const double *numbers, int64_t count) {
    run->input_crc = checksum(run->input_crc, numbers, (size_t)count * sizeof *numbers);
}

// The raster has the values of that box of the grid.
static bool store_values(Reading *reading, const Frame *grid, const CourantBox *box) {
    Run *run = reading->run;
    Raster *raster = &reading->raster;
    if (*raster->first_gap && !excuse_gaps(reading, grid, box))
        return false;
    if (*raster->first_gap)
        fill_gaps(raster, box_points(box), 0);
    storage_write(&run->storage, &run->context.buffers[reading->input->buffer], box, raster->values);
    add_to_crc(run, raster->values, box_points(box));
    return true;
}

static bool take_field(Reading *reading) {
    Run *run = reading->run;
    const CourantInput *input = reading->input;
    Raster *raster = &reading->raster;
    const Frame grid = outputs_empty_frame(run);
    const bool is_part = !raster->is_picture && !input->name.count &&
                         (input->channel != COURANT_CHANNEL_GREY || input->frame_slot != COURANT_NONE);
    if (raster->rank != grid.axis_count)
        return fail(
            &run->error, STATUS_RUN_FAILED, "it has values along %d ax%s, and the grid has %d%s",
            raster->rank, raster->rank == 1 ? "is" : "es", grid.axis_count,
            is_part && raster->rank < grid.axis_count
                ? "; 'grid like' takes an array's frames or colours for an axis, so write the grid out"
                : "");
    if (!place_raster(raster, &grid, &run->error))
        return false;
    if (is_first_of_its_call(reading))
        remark_on_field(reading, &grid);
    const CourantBox box = domain_points(&run->domain, input->stagger);
    return settle_gaps(reading, raster_size(raster)) && regrid(raster, &grid, input->stagger, &run->error) &&
           store_values(reading, &grid, &box);
}

static bool read_part(Reading *reading, Wanted wanted, const CourantBox *part) {
    raster_free(&reading->raster);
    wanted.part = part;
    return reading->run->plan.input_readers->field(&wanted, &reading->raster, &reading->run->error);
}

static bool read_slab(Reading *reading, const Wanted *wanted, const CourantBox *slab) {
    return read_part(reading, *wanted, slab) &&
           (memcmp(&reading->raster.part, slab, sizeof *slab) == 0 ||
            fail(&reading->run->error, STATUS_RUN_FAILED, "it changed while it was read"));
}

// The first rank goes through all of them, for the checksum.
static bool take_slabs(Reading *reading, const Wanted *wanted, const Frame *grid) {
    const Run *run = reading->run;
    if (is_first_of_its_call(reading))
        remark_on_field(reading, grid);
    const CourantBox box = domain_points(&run->domain, reading->input->stagger);
    for (CourantBox slab = {0}; slab_next(&box, &slab);) {
        const CourantBox part = cluster_is_first(run->cluster) ? slab : split_own(&run->domain.split, &slab);
        if (box_points(&part) > 0 &&
            !(read_slab(reading, wanted, &part) && settle_gaps(reading, box_points(&part)) &&
              store_values(reading, grid, &part)))
            return false;
    }
    return true;
}

// Ranks first ask for the axes alone, to see whether they can do without the whole.
static bool read_field(Reading *reading, const Wanted *wanted) {
    static const CourantBox no_values;
    const Frame grid = outputs_empty_frame(reading->run);
    if (!read_part(reading, *wanted, reading->run->cluster ? &no_values : NULL))
        return false;
    if (!reading->raster.is_partial)
        return take_field(reading);
    if (place_is_settled(&reading->raster, &grid, reading->input->stagger))
        return take_slabs(reading, wanted, &grid);
    return read_part(reading, *wanted, NULL) && take_field(reading);
}

// ---- Tables ----

static bool take_table(const Reading *reading) {
    Run *run = reading->run;
    const RasterAxis *keys = &reading->raster.axes[0];
    const double first = keys->coordinates[0], last = keys->coordinates[keys->count - 1];
    const double start = run->context.slots[COURANT_SLOT_START], end = run->context.slots[COURANT_SLOT_END];
    const double slack = 1e-9 * (last - first);
    if (reading->input->follows_time && (start < first - slack || (isfinite(end) && end > last + slack)))
        run_tell(run, MESSAGE_WARNING, &reading->input->site,
                 "'%s' covers %g..%g, and the run %g..%g; beyond its ends, the table keeps its first and "
                 "last values",
                 reading->path, first, last, start, end);
    add_to_crc(run, reading->raster.values, keys->count);
    add_to_crc(run, keys->coordinates, keys->count);
    return lookups_add(run, reading->input->table, &reading->raster);
}

// ---- All of them ----

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

static bool read_file(Reading *reading, const char *name) {
    Run *run = reading->run;
    const CourantInput *input = reading->input;
    Wanted wanted = {.path = reading->path,
                     .name = input->name.count ? name : NULL,
                     .key = input->key.count ? after(name) : NULL,
                     .expects_gaps = input->missing_slot != COURANT_NONE,
                     .channel = input->channel,
                     .has_frame = input->frame_slot != COURANT_NONE,
                     .rank = run->model->axis_count};
    wanted.frame = wanted.has_frame ? llround(run->context.slots[input->frame_slot]) : 0;
    for (int axis = 0; axis < wanted.rank; axis++) {
        wanted.axis_names[axis] = run->model->axes[axis].name;
        wanted.cells[axis] = outputs_empty_frame(run).axes[axis].cells;
    }
    if (input->kind != COURANT_INPUT_TABLE)
        return read_field(reading, &wanted);
    return run->plan.input_readers->table(&wanted, &reading->raster, &run->error) && take_table(reading);
}

static bool read_input(Run *run, const CourantInput *input, const char *path, const char *name) {
    Reading reading = {.run = run, .input = input};
    locate(&reading, path);
    const bool is_read = input->kind == COURANT_INPUT_TABLE || input->buffer != COURANT_NONE;
    const bool ok =
        files_protect(run->files, reading.path, &run->error) && (!is_read || read_file(&reading, name));
    raster_free(&reading.raster);
    return ok || blame(&reading);
}

// For each input, its path, its name, its key and its numbers, as four strings.
static Bytes list_choices(const Run *run) {
    Bytes choices = {0};
    const double *slots = run->context.slots;
    for (const CourantInput *input = run->model->inputs; input < run->model->inputs + run->model->input_count;
         input++) {
        const CourantPiece numbers[] = {{.slot = input->frame_slot, .flags = ".17", .conversion = 'g'},
                                        {" ", ".17", input->missing_slot, 'g', 0, 0}};
        const CourantText texts[] = {input->path, input->name, input->key, {numbers, 2}};
        for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
            char *text = wording_expand(&texts[i], slots, run->given_texts);
            choices.out_of_memory |= !text;
            bytes_add(&choices, text, text ? strlen(text) + 1 : 0);
            free(text);
        }
    }
    return choices;
}

static bool read_all(Run *run, const char *choices) {
    const CourantModel *model = run->model;
    const Purpose purpose = accelerator_set_purpose(run->accelerator, PURPOSE_FILES);
    run->input_crc = 0;
    bool ok = run_call(run, model->mark_excluded) && lookups_begin(run);
    for (int32_t i = 0; ok && i < model->input_count; i++, choices = after(after(after(after(choices)))))
        ok = accord_reach(run, read_input(run, &model->inputs[i], choices, after(choices))) ||
             run_blame(run, &model->inputs[i].site);
    if (ok)
        cluster_broadcast(run->cluster, 0, &run->input_crc, sizeof run->input_crc);
    if (ok && run->accelerator)
        accelerator_give_tables(run->accelerator, run->context.lookups, run->lookup_length);
    accelerator_set_purpose(run->accelerator, purpose);
    return ok && run_is_sound(run);
}

bool inputs_read(Run *run) {
    if (run->model->input_count == 0)
        return true;
    Bytes choices = list_choices(run), *last = &run->input_choices;
    if (choices.out_of_memory || !choices.data) {
        bytes_free(&choices);
        return run_fail_for_memory(run, NULL);
    }
    const bool are_same = choices.size == last->size && memcmp(choices.data, last->data, choices.size) == 0;
    bytes_free(last);
    *last = choices;
    return are_same || read_all(run, choices.data);
}

void inputs_free(Run *run) {
    lookups_free(run);
    bytes_free(&run->input_choices);
}
