#include "runtime/solve/fft.h"

Preconditioner *fft_make(Making *making) {
    making_decline(making, "its coefficients are not constant");
    return NULL;
}
