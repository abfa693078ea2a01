// What an editor sends to the language server. A specimen is pieces, parted by the byte 0x1E. Each is sent
// once the server is idle, or at once if it starts with `+`. One that starts with `{` gets a right header,
// and the others go as they are.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compiler/commands/lsp/json.h"
#include "compiler/commands/lsp/server.h"
#include "compiler/commands/lsp/worker.h"
#include "tests/fuzz/support.h"

enum { PIECE_END = 0x1E, LONGEST_SPECIMEN = 16 << 10 }; // with its headers, it must fit in a pipe

static Specimen unsent;
static int editor = -1, worker_count;

// ---- In place of worker.c, since what a child process reaches would not be counted ----

bool worker_start(Worker *worker, const Channel *channel, Work *work, void *context, unsigned seconds) {
    (void)channel, (void)seconds;
    Arena arena = {0};
    json_t *message = work(&arena, context);
    char *json = json_dumps(message, JSON_COMPACT);
    REQUIRE(json);
    const json_t *result = json_object_get(message, "result");
    tally(result ? "answer that is not null" : "diagnosis", !json_is_null(result));
    json_decref(message);
    arena_free(&arena);
    *worker = (Worker){.process = 1, .pipe = memfd_create("worker", MFD_CLOEXEC)};
    REQUIRE(pwrite(worker->pipe, json, strlen(json), 0) > 0);
    free(json);
    worker_count++;
    return true;
}

void worker_stop(Worker *worker) {
    if (!worker->process)
        return;
    close(worker->pipe);
    inbox_free(&worker->message);
    worker->process = 0;
    worker_count--;
}

const char *worker_finish(Worker *worker, Channel *channel) {
    channel_send_text(channel, worker->message.bytes, worker->message.length);
    worker_stop(worker);
    return NULL;
}

// ---- The editor ----

static void send_piece(void) {
    const char *piece = (const char *)unsent.bytes + (*unsent.bytes == '+');
    const char *end = (const char *)unsent.bytes + unsent.size;
    const char *mark = memchr(piece, PIECE_END, (size_t)(end - piece));
    const size_t length = (size_t)((mark ? mark : end) - piece);
    if (length > 0 && *piece == '{')
        dprintf(editor, "Content-Length: %zu\r\n\r\n", length);
    REQUIRE(write_whole(editor, piece, length));
    unsent = mark ? (Specimen){(const uint8_t *)mark + 1, (size_t)(end - mark - 1)} : (Specimen){0};
}

static void hang_up(void) {
    if (editor >= 0)
        close(editor);
    editor = -1;
}

int __real_poll(struct pollfd *watched, nfds_t count, int timeout);

// The linker sends the server's calls here. It must never wait for anything but the editor.
int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout) {
    for (;;) {
        if (unsent.size > 0 && *unsent.bytes == '+')
            send_piece();
        const int ready = __real_poll(watched, count, 0);
        if (ready != 0 || timeout == 0)
            return ready;
        REQUIRE(editor >= 0);
        if (unsent.size > 0)
            send_piece();
        else
            hang_up();
    }
}

// All that the server says must be whole messages.
static void check_output(int output) {
    Channel heard = {0};
    REQUIRE(lseek(output, 0, SEEK_SET) == 0);
    while (inbox_fill(&heard.inbox, output))
        continue;
    for (Received received; channel_take(&heard, &received); json_decref(received.message)) {
        REQUIRE(json_object_get(received.message, "jsonrpc"));
        const json_t *code = json_object_get(json_object_get(received.message, "error"), "code");
        if (json_object_get(received.message, "id"))
            tally(json_integer_value(code) == RPC_PARSE_ERROR ? "broken frame or JSON" : "request", !code);
    }
    REQUIRE(heard.inbox.length == 0);
    inbox_free(&heard.inbox);
}

// ---- The target ----

void fuzz_prepare(void) {
    json_object_seed(1);
}

void fuzz_try(Specimen specimen) {
    int ends[2];
    if (specimen.size > LONGEST_SPECIMEN)
        return;
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[1], F_SETPIPE_SZ, 16 * LONGEST_SPECIMEN) > 0);
    unsent = specimen;
    editor = ends[1];
    Channel channel = {.input = ends[0], .output = memfd_create("output", MFD_CLOEXEC)};
    serve_editor(&channel);
    REQUIRE(!channel.is_broken && worker_count == 0);
    check_output(channel.output);
    hang_up();
    close(channel.input);
    close(channel.output);
    inbox_free(&channel.inbox);
}
