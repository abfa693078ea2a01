#include "compiler/commands/view/studio.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/commands/compile.h"
#include "compiler/commands/exhaustion.h"
#include "compiler/commands/view/outline.h"
#include "runtime/base/text_stream.h"
#include "runtime/io/format.h"
#include "runtime/io/input/reader.h"

static void replace(json_t **place, json_t *value) {
    json_decref(*place);
    *place = value;
}

// ---- Compiling ----

// A model on its way to being run. It owns all its JSON.
typedef struct Draft {
    Studio *studio;
    json_t *settings;
    json_t *messages, *outline;
    LoadedModel loaded;
} Draft;

// Where the text gives a param a new value, or no longer has it, that counts for more than the page's.
static void drop_overtaken(const Studio *studio, json_t *settings) {
    const char *name = NULL;
    json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe(settings, next, name, value) {
        const json_t *before = json_object_get(studio->written_params, name);
        const json_t *now = json_object_get(studio->sources.params, name);
        if ((before || now) && !json_equal(before, now))
            json_object_del(settings, name);
    }
}

static Overrides overrides_of(Arena *arena, const Draft *draft) {
    Overrides overrides = draft->studio->options->plan.overrides;
    const Words given = overrides.settings;
    Words *all = &overrides.settings;
    all->items = NEW_ARRAY(arena, const char *, (size_t)given.count + json_object_size(draft->settings));
    memcpy((void *)all->items, (const void *)given.items, (size_t)given.count * sizeof *given.items);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(draft->settings, name, value) {
        all->items[all->count++] = arena_format(arena, "%s=%s", name, json_string_value(value));
    }
    return overrides;
}

static json_t *text_of(const Diagnostics *diagnostics) {
    TextStream stream;
    diagnostics_write(diagnostics, false, or_exit(text_stream_open(&stream)));
    char *text = or_exit(text_stream_close(&stream));
    json_t *string = *text ? json_of_text(text) : NULL;
    free(text);
    return string;
}

static Status give_up(Draft *draft, Status status, const char *message) {
    fprintf(stderr, "courant: error: %s\n", message);
    replace(&draft->messages, json_of_text(message));
    return status;
}

static Status compile_draft(Arena *arena, void *context) {
    Draft *draft = context;
    Studio *studio = draft->studio;
    const char *reason = NULL;
    const Source *source =
        sources_survey(&studio->sources, arena, studio->path, studio->only_source, &reason);
    if (!source)
        return give_up(draft, STATUS_BAD_INPUT,
                       arena_format(arena, "cannot read '%s': %s", studio->path, reason));
    drop_overtaken(studio, draft->settings);
    const Request request = {.source = source,
                             .overrides = overrides_of(arena, draft),
                             .uses_opencl = host_uses_opencl(&studio->options->plan),
                             .is_for_viewing = true};
    Compilation compilation = {0};
    const Status status = compile(arena, &request, &compilation);
    draft->messages = text_of(&compilation.diagnostics);
    if (status)
        return status;
    reason = load_object(arena, compilation.object, &draft->loaded);
    if (reason)
        return give_up(draft, STATUS_RUN_FAILED,
                       arena_format(arena, "cannot load the compiled model: %s", reason));
    draft->outline = outline_for_page(compilation.model);
    json_object_set_new(draft->outline, "as_written", json_deep_copy(studio->sources.params));
    return STATUS_DONE;
}

// ---- Starting ----

static json_t *roles_in(const json_t *outline) {
    json_t *roles = json_object(), *param = NULL;
    size_t i = 0;
    json_array_foreach(json_object_get(outline, "params"), i, param) {
        json_object_set_new(roles, json_text_at(param, "name"), json_string(json_text_at(param, "role")));
    }
    return roles;
}

static void post_settings(Studio *studio) {
    board_post(&studio->board, "settings", json_deep_copy(studio->settings));
}

static Status start(Studio *studio, Draft *draft) {
    player_stop(&studio->player, true);
    unload_object(&studio->loaded);
    studio->loaded = draft->loaded;
    replace(&studio->settings, json_copy(draft->settings));
    replace(&studio->compiled_settings, json_copy(draft->settings));
    replace(&studio->written_params, json_copy(studio->sources.params));
    replace(&studio->roles, roles_in(draft->outline));

    Board *board = &studio->board;
    board_post(board, "problem", json_null());
    board_post(board, "failure", json_null());
    board_post(board, "values", json_null());
    post_settings(studio);
    board_begin_run(board, draft->outline, studio->loaded.model->output_count + 1);
    if (draft->messages)
        board_add_line(board, "warning", json_string_value(draft->messages));

    Plan plan = studio->options->plan;
    plan.overrides = (Overrides){0}; // they are compiled in
    plan.picture_formats = courant_picture_formats;
    plan.input_readers = &courant_input_readers;
    if (player_start(&studio->player, studio->loaded.model, &plan))
        return STATUS_DONE;
    give_up(draft, STATUS_RUN_FAILED, "there is no thread or no memory for the run");
    board_post(board, "problem", json_deep_copy(draft->messages));
    return STATUS_RUN_FAILED;
}

// It takes over the settings. After a failure, `*reason` is for the caller.
static Status try_to_start(Studio *studio, json_t *settings, json_t **reason) {
    Draft draft = {.studio = studio, .settings = settings};
    const Status status = studio->has_finished ? STATUS_INTERRUPTED : with_arena(compile_draft, &draft);
    if (status) {
        unload_object(&draft.loaded);
        *reason = draft.messages ? json_incref(draft.messages)
                                 : json_string("the model could not be compiled; see the terminal");
    } else {
        studio->text_status = start(studio, &draft);
    }
    json_decref(draft.messages);
    json_decref(settings);
    return status;
}

static Outcome restart(Studio *studio) {
    json_t *reason = NULL;
    const Status status = try_to_start(studio, json_copy(studio->settings), &reason);
    if (!status)
        return OUTCOME_RESTARTED;
    studio->text_status = status;
    board_post(&studio->board, "problem", reason);
    return OUTCOME_REFUSED;
}

Outcome studio_restart(Studio *studio) {
    pthread_mutex_lock(&studio->lock);
    const Outcome outcome = restart(studio);
    pthread_mutex_unlock(&studio->lock);
    return outcome;
}

// An editor may take several moves to save, so the files must first have stayed the same for one watch.
void studio_watch_files(Studio *studio) {
    pthread_mutex_lock(&studio->lock);
    json_t *stamps = sources_stamps_now(&studio->sources);
    const bool are_saved =
        json_equal(stamps, studio->seen_stamps) && !json_equal(stamps, studio->sources.stamps);
    replace(&studio->seen_stamps, stamps);
    if (are_saved && !studio->options->quiet)
        fprintf(stderr, "courant: reloading %s\n", studio->path);
    if (are_saved)
        restart(studio);
    pthread_mutex_unlock(&studio->lock);
}

// ---- Params ----

typedef struct Steering {
    const char *name, *value;
    bool is_taken;
    double time;
} Steering;

static void steer(Take *take, void *context) {
    Steering *steering = context;
    steering->is_taken = take_steer(take, steering->name, steering->value);
    if (steering->is_taken)
        steering->time = run_time(&take->course.run);
}

// A run can go back only to the value that it was compiled with.
static bool may_be_live(const Studio *studio, const char *name, const char *value) {
    const char *role = json_text_at(studio->roles, name);
    return (strcmp(role, "live") == 0 || strcmp(role, "both") == 0) &&
           (value || !json_object_get(studio->compiled_settings, name));
}

static json_t *settings_with(const Studio *studio, const char *name, const char *value) {
    json_t *settings = json_copy(studio->settings);
    if (value)
        json_object_set_new(settings, name, json_string(value));
    else
        json_object_del(settings, name);
    return settings;
}

// A refusal may be the fault of files that were saved just now, and those must still be reloaded.
static Outcome restart_with(Studio *studio, json_t *settings, json_t *details) {
    json_t *stamps = json_incref(studio->sources.stamps), *reason = NULL;
    const Status status = try_to_start(studio, settings, &reason);
    if (status) {
        replace(&studio->sources.stamps, json_incref(stamps));
        json_object_set_new(details, "reason", reason);
    }
    json_decref(stamps);
    return status ? OUTCOME_REFUSED : OUTCOME_RESTARTED;
}

static Outcome set(Studio *studio, const char *name, const char *value, json_t *details) {
    if (!json_text_at(studio->roles, name)) {
        json_object_set_new(details, "reason", json_string("the model has no such param"));
        return OUTCOME_REFUSED;
    }
    Steering steering = {.name = name, .value = value};
    if (may_be_live(studio, name, value) &&
        !player_send(&studio->player, &(Errand){.work = steer, .context = &steering}))
        return OUTCOME_BUSY;
    if (!steering.is_taken)
        return restart_with(studio, settings_with(studio, name, value), details);
    replace(&studio->settings, settings_with(studio, name, value));
    post_settings(studio);
    json_object_set_new(details, "time", json_of_number(steering.time));
    return OUTCOME_LIVE;
}

Outcome studio_set(Studio *studio, const char *name, const char *value, json_t *details) {
    pthread_mutex_lock(&studio->lock);
    const Outcome outcome = set(studio, name, value, details);
    pthread_mutex_unlock(&studio->lock);
    return outcome;
}

// ---- Opening and closing ----

void studio_open(Studio *studio, const char *path, const Source *source, const RunOptions *options,
                 const Listener *console) {
    *studio = (Studio){.path = path,
                       .only_source = sources_can_reread(path) ? NULL : source,
                       .options = options,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .settings = json_object()};
    board_open(&studio->board);
    board_post(&studio->board, "path", json_of_text(source->path));
    player_open(&studio->player, &studio->board, console);
}

Status studio_finish(Studio *studio) {
    pthread_mutex_lock(&studio->lock);
    studio->has_finished = true;
    const Status run_status = player_stop(&studio->player, false);
    const Status status = studio->text_status ? studio->text_status : run_status;
    pthread_mutex_unlock(&studio->lock);
    return status;
}

void studio_close(Studio *studio) {
    unload_object(&studio->loaded);
    sources_free(&studio->sources);
    json_t *const owned[] = {studio->seen_stamps, studio->written_params, studio->settings,
                             studio->compiled_settings, studio->roles};
    for (int i = 0; i < COUNT_OF(owned); i++)
        json_decref(owned[i]);
    board_close(&studio->board);
}
