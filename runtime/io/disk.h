// Folders, paths and checked writes. Errors give the reason alone: the caller names the file.
#pragma once

#include <limits.h>
#include <stddef.h>
#include <sys/types.h>

#include "runtime/base/error.h"

// Fails with the system's words for the errno value `code`.
bool disk_fail(Error *error, int code);

// Whether `path` could be written once its missing folders were made. Changes nothing.
bool disk_check(const char *path, Error *error);

// Makes the folders of `path`, and finds the one absolute name that all its spellings share.
bool disk_resolve(const char *path, char resolved[static PATH_MAX], Error *error);

// Opens for writing, with open's other `flags`. Gives -1 on failure.
int disk_open(const char *path, int flags, Error *error);

bool disk_write(int descriptor, const void *data, size_t size, Error *error);
bool disk_write_at(int descriptor, off_t offset, const void *data, size_t size, Error *error);

// Gives how many bytes were there, or -1.
ssize_t disk_read_at(const char *path, off_t offset, void *data, size_t size, Error *error);

// Forces a file, or a folder's list of names, to the disk.
bool disk_sync(const char *path, Error *error);

// Writes `patch` at `offset`, and cuts the file back to `size` bytes.
bool disk_rewind(const char *path, off_t size, off_t offset, const void *patch, size_t patch_size,
                 Error *error);

// Drops what a failed write left beyond `size`, if it can: the first failure is the one to report.
void disk_cut(int descriptor, off_t size);

// Closes in any case, and gives `ok` unless that fails. An earlier failure keeps its error.
bool disk_close(int descriptor, bool ok, Error *error);

// Gives `path` new contents at once: a reader, or a crash, finds the old file or the new one.
bool disk_replace(const char *path, const void *data, size_t size, Error *error);
