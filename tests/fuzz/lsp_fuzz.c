// What an editor sends to the language server. A specimen is pieces, parted by the byte 0x1E. Each is sent
// once the server is idle, or at once if it starts with `+`. Its first letter then says what it is:
//
//   {   a message, which gets a right header, and whose ends of lines get escaped
//   ?   three bytes for a request about m.pde: its kind, its line and its column
//
// Any other piece is sent as it is.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compiler/commands/exhaustion.h"
#include "compiler/commands/lsp/json.h"
#include "compiler/commands/lsp/server.h"
#include "compiler/commands/lsp/worker.h"
#include "tests/fuzz/support.h"

enum { PIECE_END = 0x1E, LONGEST_SPECIMEN = 16 << 10 }; // a piece must fit in a pipe

static Specimen unsent;
static int editor = -1, worker_count;

// In place of exhaustion.c, which needs LLVM.
void *or_exit(void *allocated) {
    REQUIRE(allocated);
    return allocated;
}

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

static void send_message(Specimen text) {
    static char escaped[2 * LONGEST_SPECIMEN];
    char *end = escaped;
    for (size_t i = 0; i < text.size; i++)
        end = text.bytes[i] == '\n' ? stpcpy(end, "\\n") : mempcpy(end, text.bytes + i, 1);
    channel_send_text(&(Channel){.output = editor}, escaped, (size_t)(end - escaped));
}

static void send_request(Specimen choices) {
    static const char *const kinds[] = {"hover",      "completion",     "signatureHelp", "definition",
                                        "references", "documentSymbol", "formatting"};
    const char *kind = TAKE_ONE_OF(&choices, kinds);
    const int line = take_choice(&choices, 16), column = take_choice(&choices, 64);
    channel_send(&(Channel){.output = editor},
                 json_pack("{s:i, s:s+, s:{s:{s:s}, s:{s:i, s:i}}}", "id", 2, "method", "textDocument/", kind,
                           "params", "textDocument", "uri", "file:///m.pde", "position", "line", line,
                           "character", column));
}

static void send_piece(void) {
    const uint8_t *start = unsent.bytes + (*unsent.bytes == '+'), *end = unsent.bytes + unsent.size;
    const uint8_t *mark = memchr(start, PIECE_END, (size_t)(end - start));
    const Specimen piece = {start, (size_t)((mark ? mark : end) - start)};
    unsent = mark ? (Specimen){mark + 1, (size_t)(end - mark - 1)} : (Specimen){0};
    if (piece.size > 0 && *start == '{')
        send_message(piece);
    else if (piece.size > 0 && *start == '?')
        send_request((Specimen){start + 1, piece.size - 1});
    else
        REQUIRE(write_whole(editor, (const char *)start, piece.size));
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

bool fuzz_try(Specimen specimen) {
    int ends[2];
    if (specimen.size > LONGEST_SPECIMEN)
        return false;
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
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
    return true;
}
