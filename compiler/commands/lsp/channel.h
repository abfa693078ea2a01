// The protocol's messages on a stream of bytes: each is some headers, an empty line, and JSON.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// Bytes that have been read and not yet used.
typedef struct Inbox {
    char *bytes;
    size_t length, capacity;
} Inbox;

bool inbox_fill(Inbox *inbox, int descriptor); // reads once; false at the end, or on failure
void inbox_free(Inbox *inbox);
bool write_whole(int descriptor, const char *bytes, size_t length);

typedef struct Channel {
    int input, output;
    Inbox inbox;
    bool is_broken; // a write failed
} Channel;

// Either of the two is set.
typedef struct Received {
    json_t *message;
    char problem[JSON_ERROR_TEXT_LENGTH + 64];
} Received;

// Takes the next message from the inbox, if all of it is there. After a broken one it finds the next header.
bool channel_take(Channel *channel, Received *received);

void channel_send(Channel *channel, json_t *message); // which it releases
void channel_send_text(Channel *channel, const char *json, size_t length);
