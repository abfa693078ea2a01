// An HTTP server on loopback, which answers only its own page and programs that were given its address.
#pragma once

#include "compiler/commands/view/http_library.h"
#include "runtime/io/bytes.h"

typedef struct Question {
    const char *name; // what follows the token in the path
    bool is_post;
    const char *body; // of a POST, with a NUL after it
} Question;

typedef struct Answer {
    unsigned status;
    const char *type;
    Bytes body; // which the server frees
} Answer;

enum { TOKEN_LENGTH = 32 };

typedef struct Server {
    Answer (*answer)(void *context, const Question *question); // called on several threads at once
    void *context;

    int port;
    int port_errno; // why that is not the port that was asked for; or 0
    char token[TOKEN_LENGTH + 1];
    char address[TOKEN_LENGTH + sizeof "http://127.0.0.1:65535//"];
    HttpLibrary http;
    struct MHD_Daemon *daemon;
} Server;

// Of a server that has its first two members. If it cannot have the port, it takes any.
bool server_start(Server *server, int port, Error *error);
void server_stop(Server *server);

Answer answer_with_text(unsigned status, const char *text);
