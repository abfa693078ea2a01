// Small models made by hand, to test the runtime without the compiler. There is one at a time: `toy`.
#pragma once

// cmocka needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#undef fail // cmocka's macro, whose name the runtime uses for a function

#include "runtime/run/run.h"

enum { TOY_STATES = 3, TOY_TRIGGERS = 4, TOY_STAGES = 7, TOY_RECORDS = 256 };

// State i has its value in slot or buffer TOY_VALUE + i, and likewise for the rest.
enum {
    TOY_VALUE = COURANT_FIXED_SLOTS,
    TOY_RATE = TOY_VALUE + TOY_STATES,
    TOY_NEXT = TOY_RATE + TOY_STATES,
    TOY_BUFFERS = TOY_NEXT + TOY_STATES,
    TOY_ABSOLUTE = TOY_BUFFERS,
    TOY_SIZE = TOY_ABSOLUTE + TOY_STATES,
    TOY_ERROR = TOY_SIZE + TOY_STATES,
    TOY_TRIGGER = TOY_ERROR + TOY_STATES,
    TOY_SLOTS = TOY_TRIGGER + TOY_TRIGGERS,
};

typedef struct Tableau {
    const char *name;
    int stages, order, error_order;
    double a[TOY_STAGES][TOY_STAGES], b[TOY_STAGES], b_hat[TOY_STAGES];
} Tableau;

extern const Tableau toy_euler, toy_rk4, toy_dopri5;

// What the equations see at a point. An ODE has only `t` and `y`.
typedef struct ToyPoint {
    double t, x[COURANT_MAX_AXES];
    double y[TOY_STATES], laplacian[TOY_STATES];
    double behind[TOY_STATES]; // the one-sided difference along x
} ToyPoint;

typedef void ToyEquations(const ToyPoint *point, double *rates);

typedef struct Toy {
    CourantModel model;
    CourantState states[TOY_STATES];
    CourantTrigger triggers[TOY_TRIGGERS];
    double slots[TOY_SLOTS]; // as `setup` leaves them; after a run, as they were at its end
    const Tableau *tableau;
    double amplification[TOY_STAGES + 1];
    ToyEquations *equations;
    ToyEquations *first_values; // of fields, which are 0 at walls

    // What the latest run did.
    char messages[8192], prints[1024];
    double records[TOY_RECORDS];
    int record_count;
    double largest[TOY_STATES]; // of each field, at the end
    atomic_bool interrupted;
} Toy;

extern Toy toy;
extern const Listener toy_listener;

// Starts a new toy that runs from 0 to `end`. Its states are named a, b and c, each in a family of its own.
void toy_create(int state_count, ToyEquations *equations, double end);

// Adds an axis from 0 to 1, which makes the states fields.
void toy_add_axis(int cells, bool periodic);

void toy_use(CourantStepping stepping, const Tableau *tableau);
void toy_use_constant(const Tableau *tableau, double step);
void toy_use_gsl(const char *name);
CourantTrigger *toy_add_trigger(CourantTriggerKind kind, double number, CourantProcedure *body);
void toy_add_when(CourantProcedure *condition, CourantProcedure *body);

Status toy_run(void);

void toy_record(double number);
int32_t toy_record_time(CourantContext *context);
int32_t toy_stop(CourantContext *context);

// The number that follows some words in the messages.
double toy_number_after(const char *words);

#define assert_near(actual, expected, within) toy_assert_near(actual, expected, within, __FILE__, __LINE__)
#define assert_says(words) toy_assert_says(words, __FILE__, __LINE__)
#define assert_silent() assert_string_equal(toy.messages, "")
void toy_assert_near(double actual, double expected, double within, const char *file, int line);
void toy_assert_says(const char *words, const char *file, int line);

// Declares a test, which has no use for cmocka's state.
#define TEST(name) static void name(__attribute__((unused)) void **state)
