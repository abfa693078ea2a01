// The inside of Files, for files.c and continuation.c.
#pragma once

#include <sys/stat.h>

#include "runtime/io/contents.h"
#include "runtime/io/files.h"

enum { MAX_DESCRIPTORS = 32 };

typedef struct File {
    struct File *next;
    const FileFormat *format;
    Contents *contents;
    void *writer; // null once a write has failed
    uint64_t last_write;
    bool is_synced;   // since its latest frame, and then the next two are known
    off_t size;       // 0 unless frames are appended to a plain file
    uint32_t crc;     // of the last of those bytes
    const char *name; // as the model first spelt it; stored after `path`
    char path[];
} File;

struct Files {
    File *all;
    void *aliases;                // a tsearch tree, which holds each file's resolved path too
    File *awake[MAX_DESCRIPTORS]; // those that may hold a descriptor, with nulls between
    uint64_t writes;
    struct stat *inputs;
    size_t input_count;
    const FileFormat *const *pictures;
    char folder[]; // empty, or ending in a slash
};

// Prepares a file for frames like this one, and leaves what is on the disk alone. Null on failure.
File *files_meet(Files *files, const char *name, const Frame *frame, Error *error);

// Puts the file's name before the reason in `error`. Returns false.
bool files_blame(const Files *files, const char *name, Error *error);

bool files_locate(const Files *files, const char *name, char path[static PATH_MAX], Error *error);
