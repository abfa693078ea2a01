// Finds the file behind a name, and rations descriptors. The formats do the writing.
#include "runtime/io/file.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/disk.h"

// One spelling of a file's name, stored after the struct.
typedef struct Alias {
    const char *name;
    File *file;
} Alias;

Files *files_create(const char *folder, const FileFormat *const *pictures) {
    const size_t length = folder ? strlen(folder) : 0;
    Files *files = calloc(1, sizeof *files + length + sizeof "/");
    if (files)
        files->pictures = pictures;
    if (files && length > 0)
        snprintf(files->folder, length + sizeof "/", "%s%s", folder, folder[length - 1] == '/' ? "" : "/");
    return files;
}

// ---- Names ----

static const char *folder_of(const Files *files, const char *name) {
    return name[0] == '/' ? "" : files->folder;
}

// The name is cut short if it would crowd the reason out.
bool files_blame(const Files *files, const char *name, Error *error) {
    const Error reason = *error;
    return fail(error, reason.status, "cannot write '%.300s%.300s': %s", folder_of(files, name), name,
                reason.message);
}

bool files_locate(const Files *files, const char *name, char path[static PATH_MAX], Error *error) {
    return snprintf(path, PATH_MAX, "%s%s", folder_of(files, name), name) < PATH_MAX ||
           disk_fail(error, ENAMETOOLONG);
}

static int compare_aliases(const void *a, const void *b) {
    return strcmp(((const Alias *)a)->name, ((const Alias *)b)->name);
}

static File *find(const Files *files, const char *name) {
    Alias *const *found = (Alias *const *)tfind(&(Alias){.name = name}, &files->aliases, compare_aliases);
    return found ? (*found)->file : NULL;
}

static bool add_alias(Files *files, const char *name, File *file, Error *error) {
    if (find(files, name))
        return true;
    const size_t size = strlen(name) + 1;
    Alias *alias = malloc(sizeof *alias + size);
    if (!alias)
        return disk_fail(error, ENOMEM);
    *alias = (Alias){memcpy(alias + 1, name, size), file};
    if (tsearch(alias, &files->aliases, compare_aliases))
        return true;
    free(alias);
    return disk_fail(error, ENOMEM);
}

bool files_protect(Files *files, const char *path, Error *error) {
    struct stat *inputs = realloc(files->inputs, (files->input_count + 1) * sizeof *inputs);
    if (!inputs)
        return disk_fail(error, ENOMEM);
    files->inputs = inputs;
    files->input_count += stat(path, &inputs[files->input_count]) == 0;
    return true;
}

bool files_spare_inputs(const Files *files, const char *path, Error *error) {
    struct stat facts;
    if (files->input_count == 0 || stat(path, &facts) != 0)
        return true;
    for (const struct stat *input = files->inputs; input < files->inputs + files->input_count; input++)
        if (input->st_dev == facts.st_dev && input->st_ino == facts.st_ino)
            return fail(error, STATUS_BAD_INPUT,
                        "that would overwrite an input of the model; give it another name, or another folder "
                        "with --out");
    return true;
}

// Gives the format of a name that could be written, and its `path`; or null.
static const FileFormat *examine(const Files *files, const char *name, char path[static PATH_MAX],
                                 Error *error) {
    const FileFormat *format = file_format_of(name, files->pictures, error);
    const bool usable = format && files_locate(files, name, path, error) && disk_check(path, error) &&
                        (!format->is_available || format->is_available(error));
    return usable ? format : NULL;
}

bool files_check(Files *files, const char *name, Error *error) {
    char path[PATH_MAX];
    return examine(files, name, path, error) || files_blame(files, name, error);
}

bool files_check_inputs(const Files *files, const char *name, Error *error) {
    char path[PATH_MAX];
    return (files_locate(files, name, path, error) && files_spare_inputs(files, path, error)) ||
           files_blame(files, name, error);
}

// ---- Starting a file ----

static File *allocate_file(const char *name, const char *path, const Frame *frame) {
    const size_t path_size = strlen(path) + 1, name_size = strlen(name) + 1;
    File *file = calloc(1, sizeof *file + path_size + name_size);
    Contents *contents = contents_of(frame);
    if (!file || !contents) {
        free(file);
        free(contents);
        return NULL;
    }
    memcpy(file->path, path, path_size);
    file->name = memcpy(file->path + path_size, name, name_size);
    file->contents = contents;
    return file;
}

static File *start(Files *files, const FileFormat *format, const char *name, const char *path,
                   const Frame *frame, Error *error) {
    File *file = allocate_file(name, path, frame);
    if (!file) {
        disk_fail(error, ENOMEM);
        return NULL;
    }
    file->format = format;
    file->next = files->all;
    files->all = file;
    file->writer = format->create(file->path, frame, error);
    return file->writer && add_alias(files, path, file, error) ? file : NULL;
}

// A name that was not seen before may still be another spelling of a file that was.
File *files_meet(Files *files, const char *name, const Frame *frame, Error *error) {
    char path[PATH_MAX], resolved[PATH_MAX];
    const FileFormat *format = examine(files, name, path, error);
    if (!format || !disk_resolve(path, resolved, error) || !files_spare_inputs(files, resolved, error))
        return NULL;
    File *file = find(files, resolved);
    if (file && file->format != format) {
        fail(error, STATUS_BAD_INPUT, "it is the same file as '%s'", file->name);
        return NULL;
    }
    if (!file)
        file = start(files, format, name, resolved, frame, error);
    return file && add_alias(files, name, file, error) ? file : NULL;
}

// ---- Writing ----

static bool finish(File *file, Error *error) {
    void *writer = file->writer;
    file->writer = NULL;
    return !writer || file->format->close(writer, error);
}

static bool abandon(const Files *files, File *file, Error *error) {
    finish(file, &(Error){0});
    return files_blame(files, file->name, error);
}

// The file's own entry in `awake`; or else an empty one, or that of the file least lately written.
static File **seat_for(Files *files, const File *file) {
    File **seat = &files->awake[0];
    for (File **other = seat; other < files->awake + MAX_DESCRIPTORS; other++) {
        if (*other == file)
            return other;
        if (*seat && (!*other || (*other)->last_write < (*seat)->last_write))
            seat = other;
    }
    return seat;
}

static bool wake(Files *files, File *file, Error *error) {
    File **seat = seat_for(files, file);
    File *sleeper = *seat;
    *seat = file;
    file->last_write = ++files->writes;
    if (!sleeper || sleeper == file || !sleeper->writer)
        return true;
    return sleeper->format->rest(sleeper->writer, error) || abandon(files, sleeper, error);
}

static File *file_for(Files *files, const char *name, const Frame *frame, Error *error) {
    if (frame->item_count < 1) {
        fail(error, STATUS_BAD_INPUT, "there is nothing to put in it");
        return NULL;
    }
    File *file = find(files, name);
    if (!file)
        file = files_meet(files, name, frame, error);
    if (file && !file->writer) {
        fail(error, STATUS_RUN_FAILED, "an earlier write to it failed");
        return NULL;
    }
    return file && contents_match(file->contents, frame, error) ? file : NULL;
}

bool files_write(Files *files, const char *name, const Frame *frame, Error *error) {
    File *file = file_for(files, name, frame, error);
    if (!file)
        return files_blame(files, name, error);
    file->is_synced = false;
    if (file->format->rest && !wake(files, file, error))
        return false;
    return file->format->write(file->writer, frame, error) || abandon(files, file, error);
}

bool files_close(Files *files, Error *error) {
    if (!files)
        return true;
    bool ok = true;
    for (File *file = files->all, *next; file; file = next) {
        Error reason;
        if (!finish(file, &reason) && ok) {
            *error = reason;
            ok = files_blame(files, file->name, error);
        }
        next = file->next;
        free(file->contents);
        free(file);
    }
    tdestroy(files->aliases, free);
    free(files->inputs);
    free(files);
    return ok;
}
