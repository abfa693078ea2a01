#include "runtime/io/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool disk_fail(Error *error, int code) {
    char words[128];
    error->lacks_memory = code == ENOMEM;
    return fail(error, STATUS_RUN_FAILED, "%s", strerror_r(code, words, sizeof words));
}

static const char *leaf_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool copy_path(char copy[static PATH_MAX], const char *path, Error *error) {
    return snprintf(copy, PATH_MAX, "%s", path) < PATH_MAX || disk_fail(error, ENAMETOOLONG);
}

// The first missing part of a path would be made in the nearest folder that exists.
static bool check_nearest_folder(const char *path, Error *error) {
    char copy[PATH_MAX];
    if (!copy_path(copy, path, error))
        return false;
    char *folder = dirname(copy);
    while (access(folder, W_OK | X_OK) != 0) {
        if (errno != ENOENT || strcmp(folder, ".") == 0)
            return disk_fail(error, errno);
        folder = dirname(folder);
    }
    return true;
}

bool disk_check(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? check_nearest_folder(path, error) : disk_fail(error, errno);
    if (S_ISDIR(status.st_mode))
        return disk_fail(error, EISDIR);
    return access(path, W_OK) == 0 || disk_fail(error, errno);
}

static bool make_folders(char *path, Error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const bool exists = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists)
            return disk_fail(error, errno);
    }
    return true;
}

static bool append_leaf(char folder[static PATH_MAX], const char *leaf, Error *error) {
    const size_t length = strcmp(folder, "/") == 0 || *leaf == '/' ? 0 : strlen(folder);
    const size_t room = PATH_MAX - length;
    return (size_t)snprintf(folder + length, room, *leaf == '/' ? "%s" : "/%s", leaf) < room ||
           disk_fail(error, ENAMETOOLONG);
}

// A link may lead to a file that is yet to be made. realpath refuses one that leads in a circle.
bool disk_resolve(const char *path, char resolved[static PATH_MAX], Error *error) {
    char copy[PATH_MAX], target[PATH_MAX] = "";
    if (!copy_path(copy, path, error) || !make_folders(copy, error))
        return false;
    if (realpath(path, resolved))
        return true;
    if (errno != ENOENT || !realpath(dirname(copy), resolved))
        return disk_fail(error, errno);
    if (readlink(path, target, sizeof target - 1) < 0)
        return append_leaf(resolved, leaf_of(path), error);
    return append_leaf(resolved, target, error) && copy_path(target, resolved, error) &&
           disk_resolve(target, resolved, error);
}

int disk_open(const char *path, int flags, Error *error) {
    const int descriptor = open(path, flags | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        disk_fail(error, errno);
    return descriptor;
}

bool disk_write(int descriptor, const void *data, size_t size, Error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return disk_fail(error, count == 0 ? ENOSPC : errno);
    }
    return true;
}

bool disk_write_at(int descriptor, off_t offset, const void *data, size_t size, Error *error) {
    if (lseek(descriptor, offset, SEEK_SET) < 0)
        return disk_fail(error, errno);
    return disk_write(descriptor, data, size, error);
}

ssize_t disk_read_at(const char *path, off_t offset, void *data, size_t size, Error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const ssize_t count = descriptor < 0 ? -1 : pread(descriptor, data, size, offset);
    if (count < 0)
        disk_fail(error, errno);
    if (descriptor >= 0)
        close(descriptor);
    return count;
}

// Some file systems cannot do it for a folder, and say so with EINVAL.
bool disk_sync(const char *path, Error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return disk_fail(error, errno);
    return disk_close(descriptor, fsync(descriptor) == 0 || errno == EINVAL || disk_fail(error, errno),
                      error);
}

// With the patch first, the file is valid at every instant.
bool disk_rewind(const char *path, off_t size, off_t offset, const void *patch, size_t patch_size,
                 Error *error) {
    const int descriptor = disk_open(path, 0, error);
    return descriptor >= 0 && disk_close(descriptor,
                                         disk_write_at(descriptor, offset, patch, patch_size, error) &&
                                             (ftruncate(descriptor, size) == 0 || disk_fail(error, errno)),
                                         error);
}

void disk_cut(int descriptor, off_t size) {
    while (ftruncate(descriptor, size) != 0 && errno == EINTR)
        continue;
}

bool disk_close(int descriptor, bool ok, Error *error) {
    if (close(descriptor) != 0 && ok)
        return disk_fail(error, errno);
    return ok;
}

static bool write_whole(const char *path, int flags, const void *data, size_t size, Error *error) {
    const int descriptor = disk_open(path, O_CREAT | flags, error);
    return descriptor >= 0 && disk_close(descriptor, disk_write(descriptor, data, size, error), error);
}

bool disk_replace(const char *path, const void *data, size_t size, Error *error) {
    // Renaming would put a plain file in the place of a device, a pipe or a link.
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_whole(path, O_TRUNC, data, size, error);

    // The leaf is cut short so that the longest of names has room for the additions.
    const char *leaf = leaf_of(path);
    char aside[PATH_MAX];
    if (snprintf(aside, sizeof aside, "%.*s.%.200s.%d.part", (int)(leaf - path), path, leaf, gettid()) >=
        PATH_MAX)
        return disk_fail(error, ENAMETOOLONG);
    if (write_whole(aside, O_TRUNC | O_NOFOLLOW, data, size, error) &&
        (rename(aside, path) == 0 || disk_fail(error, errno)))
        return true;
    unlink(aside);
    return false;
}
