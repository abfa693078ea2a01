// Resuming a run. Each model in scenarios.h is run some way at the start. A specimen is a byte that chooses
// one, and edits to its checkpoint and to its data files. The checksum is then put right, and the run goes
// on.
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <zlib.h>

#include "compiler/commands/compile.h"
#include "compiler/commands/paths.h"
#include "runtime/base/modes.h"
#include "runtime/io/format.h"
#include "runtime/time/course.h"
#include "tests/fuzz/scenarios.h"
#include "tests/fuzz/support.h"

enum { HEADER_SIZE = 24, CRC_OFFSET = 12, SIZE_OFFSET = 16, STEPS_AFTER = 12 };

static const char checkpoint_path[] = "run.ckpt", folder[] = "out";

// As docs/checkpoints.md has it.
typedef struct Label {
    uint32_t name_size, value_size;
    uint64_t count;
} Label;

// A record of a checkpoint, or a data file.
typedef struct Part {
    const char *name;
    char *bytes;
    size_t size, value_size;
    int copies;
} Part;

typedef LIST(Part) Parts;

typedef struct Scene {
    LoadedModel loaded;
    const char *header;
    Parts records, files;
} Scene;

static Arena lasting;
static Scene scenes[COUNT_OF(scenarios)];

// ---- Running ----

static void hear_message(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    (void)self, (void)kind, (void)site;
    fprintf(stderr, "%s\n", text);
}

static bool hear_line(void *self, const char *line, Error *error) {
    (void)self, (void)line, (void)error;
    return true;
}

static bool hear_progress(void *self, const Progress *progress, Error *error) {
    (void)self, (void)progress, (void)error;
    return true;
}

static atomic_bool is_interrupted;

static void interrupt(int signal) {
    (void)signal;
    is_interrupted = true;
}

// A checkpoint may ask for any amount of work, so a run hangs only if it does not heed Ctrl-C.
static void interrupt_soon(void) {
    enum { CPU_MICROSECONDS = 50000 };
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = CPU_MICROSECONDS}, NULL);
    is_interrupted = false;
}

// Gives false if the run cannot even be opened.
static bool take_steps(const Scene *scene, Plan plan, double steps, Status *status) {
    const Listener listener = {.message = hear_message,
                               .print = hear_line,
                               .progress = hear_progress,
                               .interrupted = &is_interrupted};
    plan.out = folder;
    plan.threads = 1;
    plan.picture_formats = courant_picture_formats;
    Modes modes;
    REQUIRE(modes_enter(&modes));
    Course course;
    const bool is_open = course_open(&course, scene->loaded.model, &listener, &plan);
    if (is_open && course_go(&course, (Goal){INFINITY, run_clock(&course.run).steps + steps}))
        course_suspend(&course);
    *status = course_close(&course);
    modes_leave(&modes);
    return is_open;
}

// ---- Scenes ----

static Parts split_records(FileData file) {
    Parts records = {0};
    for (const char *at = file.data + HEADER_SIZE; at < file.data + file.size;) {
        Label label;
        memcpy(&label, at, sizeof label);
        const char *name = at + sizeof label, *values = name + label.name_size;
        const size_t size = label.count * label.value_size;
        PUSH(&lasting, records,
             (Part){arena_text(&lasting, name, label.name_size), (char *)values, size, label.value_size, 1});
        at = values + size;
    }
    return records;
}

static Parts read_files(Arena *arena) {
    Strings paths = {0};
    Parts files = {0};
    REQUIRE(path_find_files(arena, folder, &paths));
    EACH (path, paths) {
        const FileData file = path_read(arena, *path);
        PUSH(arena, files, (Part){*path, (char *)file.data, file.size, 1, 1});
    }
    return files;
}

static void empty_folder(void) {
    path_remove_folder(folder);
    REQUIRE(mkdir(folder, S_IRWXU) == 0);
}

// The second stretch leaves frames beyond the checkpoint, for a resumed run to cut away.
static void set_scene(Scene *scene, const Scenario *scenario) {
    const Request request = {.source = source_from_text(&lasting, "model.pde", scenario->text)};
    Compilation compilation;
    REQUIRE(compile(&lasting, &request, &compilation) == STATUS_DONE);
    REQUIRE(!load_object(&lasting, compilation.object, &scene->loaded));
    empty_folder();
    Status status = STATUS_DONE;
    REQUIRE(take_steps(scene, (Plan){.checkpoint = checkpoint_path}, scenario->steps, &status) && !status);
    const FileData checkpoint = path_read(&lasting, checkpoint_path);
    scene->header = checkpoint.data;
    scene->records = split_records(checkpoint);
    REQUIRE(take_steps(scene, (Plan){.resume = checkpoint_path}, STEPS_AFTER, &status) && !status);
    scene->files = read_files(&lasting);
}

// ---- Edits ----

static double take_number(Specimen *edits, double old) {
    const double numbers[] = {-1,   0.5,    -old,   2 * old, old + 1, old - 1,  old / 3,   1e-300,
                              1e-9, 1e3,    1e6,    0x1p31,  1e12,    0x1p53,   1e19,      1e300,
                              -1e9, -1e300, 1e-320, -1e-30,  NAN,     INFINITY, -INFINITY, 0x1p31 - 2};
    const int choice = take_choice(edits, 2 * COUNT_OF(numbers));
    return choice < COUNT_OF(numbers) ? numbers[choice] : choice - COUNT_OF(numbers);
}

static size_t take_place(Specimen *edits, size_t count) {
    const size_t low = (size_t)take_choice(edits, 256), high = (size_t)take_choice(edits, 256);
    return count ? (256 * high + low) % count : 0;
}

// No name may come to lead out of the folder.
static char take_byte(Specimen *edits) {
    const int byte = take_choice(edits, 256);
    return (char)(byte == '/' ? 0 : byte);
}

static void edit_part(Arena *arena, Part *part, Specimen *edits) {
    enum { DROP, DOUBLE, CUT, CHANGE_BYTE, KINDS = 16 };
    const int kind = take_choice(edits, KINDS);
    const size_t place = take_place(edits, part->size / part->value_size) * part->value_size;
    fprintf(stderr, "edit %d of '%s', at byte %zu\n", kind, part->name, place);
    part->bytes = arena_copy(arena, part->bytes, part->size);
    if (kind == DROP || kind == DOUBLE) {
        part->copies = kind == DROP ? 0 : 2;
    } else if (kind == CUT || part->size == 0) {
        part->size = place;
    } else if (kind == CHANGE_BYTE || part->value_size != sizeof(double)) {
        part->bytes[place + (size_t)kind % part->value_size] = take_byte(edits);
    } else {
        double number = 0;
        memcpy(&number, part->bytes + place, sizeof number);
        number = take_number(edits, number);
        fprintf(stderr, "    to %g\n", number);
        memcpy(part->bytes + place, &number, sizeof number);
    }
}

static Part join_records(Arena *arena, const char *header, Parts records) {
    size_t size = HEADER_SIZE;
    EACH (record, records)
        size += (size_t)record->copies * (sizeof(Label) + strlen(record->name) + record->size);
    char *bytes = arena_alloc(arena, size), *end = mempcpy(bytes, header, HEADER_SIZE);
    EACH (record, records) {
        const Label label = {(uint32_t)strlen(record->name), (uint32_t)record->value_size,
                             record->size / record->value_size};
        for (int i = 0; i < record->copies; i++)
            end = mempcpy(mempcpy(mempcpy(end, &label, sizeof label), record->name, label.name_size),
                          record->bytes, record->size);
    }
    return (Part){checkpoint_path, bytes, size, 1, 1};
}

static void seal(Part *checkpoint) {
    if (checkpoint->size < HEADER_SIZE)
        return;
    const uint64_t size = checkpoint->size;
    const uint32_t crc = (uint32_t)crc32_z(0, (Bytef *)checkpoint->bytes + HEADER_SIZE, size - HEADER_SIZE);
    memcpy(checkpoint->bytes + CRC_OFFSET, &crc, sizeof crc);
    memcpy(checkpoint->bytes + SIZE_OFFSET, &size, sizeof size);
}

static void put_parts(Arena *arena, Parts files) {
    EACH (file, files) {
        mkdir(arena_text(arena, file->name, (size_t)(basename(file->name) - file->name)), S_IRWXU);
        if (file->copies > 0)
            put_file(file->name, file->bytes, file->size);
    }
}

static Parts copy_parts(Arena *arena, Parts parts) {
    parts.items = arena_copy(arena, parts.items, (size_t)parts.count * sizeof(Part));
    return parts;
}

// Most edits go to a record. Those after one to the checkpoint as a whole go there too.
static void put_edited(Arena *arena, const Scene *scene, Specimen edits) {
    enum { WHOLE, DATA_FILE, TARGETS = 8 };
    const Parts records = copy_parts(arena, scene->records), files = copy_parts(arena, scene->files);
    for (int target = 0; edits.size > 0 && (target = take_choice(&edits, TARGETS)) != WHOLE;) {
        const Parts parts = target == DATA_FILE && files.count > 0 ? files : records;
        edit_part(arena, &parts.items[take_place(&edits, (size_t)parts.count)], &edits);
    }
    Part checkpoint = join_records(arena, scene->header, records);
    while (edits.size > 0)
        edit_part(arena, &checkpoint, &edits);
    seal(&checkpoint);
    put_file(checkpoint_path, checkpoint.bytes, checkpoint.size);
    empty_folder();
    put_parts(arena, files);
}

static bool are_same(Parts a, Parts b) {
    for (int i = 0; a.count == b.count && i < a.count; i++)
        if (a.items[i].size != b.items[i].size ||
            memcmp(a.items[i].bytes, b.items[i].bytes, a.items[i].size) != 0)
            return false;
    return a.count == b.count;
}

// ---- The target ----

void fuzz_prepare(void) {
    for (int i = 0; i < COUNT_OF(scenarios); i++)
        set_scene(&scenes[i], &scenarios[i]);
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
}

bool fuzz_try(Specimen specimen) {
    const int chosen = take_choice(&specimen, COUNT_OF(scenarios));
    Arena arena = {0};
    put_edited(&arena, &scenes[chosen], specimen);
    const Parts before = read_files(&arena);
    Status status = STATUS_DONE;
    interrupt_soon();
    const bool has_resumed =
        take_steps(&scenes[chosen], (Plan){.resume = checkpoint_path}, STEPS_AFTER, &status);
    tally(scenarios[chosen].name, has_resumed);
    if (has_resumed)
        tally("its steps, once resumed", status <= STATUS_EXPECT_FAILED);
    REQUIRE(has_resumed || status != STATUS_DONE);
    const bool is_refused = !has_resumed && status == STATUS_BAD_INPUT;
    REQUIRE(!is_refused || are_same(before, read_files(&arena)));
    arena_free(&arena);
    return true;
}
