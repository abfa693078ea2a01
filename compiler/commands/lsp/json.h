// JSON-RPC's messages, and the passage of text that is not valid Unicode through them.
#pragma once

#include <jansson.h>

// What a lone surrogate, or a byte that is not UTF-8, is read as: U+FFFF, which no text is meant to hold.
#define UNREADABLE_CHARACTER "\xEF\xBF\xBF"

typedef enum RpcError {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_FAILED = -32803,
} RpcError;

json_t *parse_message(const char *bytes, size_t length, json_error_t *error);

// A string, with `?` for each byte that is not UTF-8.
json_t *text_to_json(const char *text);

// These take over `result` and `params`. A null `result` or `id` is JSON's.
json_t *rpc_result(json_t *id, json_t *result);
json_t *rpc_error(json_t *id, RpcError code, const char *message);
json_t *rpc_notification(const char *method, json_t *params);
