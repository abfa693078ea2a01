// Watching compiled code from inside a procedure. A probe is a `print` that is put in once the passes are
// done, so that it changes nothing that they decide.
#pragma once

#include "compiler/ir/program.h"
#include "runtime/run/run.h"

// The queue of all that reports and outputs show. Any other holds one slot's reductions.
enum { SHOWN = -1 };

typedef struct Probes {
    Arena *arena;
    LIST(const IrStmt *) watched; // by the number that the probe prints
    Table queues;                 // of what was recorded, and has not been taken yet
} Probes;

// Outputs are replaced by their probes, so that no file is written.
Probes insert_probes(Program *program);

// Records what the probe that printed this line is there for. Ignores any other line.
void record_probe(Probes *probes, const Run *run, const char *line);

// Gives false if the queue is empty.
bool take_record(Probes *probes, int queue, double *value);

// What a report or an output shows: numbers, and arrays with the kind of their points.
typedef struct Exhibit {
    IrHome home;
    CourantStagger stagger;
} Exhibit;
typedef LIST(Exhibit) Exhibits;
Exhibits exhibits_of(Arena *arena, const IrStmt *stmt);

// The exhibit's values in a run, x running fastest. `*box` gets its points, of which a number has one.
const double *read_exhibit(Arena *arena, const Run *run, Exhibit exhibit, CourantBox *box);
