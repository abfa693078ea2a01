#include "compiler/commands/view/routes.h"

#include "compiler/commands/view/assets.h"
#include "compiler/commands/view/glance.h"

enum { MOST_PANELS = 16 };

static const char type_of_json[] = "application/json";

static Answer answer_state(Studio *studio, const json_t *known) {
    const Controls controls = player_controls(&studio->player);
    Answer answer = {.status = MHD_HTTP_OK, .type = type_of_json};
    board_report(&studio->board, known,
                 json_pack("{s:b, s:o}", "is_paused", controls.is_paused, "speed",
                           isinf(controls.speed) ? json_string("full") : json_real(controls.speed)),
                 &answer.body);
    return answer;
}

// ---- Looks ----

typedef struct Looking {
    const json_t *wishes, *wish; // all, and the present one
    const Run *run;
    json_t *header, *panels;
    Bytes levels;
} Looking;

static void see(void *context, const Frame *frame) {
    Looking *looking = context;
    json_array_append_new(looking->panels, glance_at(looking->run, frame, looking->wish, &looking->levels));
}

static void look(Take *take, void *context) {
    Looking *looking = context;
    looking->run = &take->course.run;
    looking->panels = json_array();
    for (size_t i = 0; i < json_array_size(looking->wishes); i++) {
        looking->wish = json_array_get(looking->wishes, i);
        const double index = json_number_or(looking->wish, "look", -1);
        Error error = {0};
        take_look(take, index >= 0 && index < INT32_MAX ? (int)index : -1, see, looking, &error);
        if (json_array_size(looking->panels) == i)
            json_array_append_new(looking->panels, json_pack("{s:o}", "error", json_of_text(error.message)));
    }
    // No other thread changes the board's count while this one lives.
    looking->header = json_pack("{s:I, s:o, s:o}", "run", (json_int_t)take->board->run, "time",
                                json_of_number(looking->run->has_started ? run_time(looking->run) : NAN),
                                "panels", looking->panels);
}

static Answer answer_look(Studio *studio, const json_t *request) {
    Looking looking = {.wishes = json_object_get(request, "panels")};
    if (!json_is_array(looking.wishes) || json_array_size(looking.wishes) > MOST_PANELS)
        return answer_with_text(MHD_HTTP_BAD_REQUEST, "A look takes a list of at most 16 panels.\n");
    if (!player_send(&studio->player, &(Errand){.work = look, .context = &looking, .can_wait = true}))
        return answer_with_text(MHD_HTTP_SERVICE_UNAVAILABLE, "The run is busy; ask again.\n");
    Answer answer = {.status = MHD_HTTP_OK, .type = "application/octet-stream"};
    uint32_t length = 0;
    bytes_add(&answer.body, &length, sizeof length);
    json_add_to_bytes(&answer.body, looking.header);
    bytes_add(&answer.body, " ", answer.body.size % sizeof(uint16_t)); // aligns the levels
    length = (uint32_t)(answer.body.size - sizeof length);
    if (!answer.body.out_of_memory)
        memcpy(answer.body.data, &length, sizeof length);
    bytes_add(&answer.body, looking.levels.data, looking.levels.size);
    answer.body.out_of_memory |= looking.levels.out_of_memory;
    bytes_free(&looking.levels);
    json_decref(looking.header);
    return answer;
}

// ---- Steering ----

// It takes over the details.
static Answer answer_outcome(Outcome outcome, json_t *details) {
    static const char *const words[] = {[OUTCOME_LIVE] = "live",
                                        [OUTCOME_RESTARTED] = "restarted",
                                        [OUTCOME_REFUSED] = "refused",
                                        [OUTCOME_BUSY] = "busy"};
    Answer answer = {.status = MHD_HTTP_OK, .type = type_of_json};
    json_object_set_new(details, "outcome", json_string(words[outcome]));
    json_add_to_bytes(&answer.body, details);
    json_decref(details);
    return answer;
}

static bool take_speed(Player *player, const json_t *request) {
    const char *word = json_text_at(request, "speed");
    const double speed = word && strcmp(word, "full") == 0 ? INFINITY : json_number_or(request, "speed", -1);
    if (speed >= 0)
        player_set_speed(player, speed);
    return speed >= 0;
}

static bool take_order(Player *player, const char *action, const json_t *request) {
    if (strcmp(action, "pause") == 0 || strcmp(action, "play") == 0)
        player_pause(player, strcmp(action, "pause") == 0);
    else if (strcmp(action, "step") == 0)
        player_step(player);
    else
        return strcmp(action, "speed") == 0 && take_speed(player, request);
    return true;
}

static Answer answer_control(Studio *studio, const json_t *request) {
    const char *action = json_text_at(request, "action"), *name = json_text_at(request, "name");
    const json_t *value = json_object_get(request, "value");
    if (action && strcmp(action, "restart") == 0)
        return answer_outcome(studio_restart(studio), json_object());
    if (action && strcmp(action, "set") == 0 && name && (json_is_string(value) || json_is_null(value))) {
        json_t *details = json_object();
        return answer_outcome(studio_set(studio, name, json_string_value(value), details), details);
    }
    if (action && take_order(&studio->player, action, request))
        return answer_outcome(OUTCOME_LIVE, json_object());
    return answer_with_text(MHD_HTTP_BAD_REQUEST, "That is no action of the view's.\n");
}

// ---- Choosing ----

typedef struct Route {
    const char *name;
    Answer (*answer)(Studio *studio, const json_t *request);
} Route;

static const Route routes[] = {{"state", answer_state}, {"look", answer_look}, {"control", answer_control}};

static Answer follow_route(Studio *studio, const Route *route, const Question *question) {
    if (!question->is_post)
        return answer_with_text(MHD_HTTP_METHOD_NOT_ALLOWED, "This takes POST.\n");
    json_t *request = json_loads(question->body, JSON_DECODE_INT_AS_REAL, NULL);
    const Answer answer = json_is_object(request)
                              ? route->answer(studio, request)
                              : answer_with_text(MHD_HTTP_BAD_REQUEST, "This takes a JSON object.\n");
    json_decref(request);
    return answer;
}

Answer routes_answer(void *studio, const Question *question) {
    for (int i = 0; i < COUNT_OF(routes); i++)
        if (strcmp(routes[i].name, question->name) == 0)
            return follow_route(studio, &routes[i], question);
    const Asset *asset = question->is_post ? NULL : asset_named(question->name);
    if (!asset)
        return answer_with_text(MHD_HTTP_NOT_FOUND, "There is no such page.\n");
    Answer answer = answer_with_text(MHD_HTTP_OK, asset->text);
    answer.type = asset->type;
    return answer;
}
