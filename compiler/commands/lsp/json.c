#include "compiler/commands/lsp/json.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/base/utf8.h"
#include "compiler/commands/exhaustion.h"

enum { ESCAPE_SIZE = 6, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_MASK = 0xFC00 };

// Which half of a pair the escape \uXXXX at `at` is; or 0.
static long surrogate_at(const char *at) {
    if (at[0] != '\\' || at[1] != 'u')
        return 0;
    char digits[ESCAPE_SIZE - 1] = "";
    for (int i = 0; i < ESCAPE_SIZE - 2 && isxdigit((unsigned char)at[2 + i]); i++)
        digits[i] = at[2 + i];
    const long half = strtol(digits, NULL, 16) & SURROGATE_MASK;
    return half == HIGH_SURROGATE || half == LOW_SURROGATE ? half : 0;
}

// Copies one character or escape, and gives the end of what it wrote.
static char *copy_mended(char *out, const char **text) {
    const char *start = *text;
    const long half = surrogate_at(start);
    bool is_readable = true;
    if (half) {
        is_readable = half == HIGH_SURROGATE && surrogate_at(start + ESCAPE_SIZE) == LOW_SURROGATE;
        *text += is_readable ? 2 * ESCAPE_SIZE : ESCAPE_SIZE;
    } else if (start[0] == '\\' && start[1] == '\\') {
        *text += 2;
    } else {
        is_readable = utf8_next(text) != NOT_A_CHARACTER;
    }
    return is_readable ? mempcpy(out, start, (size_t)(*text - start)) : stpcpy(out, UNREADABLE_CHARACTER);
}

// An editor's buffer may hold anything, and refusing its message would leave the server's copy out of date.
static json_t *parse_mended(const char *bytes, size_t length, json_error_t *error) {
    char *original = or_exit(calloc(length + 1, 1));
    char *mended = or_exit(malloc(strlen(UNREADABLE_CHARACTER) * length + 1)), *out = mended;
    for (const char *at = memcpy(original, bytes, length); at < original + length;)
        out = copy_mended(out, &at);
    json_t *message = json_loadb(mended, (size_t)(out - mended), JSON_ALLOW_NUL | JSON_DECODE_ANY, error);
    free(original);
    free(mended);
    return message;
}

json_t *parse_message(const char *bytes, size_t length, json_error_t *error) {
    json_t *message = json_loadb(bytes, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, error);
    return message ? message : parse_mended(bytes, length, error);
}

json_t *text_to_json(const char *text) {
    char *copy = or_exit(strdup(text));
    for (const char *at = copy; *at;)
        if (utf8_next(&at) == NOT_A_CHARACTER)
            copy[at - copy - 1] = '?';
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

json_t *rpc_result(json_t *id, json_t *result) {
    return json_pack("{s:s, s:O, s:o?}", "jsonrpc", "2.0", "id", id, "result", result);
}

json_t *rpc_error(json_t *id, RpcError code, const char *message) {
    return json_pack("{s:s, s:O?, s:{s:i, s:o}}", "jsonrpc", "2.0", "id", id, "error", "code", code,
                     "message", text_to_json(message));
}

json_t *rpc_notification(const char *method, json_t *params) {
    return json_pack("{s:s, s:s, s:o}", "jsonrpc", "2.0", "method", method, "params", params);
}
