#include "compiler/commands/fmt/rewrite.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "compiler/base/utf8.h"
#include "runtime/io/disk.h"

static char *put_unit(char *out, int32_t unit, bool big_endian) {
    out[big_endian ? 0 : 1] = (char)(unit >> 8);
    out[big_endian ? 1 : 0] = (char)(unit & 0xFF);
    return out + 2;
}

static FileData to_utf16(Arena *arena, const char *text, bool big_endian) {
    char *data = arena_alloc(arena, 2 * strlen(text) + 1);
    char *out = data;
    while (*text) {
        const int32_t character = utf8_next(&text), beyond = character - 0x10000;
        if (beyond >= 0)
            out = put_unit(out, 0xD800 | beyond >> 10, big_endian);
        out = put_unit(out, beyond >= 0 ? 0xDC00 | (beyond & 0x3FF) : character, big_endian);
    }
    return (FileData){data, (size_t)(out - data)};
}

FileData encode_text(Arena *arena, const char *text, Encoding encoding) {
    if (encoding != ENCODING_UTF8)
        text = arena_format(arena, "\xEF\xBB\xBF%s", text);
    if (encoding == ENCODING_UTF16_LITTLE || encoding == ENCODING_UTF16_BIG)
        return to_utf16(arena, text, encoding == ENCODING_UTF16_BIG);
    return (FileData){text, strlen(text)};
}

// Without its access list, a file's group would get all that the list gave to anyone.
static bool copy_access_list(const char *path, int descriptor) {
    static const char name[] = "system.posix_acl_access";
    char list[XATTR_SIZE_MAX];
    const ssize_t size = getxattr(path, name, list, sizeof list);
    if (size < 0)
        fremovexattr(descriptor, name); // the folder may have passed one on
    return size < 0 || fsetxattr(descriptor, name, list, (size_t)size, 0) == 0;
}

// Only root can give a file away, but any member of its group can keep that.
static bool copy_permissions(const char *path, const struct stat *facts, int descriptor, Error *error) {
    if (fchown(descriptor, facts->st_uid, facts->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, facts->st_gid) != 0)
        return fail(error, STATUS_RUN_FAILED, "it would lose its group");
    return (copy_access_list(path, descriptor) && fchmod(descriptor, facts->st_mode & ALLPERMS) == 0) ||
           disk_fail(error, errno);
}

static bool replace(Arena *arena, const char *path, const struct stat *facts, FileData contents,
                    Error *error) {
    char *aside = arena_format(arena, "%.*s/.courant-fmt-XXXXXX", (int)(strrchr(path, '/') - path), path);
    const int descriptor = mkstemp(aside);
    if (descriptor < 0)
        return fail(error, STATUS_RUN_FAILED, "no file can be made in its folder: %s", strerror(errno));
    const bool is_written = disk_write(descriptor, contents.data, contents.size, error) &&
                            copy_permissions(path, facts, descriptor, error) &&
                            (fsync(descriptor) == 0 || disk_fail(error, errno));
    if (disk_close(descriptor, is_written, error) && (rename(aside, path) == 0 || disk_fail(error, errno)))
        return true;
    unlink(aside);
    return false;
}

bool rewrite_file(Arena *arena, const char *path, FileData contents, Error *error) {
    char target[PATH_MAX];
    struct stat facts;
    if (stat(path, &facts) != 0)
        return disk_fail(error, errno);
    if (!S_ISREG(facts.st_mode))
        return fail(error, STATUS_RUN_FAILED, "it is not a plain file; 'courant fmt -' reads standard input");
    // Renaming would get past the file's own permissions, and so would root.
    if (!(facts.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(path, W_OK) != 0)
        return fail(error, STATUS_RUN_FAILED, "it is read-only");
    return realpath(path, target) ? replace(arena, target, &facts, contents, error) : disk_fail(error, errno);
}
