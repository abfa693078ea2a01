// What the runtime needs of a thread that calls it: the C locale, and subnormals flushed to zero.
#pragma once

#include <locale.h>
#include <stdbool.h>

#include "runtime/base/subnormals.h"

typedef struct Modes {
    locale_t plain_locale, callers_locale;
    FloatMode callers_float_mode;
} Modes;

bool modes_enter(Modes *modes); // false if memory runs out, and then nothing has changed
void modes_leave(const Modes *modes);
