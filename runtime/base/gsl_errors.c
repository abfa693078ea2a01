#include "runtime/base/gsl_errors.h"

#include <gsl/gsl_errno.h>
#include <pthread.h>

static void turn_handler_off(void) {
    gsl_set_error_handler_off();
}

void make_gsl_return_errors(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, turn_handler_off);
}
