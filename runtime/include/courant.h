// Runs a model inside another program. `courant build --lib m.pde -o m` writes libm.a, libm.so and m.h,
// which declares m_program() beside all of this.
//
// Nothing here exits, prints or handles signals. Different runs may be used by different threads at once;
// one run, by one thread at a time.
#ifndef COURANT_H
#define COURANT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

struct CourantProgram;
typedef struct CourantRun CourantRun;

// What every function that returns an int gives, unless it says otherwise. courant_error then says why.
enum {
    COURANT_OK = 0,
    COURANT_EXPECT_FAILED = 1, // the call did all that it was to, and an `expect` failed on the way
    COURANT_BAD_CALL = 2,      // the call did nothing
    COURANT_RUN_FAILED = 3     // the run can be read, but cannot go on
};

// Gives null only if memory runs out. The first values are computed when something first needs them.
CourantRun *courant_create(const struct CourantProgram *program);

// Finishes the run's files and frees it, whatever it returns. It takes null.
int courant_destroy(CourantRun *run);

// Of the latest call that did not give COURANT_OK; it lasts until the next such.
const char *courant_error(const CourantRun *run);

// Sets a param that is one number. One that shapes the grid, the mesh, particles or links can be set only
// before the first values.
int courant_set(CourantRun *run, const char *param, double value);

// Takes an option of a built program, without its dashes: ("set", "wind=[1, 0]"), ("to", "inf"),
// ("threads", "1"). After the first values, only "set", "to" and "step" can be given.
int courant_configure(CourantRun *run, const char *option, const char *value);

// With a constant step, this ends on the step nearest to `time`; otherwise on `time` itself.
int courant_advance_to(CourantRun *run, double time);
int courant_advance(CourantRun *run, int64_t steps);

double courant_time(const CourantRun *run); // NaN before the first values

// 1 once the model has come to its end or to a `stop`; else 0. Either cuts an advance short, but a finite
// time beyond the end is refused.
int courant_has_ended(const CourantRun *run);

// `name` is a field or var ("u", "v.x", "dt(u)"), a param, or an axis for its coordinates ("x", "x_face").
// The first `*rank` lengths are set, in C's order: z, y, x. A single number has rank 0.
// A field on a set has rank 1, as have a mesh's "x", "y" and "z" at rest. "edges", "triangles", "hinges",
// "tets" and the names of links give a row for each element, with the indices of its ends.
int courant_shape(CourantRun *run, const char *name, int *rank, size_t lengths[3]);

// `count` must be the product of those lengths. Only fields and vars can be written.
int courant_read(CourantRun *run, const char *name, double *values, size_t count);
int courant_write(CourantRun *run, const char *name, const double *values, size_t count);

enum { COURANT_PRINT = 0, COURANT_NOTE = 1, COURANT_WARNING = 2, COURANT_ERROR = 3 };

// Has `hear` called with each line that the model prints, and each message; they are dropped otherwise.
// It is called on the caller's thread, in the C locale and with subnormal numbers flushed to zero, and must
// not use the run.
void courant_listen(CourantRun *run, void (*hear)(void *user, int kind, const char *text), void *user);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
