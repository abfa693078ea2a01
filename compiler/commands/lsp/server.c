// The server keeps the documents and hands all else to workers, so it is always ready for the next key.
#include "compiler/commands/lsp/server.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "compiler/base/diagnostics.h"
#include "compiler/commands/lsp/capabilities.h"
#include "compiler/commands/lsp/json.h"
#include "compiler/commands/lsp/query.h"
#include "compiler/commands/lsp/worker.h"

enum { DIAGNOSING, FIRST_ANSWERING, TASK_COUNT = 5, SECONDS_TO_ANSWER = 10, SECONDS_TO_DIAGNOSE = 60 };

typedef struct Feature {
    const char *method;
    json_t *(*answer)(Query *query);
    bool needs_position;
} Feature;

static const Feature features[] = {
    {"textDocument/hover", answer_hover, true},
    {"textDocument/completion", answer_completion, true},
    {"textDocument/signatureHelp", answer_signature, true},
    {"textDocument/definition", answer_definition, true},
    {"textDocument/references", answer_references, true},
    {"textDocument/documentSymbol", answer_outline, false},
    {"textDocument/formatting", answer_formatting, false},
};

typedef struct Task {
    Worker worker;
    const Feature *feature; // these two are null for the task that diagnoses
    json_t *id;
    Query query;    // of use only in the child, but for the document that is diagnosed
    json_t *answer; // likewise
} Task;

typedef struct Server {
    Channel *channel;
    Workspace workspace;
    Task tasks[TASK_COUNT];
    json_t *waiting;  // a request; or null
    Document *latest; // to have changed; or null
    bool is_initialized, is_shut_down, must_exit;
} Server;

static const char no_process[] = "there is no process or no memory to check this model";

// ---- Tasks ----

static json_t *report_failure(const Task *task, RpcError code, const char *failure) {
    return task->feature ? rpc_error(task->id, code, failure)
                         : publish_failure(task->query.document, failure);
}

static void find_answer(void *context) {
    Task *task = context;
    task->answer = task->feature ? rpc_result(task->id, task->feature->answer(&task->query))
                                 : publish_diagnostics(task->query.document, find_diagnostics(&task->query));
}

static json_t *do_task(Arena *arena, void *context) {
    Task *task = context;
    task->query.arena = arena;
    Diagnostics refusal = {.arena = arena};
    return within_budget(&refusal, find_answer, task)
               ? task->answer
               : report_failure(task, RPC_FAILED, refusal.list.items[0].message);
}

static void end_task(Server *server, Task *task, RpcError code, const char *failure) {
    if (failure)
        channel_send(server->channel, report_failure(task, code, failure));
    json_decref(task->id);
    *task = (Task){0};
}

static void start_task(Server *server, Task *task, unsigned seconds) {
    task->query.workspace = &server->workspace;
    if (!worker_start(&task->worker, server->channel, do_task, task, seconds))
        end_task(server, task, RPC_FAILED, no_process);
}

static void hear_from(Server *server, Task *task) {
    if (!inbox_fill(&task->worker.message, task->worker.pipe))
        end_task(server, task, RPC_FAILED, worker_finish(&task->worker, server->channel));
}

static Task *idle_task(Server *server) {
    for (int i = FIRST_ANSWERING; i < TASK_COUNT; i++)
        if (!server->tasks[i].worker.process)
            return &server->tasks[i];
    return NULL;
}

static void finish_answers(Server *server) {
    for (int i = FIRST_ANSWERING; i < TASK_COUNT; i++)
        while (server->tasks[i].worker.process)
            hear_from(server, &server->tasks[i]);
}

// ---- Diagnostics ----

static void stop_diagnosing(Server *server) {
    Task *task = &server->tasks[DIAGNOSING];
    if (task->worker.process)
        task->query.document->is_stale = true;
    worker_stop(&task->worker);
    *task = (Task){0};
}

// Only the compiler knows what a text imports, so each one that might is checked again.
static void mark_stale(Server *server, Document *changed) {
    stop_diagnosing(server);
    for (Document *each = server->workspace.documents; each; each = each->next)
        each->is_stale |= each == changed || strstr(each->text, "import") || strstr(each->text, "like");
    server->latest = changed;
}

// The document that is being typed in comes first, so that a slow one does not hold it up.
static Document *next_stale(const Server *server) {
    Document *document =
        server->latest && server->latest->is_stale ? server->latest : server->workspace.documents;
    while (document && !document->is_stale)
        document = document->next;
    return server->is_shut_down || server->tasks[DIAGNOSING].worker.process ? NULL : document;
}

static void start_diagnosing(Server *server, Document *document) {
    document->is_stale = false;
    server->tasks[DIAGNOSING].query.document = document;
    start_task(server, &server->tasks[DIAGNOSING], SECONDS_TO_DIAGNOSE);
}

// ---- Notifications: each tells whether its params made sense ----

static const char *uri_in(const json_t *params) {
    return json_string_value(json_object_get(json_object_get(params, "textDocument"), "uri"));
}

static void note_version(Server *server, Document *document, const json_t *params) {
    document->version =
        json_integer_value(json_object_get(json_object_get(params, "textDocument"), "version"));
    mark_stale(server, document);
}

static bool did_open(Server *server, const json_t *params) {
    const json_t *item = json_object_get(params, "textDocument");
    if (!uri_in(params) || !json_is_string(json_object_get(item, "text")))
        return false;
    Document *document = find_document(&server->workspace, uri_in(params));
    if (!document)
        document = open_document(&server->workspace, uri_in(params));
    note_version(server, document, params);
    return change_document(document, item, server->workspace.unit);
}

static bool did_change(Server *server, const json_t *params) {
    Document *document = find_document(&server->workspace, uri_in(params));
    const json_t *changes = json_object_get(params, "contentChanges");
    if (!document || !json_is_array(changes))
        return false;
    note_version(server, document, params);
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (!change_document(document, json_array_get(changes, i), server->workspace.unit))
            return false;
    return true;
}

static bool did_close(Server *server, const json_t *params) {
    Document *document = find_document(&server->workspace, uri_in(params));
    if (!document)
        return false;
    mark_stale(server, NULL);
    channel_send(server->channel, publish_diagnostics(document, json_array()));
    close_document(&server->workspace, document);
    return true;
}

static bool did_change_files(Server *server, const json_t *params) {
    mark_stale(server, find_document(&server->workspace, uri_in(params)));
    return true;
}

static bool cancel_request(Server *server, const json_t *params) {
    for (Task *task = server->tasks + FIRST_ANSWERING; task < server->tasks + TASK_COUNT; task++)
        if (json_equal(task->id, json_object_get(params, "id"))) {
            worker_stop(&task->worker);
            end_task(server, task, RPC_CANCELLED, "cancelled");
        }
    return true;
}

static void take_notification(Server *server, const char *method, const json_t *params) {
    static const struct {
        const char *method;
        bool (*take)(Server *server, const json_t *params);
    } notifications[] = {
        {"textDocument/didOpen", did_open},
        {"textDocument/didChange", did_change},
        {"textDocument/didClose", did_close},
        {"textDocument/didSave", did_change_files},
        {"workspace/didChangeWatchedFiles", did_change_files},
        {"$/cancelRequest", cancel_request},
    };
    server->must_exit = strcmp(method, "exit") == 0;
    for (int i = 0; i < COUNT_OF(notifications) && server->is_initialized && !server->is_shut_down; i++)
        if (strcmp(method, notifications[i].method) == 0 && !notifications[i].take(server, params))
            fprintf(stderr, "courant: warning: the params of '%s' are wrong, or its document is not open\n",
                    method);
}

// ---- Requests: each gives its response, or null if a worker will ----

static json_t *start_answer(Server *server, const Feature *feature, json_t *id, const json_t *params) {
    if (!uri_in(params))
        return rpc_error(id, RPC_INVALID_PARAMS, "the params need textDocument.uri, a string");
    Document *document = find_document(&server->workspace, uri_in(params));
    if (!document)
        return rpc_result(id, NULL);
    const Source text = {.text = document->text, .length = document->length};
    const int offset = offset_of_position(&text, json_object_get(params, "position"), server->workspace.unit);
    if (feature->needs_position && offset < 0)
        return rpc_error(id, RPC_INVALID_PARAMS,
                         "the params need a position, with a line and a character from 0 up");
    Task *task = idle_task(server);
    *task = (Task){.feature = feature,
                   .id = json_incref(id),
                   .query = {.document = document, .params = params, .offset = offset}};
    start_task(server, task, SECONDS_TO_ANSWER);
    return NULL;
}

static json_t *take_request(Server *server, const char *method, json_t *id, const json_t *params) {
    if (strcmp(method, "initialize") == 0) {
        if (server->is_initialized)
            return rpc_error(id, RPC_INVALID_REQUEST, "the server is initialized already");
        server->is_initialized = true;
        return rpc_result(id,
                          agree_on_capabilities(&server->workspace, json_object_get(params, "capabilities")));
    }
    if (!server->is_initialized)
        return rpc_error(id, RPC_NOT_INITIALIZED, "the first request must be 'initialize'");
    if (server->is_shut_down)
        return rpc_error(id, RPC_INVALID_REQUEST, "the server is shut down");
    if (strcmp(method, "shutdown") == 0) {
        stop_diagnosing(server);
        finish_answers(server);
        server->is_shut_down = true;
        return rpc_result(id, NULL);
    }
    for (int i = 0; i < COUNT_OF(features); i++)
        if (strcmp(method, features[i].method) == 0)
            return start_answer(server, &features[i], id, params);
    return rpc_error(id, RPC_METHOD_NOT_FOUND, "the server has no such method");
}

static json_t *take_message(Server *server, const json_t *message) {
    json_t *id = json_object_get(message, "id");
    const bool has_id = json_is_number(id) || json_is_string(id);
    const char *method = json_string_value(json_object_get(message, "method"));
    const json_t *params = json_object_get(message, "params");
    if (method && has_id)
        return take_request(server, method, id, params);
    if (method && !id)
        take_notification(server, method, params);
    else if (!json_object_get(message, "result") && !json_object_get(message, "error"))
        return rpc_error(has_id ? id : NULL, RPC_INVALID_REQUEST,
                         "a request is an object with a method, and an id that is a number or a string");
    return NULL;
}

// ---- The loop ----

// A request waits for an idle worker. Notifications do not, since they may cancel what keeps one busy.
static bool take_next(Server *server) {
    Received received = {.message = server->waiting};
    if (!server->waiting && !channel_take(server->channel, &received))
        return false;
    server->waiting = json_object_get(received.message, "id") && !idle_task(server) ? received.message : NULL;
    if (server->waiting)
        return false;
    json_t *response = received.message ? take_message(server, received.message)
                                        : rpc_error(NULL, RPC_PARSE_ERROR, received.problem);
    if (response)
        channel_send(server->channel, response);
    json_decref(received.message);
    return true;
}

// Diagnosing starts only when no input is waiting, so that of a burst of changes only the last is checked.
static void wait_for_news(Server *server) {
    struct pollfd watched[TASK_COUNT + 1];
    for (int i = 0; i < TASK_COUNT; i++) {
        const Worker *worker = &server->tasks[i].worker;
        watched[i] = (struct pollfd){.fd = worker->process ? worker->pipe : -1, .events = POLLIN};
    }
    watched[TASK_COUNT] =
        (struct pollfd){.fd = server->waiting ? -1 : server->channel->input, .events = POLLIN};
    Document *stale = next_stale(server);
    const int ready = poll(watched, TASK_COUNT + 1, stale ? 0 : -1);
    if (ready == 0 && stale)
        start_diagnosing(server, stale);
    if (ready < 0 && errno != EINTR)
        server->must_exit = true;
    for (int i = 0; i < TASK_COUNT; i++)
        if (watched[i].revents)
            hear_from(server, &server->tasks[i]);
    if (watched[TASK_COUNT].revents && !inbox_fill(&server->channel->inbox, server->channel->input))
        server->must_exit = true;
}

int serve_editor(Channel *channel) {
    Server server = {.channel = channel};
    while (!server.must_exit && !channel->is_broken)
        if (!take_next(&server))
            wait_for_news(&server);
    stop_diagnosing(&server);
    finish_answers(&server);
    json_decref(server.waiting);
    while (server.workspace.documents)
        close_document(&server.workspace, server.workspace.documents);
    return server.is_shut_down ? 0 : 1;
}
