#include "compiler/commands/lsp/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/commands/exhaustion.h"
#include "compiler/commands/lsp/json.h"

enum { READ_SIZE = 64 << 10, LONGEST_HEADER = 128, LONGEST_HEADERS = 8 << 10, MOST_MEBIBYTES = 128 };

static const char length_name[] = "Content-Length:";

bool inbox_fill(Inbox *inbox, int descriptor) {
    if (inbox->capacity - inbox->length < READ_SIZE) {
        const size_t capacity = 2 * inbox->length + READ_SIZE;
        inbox->bytes = or_exit(realloc(inbox->bytes, capacity));
        inbox->capacity = capacity;
    }
    const ssize_t count = read(descriptor, inbox->bytes + inbox->length, inbox->capacity - inbox->length);
    if (count > 0)
        inbox->length += (size_t)count;
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

void inbox_free(Inbox *inbox) {
    free(inbox->bytes);
    *inbox = (Inbox){0};
}

static void drop_before(Inbox *inbox, const char *kept) {
    inbox->length -= (size_t)(kept - inbox->bytes);
    memmove(inbox->bytes, kept, inbox->length);
}

// ---- Reading ----

// The next Content-Length whose line is whole, or null. Such a line cannot be a part of any JSON, where a
// string's closing quote comes before the end of its line: so it can be looked for anywhere.
static const char *find_length_header(const char *begin, const char *end) {
    const size_t size = strlen(length_name);
    for (const char *line_end; (line_end = memchr(begin, '\n', (size_t)(end - begin))); begin = line_end + 1)
        for (const char *at = line_end; at > begin && line_end - at < LONGEST_HEADER && at[-1] != '"';) {
            at--;
            if ((size_t)(line_end - at) >= size && strncasecmp(at, length_name, size) == 0)
                return at;
        }
    return NULL;
}

static const char *after_empty_line(const char *begin, const char *end) {
    for (const char *line_end; (line_end = memchr(begin, '\n', (size_t)(end - begin))); begin = line_end + 1)
        if (line_end == begin || (line_end == begin + 1 && *begin == '\r'))
            return line_end + 1;
    return NULL;
}

// Negative if it is no number.
static long long announced_length(const char *header) {
    const char *digits = header + strlen(length_name);
    digits += strspn(digits, " \t");
    char *rest = NULL;
    const long long length = *digits >= '0' && *digits <= '9' ? strtoll(digits, &rest, 10) : -1;
    return rest && rest[strspn(rest, " \t\r")] == '\n' ? length : -1;
}

static bool refuse(Inbox *inbox, const char *resume, Received *received, const char *problem) {
    snprintf(received->problem, sizeof received->problem, "%s", problem);
    drop_before(inbox, resume);
    return true;
}

static bool take_body(Inbox *inbox, const char *body, size_t length, Received *received) {
    const char *end = inbox->bytes + inbox->length;
    const bool is_whole = (size_t)(end - body) >= length;
    json_error_t error;
    received->message = is_whole ? parse_message(body, length, &error) : NULL;
    if (received->message) {
        drop_before(inbox, body + length);
        return true;
    }
    const char *next = find_length_header(body, end);
    if (next && next < body + length)
        return refuse(inbox, next, received, "a message is shorter than its Content-Length");
    if (is_whole) {
        snprintf(received->problem, sizeof received->problem, "a message is not JSON: %s", error.text);
        drop_before(inbox, body);
    }
    return is_whole;
}

bool channel_take(Channel *channel, Received *received) {
    *received = (Received){0};
    Inbox *inbox = &channel->inbox;
    if (!inbox->length)
        return false;
    const char *end = inbox->bytes + inbox->length;
    const char *header = find_length_header(inbox->bytes, end);
    if (!header) {
        if (inbox->length > LONGEST_HEADER)
            drop_before(inbox, end - LONGEST_HEADER);
        return false;
    }
    const long long length = announced_length(header);
    if (length < 0)
        return refuse(inbox, header + 1, received, "a message's Content-Length is not a number");
    if (length > MOST_MEBIBYTES << 20)
        return refuse(inbox, header + 1, received, "a message's Content-Length is over 128 MiB");
    const char *body = after_empty_line(header, end);
    const char *second = find_length_header(header + 1, body ? body : end);
    if (second || (!body && end - header > LONGEST_HEADERS))
        return refuse(inbox, header + 1, received, "a message has no empty line after its headers");
    return body && take_body(inbox, body, (size_t)length, received);
}

// ---- Writing ----

bool write_whole(int descriptor, const char *bytes, size_t length) {
    while (length > 0) {
        const ssize_t count = write(descriptor, bytes, length);
        if (count < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (count < 0 && errno != EINTR)
            return false;
        if (count > 0) {
            bytes += count;
            length -= (size_t)count;
        }
    }
    return true;
}

void channel_send_text(Channel *channel, const char *json, size_t length) {
    char header[LONGEST_HEADER];
    const int size = snprintf(header, sizeof header, "%s %zu\r\n\r\n", length_name, length);
    channel->is_broken |=
        !write_whole(channel->output, header, (size_t)size) || !write_whole(channel->output, json, length);
}

void channel_send(Channel *channel, json_t *message) {
    char *json = json_dumps(message, JSON_COMPACT);
    if (json)
        channel_send_text(channel, json, strlen(json));
    free(json);
    json_decref(message);
}
