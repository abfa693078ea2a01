#include "compiler/commands/view/server.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { MOST_BODY_BYTES = 64 << 10, MOST_CONNECTIONS = 128, IDLE_SECONDS = 30 };

static const char *const fixed_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"X-Frame-Options", "DENY"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

Answer answer_with_text(unsigned status, const char *text) {
    Answer answer = {.status = status, .type = "text/plain; charset=utf-8"};
    bytes_add_text(&answer.body, text);
    return answer;
}

// ---- Who may ask ----

typedef struct Call {
    const Server *server;
    struct MHD_Connection *connection;
    const char *path;
    bool is_get, is_post;
} Call;

static const char *header(const Call *call, const char *name) {
    return call->server->http.MHD_lookup_connection_value(call->connection, MHD_HEADER_KIND, name);
}

// A site that has pointed its own name at this machine still sends that name. The port may be a tunnel's.
static bool is_loopback(const char *host) {
    const size_t length = strcspn(host, ":");
    const char *port = host + length + (host[length] == ':');
    return length == strlen("localhost") && port[strspn(port, "0123456789")] == '\0' &&
           (strncmp(host, "127.0.0.1", length) == 0 || strncmp(host, "localhost", length) == 0);
}

static bool is_origin_of(const char *origin, const char *host) {
    static const char scheme[] = "http://";
    return strncmp(origin, scheme, strlen(scheme)) == 0 && strcmp(origin + strlen(scheme), host) == 0;
}

// Only a browser says where a request comes from. A link from elsewhere, as in a notebook, may open the page.
static bool comes_from_elsewhere(const Call *call, const char *host) {
    const char *origin = header(call, "Origin"), *site = header(call, "Sec-Fetch-Site");
    const char *destination = header(call, "Sec-Fetch-Dest");
    const bool follows_link = call->is_get && destination && strcmp(destination, "document") == 0;
    return (origin && !is_origin_of(origin, host)) ||
           (site && strcmp(site, "same-origin") != 0 && !follows_link);
}

// It takes as long wherever the first wrong letter is.
static bool has_token(const Call *call) {
    if (strlen(call->path) < 1 + TOKEN_LENGTH + 1)
        return false;
    unsigned difference = 0;
    for (int i = 0; i < TOKEN_LENGTH; i++)
        difference |= (unsigned char)call->path[1 + i] ^ (unsigned char)call->server->token[i];
    return difference == 0 && call->path[0] == '/' && call->path[1 + TOKEN_LENGTH] == '/';
}

// No form can send this type, and no other site's script may without asking first.
static bool sends_json(const Call *call) {
    const char *type = header(call, "Content-Type");
    return type && strncmp(type, "application/json", strlen("application/json")) == 0;
}

// With a status of 0 if there is no reason to refuse.
static Answer refusal(const Call *call) {
    const char *host = header(call, "Host");
    if (!host || !is_loopback(host) || comes_from_elsewhere(call, host))
        return answer_with_text(MHD_HTTP_FORBIDDEN, "The view answers only its own page.\n");
    if (!has_token(call))
        return answer_with_text(MHD_HTTP_FORBIDDEN, "Use the whole address that courant printed.\n");
    if (!call->is_get && !call->is_post)
        return answer_with_text(MHD_HTTP_METHOD_NOT_ALLOWED, "The view takes GET and POST.\n");
    if (call->is_post && !sends_json(call))
        return answer_with_text(MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "The view takes JSON.\n");
    return (Answer){0};
}

// ---- Answering ----

static enum MHD_Result send_answer(const Call *call, Answer answer) {
    const HttpLibrary *http = &call->server->http;
    struct MHD_Response *response =
        answer.body.out_of_memory ? NULL
                                  : http->MHD_create_response_from_buffer(answer.body.size, answer.body.data,
                                                                          MHD_RESPMEM_MUST_FREE);
    if (!response) {
        bytes_free(&answer.body);
        return MHD_NO;
    }
    bool is_whole = http->MHD_add_response_header(response, "Content-Type", answer.type);
    for (size_t i = 0; i < sizeof fixed_headers / sizeof *fixed_headers; i++)
        is_whole =
            is_whole && http->MHD_add_response_header(response, fixed_headers[i][0], fixed_headers[i][1]);
    const enum MHD_Result result =
        is_whole ? http->MHD_queue_response(call->connection, answer.status, response) : MHD_NO;
    http->MHD_destroy_response(response);
    return result;
}

static Answer answer_to(const Call *call, Bytes *body) {
    bytes_add(body, "", 1);
    if (body->out_of_memory)
        return answer_with_text(MHD_HTTP_SERVICE_UNAVAILABLE, "The view is out of memory.\n");
    if (body->size > MOST_BODY_BYTES)
        return answer_with_text(MHD_HTTP_CONTENT_TOO_LARGE, "That is too long.\n");
    const Question question = {call->path + 1 + TOKEN_LENGTH + 1, call->is_post, body->data};
    return call->server->answer(call->server->context, &question);
}

// The library calls this with the headers, then with each part of the body, and then once more.
static enum MHD_Result take_call(void *server, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *part, size_t *part_size,
                                 void **kept) {
    (void)version;
    const Call call = {server, connection, path, strcmp(method, "GET") == 0, strcmp(method, "POST") == 0};
    Bytes *body = *kept;
    if (!body) {
        const Answer refused = refusal(&call);
        if (refused.status)
            return send_answer(&call, refused);
        *kept = calloc(1, sizeof *body);
        return *kept ? MHD_YES : MHD_NO;
    }
    if (*part_size == 0)
        return send_answer(&call, answer_to(&call, body));
    if (body->size <= MOST_BODY_BYTES)
        bytes_add(body, part, *part_size);
    *part_size = 0;
    return MHD_YES;
}

static void forget_call(void *server, struct MHD_Connection *connection, void **kept,
                        enum MHD_RequestTerminationCode reason) {
    (void)server, (void)connection, (void)reason;
    if (*kept)
        bytes_free(*kept);
    free(*kept);
    *kept = NULL;
}

// ---- Starting ----

// Gives the socket and sets the port; or gives -1, with the reason in errno.
static int listen_on(int *port) {
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return -1;
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    // Without the option, a port stays in use for a minute after the last view has left it.
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    const int reason = errno;
    close(listener);
    errno = reason;
    return -1;
}

static bool draw_token(Server *server, Error *error) {
    unsigned char bytes[TOKEN_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return fail(error, STATUS_RUN_FAILED, "cannot get random bytes for the view's address: %s",
                    strerror(errno));
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(server->token + (2 * i), 3, "%02x", bytes[i]);
    return true;
}

bool server_start(Server *server, int port, Error *error) {
    if (!http_library_load(&server->http, error) || !draw_token(server, error))
        return false;
    server->port = port;
    int listener = listen_on(&server->port);
    if (listener < 0 && port != 0) {
        server->port_errno = errno;
        server->port = 0;
        listener = listen_on(&server->port);
    }
    if (listener < 0)
        return fail(error, STATUS_RUN_FAILED, "cannot listen on 127.0.0.1 for the view: %s", strerror(errno));
    snprintf(server->address, sizeof server->address, "http://127.0.0.1:%hu/%s/",
             (unsigned short)server->port, server->token);
    server->daemon = server->http.MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL, take_call,
        server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, forget_call, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return server->daemon ||
           fail(error, STATUS_RUN_FAILED, "there is no thread or no memory for the view's server");
}

void server_stop(Server *server) {
    server->http.MHD_stop_daemon(server->daemon);
}
