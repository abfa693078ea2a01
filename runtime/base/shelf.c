#include "runtime/base/shelf.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/hash.h"

#define ENDING ".compiled"

// The files whose names start with one digit are a group. Each of the 16 groups has its own limits, so
// making room looks at only a few files.
enum { LABEL_DIGITS = 16, MOST_FILES_IN_GROUP = 64, MOST_BYTES_IN_GROUP = 16 << 20 };

typedef uint64_t Checksum; // of a file's other bytes, which follow it

// Under sudo, HOME may be another user's, who could neither use nor remove what was left there.
static bool is_own_folder(const char *path) {
    struct stat facts;
    return path && path[0] == '/' && stat(path, &facts) == 0 && facts.st_uid == geteuid();
}

static ShelfFolder folder_in(const char *start, const char *rest) {
    ShelfFolder folder;
    if (snprintf(folder.path, sizeof folder.path, "%s%s", start, rest) >= (int)sizeof folder.path)
        *folder.path = '\0';
    return folder;
}

// NOLINTBEGIN(concurrency-mt-unsafe): the runtime never sets a variable
ShelfFolder shelf_folder(void) {
    const char *chosen = getenv("COURANT_CACHE");
    if (chosen && *chosen)
        return folder_in(strcmp(chosen, "off") == 0 ? "" : chosen, "");
    const char *caches = getenv("XDG_CACHE_HOME");
    if (caches && caches[0] == '/')
        return folder_in(caches, "/courant");
    const char *home = getenv("HOME");
    return is_own_folder(home) ? folder_in(home, "/.cache/courant") : folder_in("", "");
}
// NOLINTEND(concurrency-mt-unsafe)

typedef struct Path {
    char text[PATH_MAX + NAME_MAX];
} Path;

static Path path_of(const char *folder, uint64_t label, const char *suffix) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%0*" PRIx64 ENDING "%s", folder, LABEL_DIGITS, label, suffix);
    return path;
}

// ---- Reading ----

// A file holds code that will be run, so nobody else may have had a hand in it.
static bool is_trusted(const struct stat *facts) {
    return S_ISREG(facts->st_mode) && facts->st_uid == geteuid() && !(facts->st_mode & (S_IWGRP | S_IWOTH));
}

// Marks the file as lately used, too.
static bool read_trusted(const char *path, char *bytes, size_t size) {
    const int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat facts;
    const bool is_read =
        fstat(file, &facts) == 0 && is_trusted(&facts) && read(file, bytes, size) == (ssize_t)size;
    if (is_read)
        futimens(file, NULL);
    close(file);
    return is_read;
}

Blob shelf_get(const char *folder, uint64_t label) {
    const Path path = path_of(folder, label, "");
    struct stat facts;
    if (stat(path.text, &facts) != 0 || facts.st_size < (off_t)sizeof(Checksum) ||
        facts.st_size > MOST_BYTES_IN_GROUP)
        return (Blob){0};
    const size_t size = (size_t)facts.st_size;
    char *bytes = malloc(size);
    if (bytes && read_trusted(path.text, bytes, size)) {
        const Blob blob = {bytes + sizeof(Checksum), size - sizeof(Checksum)};
        const Checksum checksum = hash_bytes(blob.bytes, blob.size);
        if (memcmp(bytes, &checksum, sizeof checksum) == 0)
            return blob;
    }
    free(bytes);
    return (Blob){0};
}

void shelf_release(Blob blob) {
    if (blob.bytes)
        free((char *)blob.bytes - sizeof(Checksum));
}

// ---- Making room ----

typedef struct Group {
    int count;
    off_t bytes;
    struct timespec oldest_use;
    char oldest[NAME_MAX + 1];
} Group;

// The folder may hold files of the user's own. A draft that a killed run left behind counts as ours.
static bool is_in_group(const char *name, char digit) {
    return name[0] == digit && strspn(name, "0123456789abcdef") == LABEL_DIGITS &&
           strncmp(name + LABEL_DIGITS, ENDING, strlen(ENDING)) == 0;
}

static bool is_earlier(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static Group survey(DIR *folder, int descriptor, char digit) {
    Group group = {0};
    rewinddir(folder);
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        struct stat facts;
        if (!is_in_group(file->d_name, digit) ||
            fstatat(descriptor, file->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0 || !is_trusted(&facts))
            continue;
        group.bytes += facts.st_size;
        if (group.count++ == 0 || is_earlier(facts.st_mtim, group.oldest_use)) {
            group.oldest_use = facts.st_mtim;
            snprintf(group.oldest, sizeof group.oldest, "%s", file->d_name);
        }
    }
    return group;
}

static void make_room(const char *path, char digit, size_t size) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    const int descriptor = dirfd(folder);
    while (descriptor >= 0) {
        const Group group = survey(folder, descriptor, digit);
        const bool has_room =
            group.count < MOST_FILES_IN_GROUP && (size_t)group.bytes + size <= MOST_BYTES_IN_GROUP;
        if (has_room || unlinkat(descriptor, group.oldest, 0) != 0)
            break;
    }
    closedir(folder);
}

// ---- Writing ----

static void make_folders_of(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

// Writing past `ulimit -f` would kill the process.
static bool may_write(size_t size) {
    struct rlimit limit;
    return size <= MOST_BYTES_IN_GROUP && getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

static bool write_and_close(int file, Blob blob) {
    const Checksum checksum = hash_bytes(blob.bytes, blob.size);
    const bool is_written = write(file, &checksum, sizeof checksum) == (ssize_t)sizeof checksum &&
                            write(file, blob.bytes, blob.size) == (ssize_t)blob.size;
    return close(file) == 0 && is_written;
}

// A reader sees the old file or the new one. Nothing is synced, since the checksum finds what a crash spoils.
void shelf_put(const char *folder, uint64_t label, Blob blob) {
    const size_t size = sizeof(Checksum) + blob.size;
    if (!may_write(size))
        return;
    Path path = path_of(folder, label, ""), draft = path_of(folder, label, ".XXXXXX");
    make_folders_of(path.text);
    make_room(folder, strrchr(path.text, '/')[1], size);
    const int file = mkostemp(draft.text, O_CLOEXEC);
    if (file >= 0 && !(write_and_close(file, blob) && rename(draft.text, path.text) == 0))
        unlink(draft.text);
}
