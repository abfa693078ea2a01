#include "compiler/commands/view/json.h"

#include <math.h>

#include "compiler/base/utf8.h"
#include "runtime/host/exhaustion.h"

json_t *json_of_text(const char *text) {
    Bytes mended = {0};
    while (*text) {
        const char *start = text;
        if (utf8_next(&text) == NOT_A_CHARACTER)
            bytes_add_text(&mended, "\xEF\xBF\xBD");
        else
            bytes_add(&mended, start, (size_t)(text - start));
    }
    if (mended.out_of_memory)
        host_exit_for_memory();
    json_t *string = json_stringn(mended.data ? mended.data : "", mended.size);
    bytes_free(&mended);
    return string;
}

json_t *json_of_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_of_numbers(const double *numbers, int64_t count) {
    json_t *array = json_array();
    for (int64_t i = 0; i < count; i++)
        json_array_append_new(array, json_of_number(numbers[i]));
    return array;
}

double json_number_or(const json_t *object, const char *key, double otherwise) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static int add_part(const char *part, size_t size, void *bytes) {
    bytes_add(bytes, part, size);
    return 0;
}

void json_add_to_bytes(Bytes *bytes, const json_t *value) {
    if (json_dump_callback(value, add_part, bytes, JSON_COMPACT) != 0)
        bytes->out_of_memory = true;
}
