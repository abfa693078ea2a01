// A model that is compiled and run for study. It prints nothing and writes no file.
#pragma once

#include "compiler/commands/compile.h"
#include "compiler/commands/explain/dials.h"
#include "compiler/commands/explain/weights.h"
#include "runtime/solve/choice.h"
#include "runtime/solve/tally.h"
#include "runtime/time/course.h"

// What was seen of one of the model's problems, just after it was solved.
typedef struct Sighting {
    bool is_seen, is_current;
    Samples samples;
    SolverChoice choice;
    Tally probing; // the part of its tally that the study itself caused
} Sighting;

// It must not move while it is open.
typedef struct Specimen {
    Arena *arena;
    Request request;
    Plan plan;
    bool is_miniature; // only its modes are wanted, in double precision

    Model *model;
    Program *program;
    Dials dials;
    LoadedModel loaded;
    Course course;
    bool has_course;
    atomic_bool never;
    Sighting *sightings; // by problem
    Samples rate_samples;
    Samples principal_samples; // the same, but without the terms of lower order if those would blur them
    int recipe_count;          // without a method, `schedule.rates` is a recipe: see recipe.h
    Span *recipe_spans;
    double seen_time;
} Specimen;

// Takes it to `time`, or if that is NaN, through `at start`. It must be closed in either case.
Status specimen_open(Specimen *specimen, double time);

// Goes a little further, for the solves that only a step or the end brings.
bool specimen_step_on(Specimen *specimen);

// Called with -1 before the study calls the rates, and with 1 after.
void specimen_note_probing(Specimen *specimen, int sign);

// Shows why it failed, if it did.
Status specimen_close(Specimen *specimen);

bool specimen_is_alive(const Specimen *specimen);

// The equations of motion as a problem, whose first unknowns are the model's. The rest are solved for.
Space specimen_rates(Specimen *specimen);
