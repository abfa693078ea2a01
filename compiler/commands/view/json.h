// What Jansson lacks. Where memory runs out, it leaves a value out, and so do these.
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "runtime/io/bytes.h"

json_t *json_of_text(const char *text); // bytes that are not UTF-8 become U+FFFD
json_t *json_of_number(double number);  // null unless it is finite
json_t *json_of_numbers(const double *numbers, int64_t count);

double json_number_or(const json_t *object, const char *key, double otherwise);
const char *json_text_at(const json_t *object, const char *key); // null unless it is a string

void json_add_to_bytes(Bytes *bytes, const json_t *value);
