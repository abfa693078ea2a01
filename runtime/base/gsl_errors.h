#pragma once

// GSL aborts on any error, even an underflow, unless its one global handler is off. Call this before GSL.
void make_gsl_return_errors(void);
