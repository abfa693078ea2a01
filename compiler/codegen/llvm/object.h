// The compiler's product, an object file, and loading it into this process.
#pragma once

#include "compiler/ir/program.h"

#define MODEL_SYMBOL "courant_model"

typedef struct ObjectFile {
    const char *bytes; // in the program's arena
    size_t size;
} ObjectFile;

typedef enum ObjectForm { FORM_OBJECT, FORM_ASSEMBLY, FORM_LLVM } ObjectForm;

// Compiles for this machine, with vectors of 16, 32 or 64 bytes, or for 0 of the machine's own width.
// Gives null, or what went wrong.
const char *emit_object(Program *program, ObjectForm form, int vector_bytes, ObjectFile *object);

// All that emit_object knows of this machine, as text.
const char *describe_target(Arena *arena);

typedef struct LoadedModel {
    const CourantModel *model;
    struct LLVMOrcOpaqueLLJIT *jit;
} LoadedModel;

// Gives null, or what went wrong. The model no longer needs the object's bytes; unload it in either case.
const char *load_object(Arena *arena, ObjectFile object, LoadedModel *loaded);
void unload_object(LoadedModel *loaded);
