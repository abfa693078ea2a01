// Checking for an editor: files that are not saved yet, and a record of what each name turned out to mean.
#pragma once

#include "compiler/model/checker.h"

// A text that an import takes in place of the file's.
typedef struct UnsavedText {
    const char *path; // without links, if the file exists
    const Source *source;
} UnsavedText;

// All zero for a name that is built in or unknown.
typedef struct Meaning {
    Span declared;
    Symbol *symbol;       // if it is a top-level name
    const Module *module; // if it is what an `import` names
} Meaning;

// A name in the inspected file, be it read, called or declared.
typedef struct Use {
    Name name;
    Meaning meaning;
    const Binding *locals; // that are in scope there
    ValueList values;      // one of each shape and place that it had: a def is checked at each call
} Use;

struct Inspection {
    LIST(UnsavedText) unsaved;
    bool wants_every_name; // even where checking stops short. The messages then mean nothing

    const Source *source;
    Checker *checker; // as it ended, at the file's top level
    LIST(Use *) uses;
    Table uses_by_offset;
};

// As check_model. A file of nothing but declarations is taken to be for import, and gives no model.
Model *inspect_model(const SyntaxTree *tree, Inspection *inspection, Diagnostics *diagnostics);

const Use *use_at(const Inspection *inspection, int offset); // of its first byte; or null
Meaning meaning_of_symbol(Symbol *symbol);                   // which may be null

// ---- For the checker. These do nothing without an inspection ----

const Source *find_unsaved(const Checker *c, const char *path, const char *identity);
Value record_use(Checker *c, Name name, Meaning meaning, Value value); // gives the value back
void record_mention(Checker *c, Name name, bool is_called);            // where there is no value to go by
void record_remaining_names(Checker *c);
