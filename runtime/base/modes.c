#include "runtime/base/modes.h"

bool modes_enter(Modes *modes) {
    modes->plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!modes->plain_locale)
        return false;
    modes->callers_locale = uselocale(modes->plain_locale);
    modes->callers_float_mode = subnormals_flush();
    return true;
}

void modes_leave(const Modes *modes) {
    subnormals_restore(modes->callers_float_mode);
    uselocale(modes->callers_locale);
    freelocale(modes->plain_locale);
}
