#include "runtime/io/continuation.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "runtime/base/checksum.h"
#include "runtime/io/disk.h"
#include "runtime/io/file.h"

// Version 1 of the checkpoint leaves at least so many bytes at each end of any file out of its sum.
enum { LEAST_UNCHECKED_START = 12, LEAST_UNCHECKED_END = 1, CHECKED_BYTES = 16384 };

static off_t larger(off_t a, off_t b) {
    return a > b ? a : b;
}

// Reading all of a long run's file would take longer than the checkpoint itself. The bytes that its format
// rewrites prove nothing.
static bool sum_last_bytes(const File *file, uint32_t *crc, Error *error) {
    const off_t end = file->size - larger(file->format->changing_end, LEAST_UNCHECKED_END);
    const off_t start =
        larger(end - CHECKED_BYTES, larger(file->format->changing_start, LEAST_UNCHECKED_START));
    unsigned char bytes[CHECKED_BYTES];
    const ssize_t count =
        end > start ? disk_read_at(file->path, start, bytes, (size_t)(end - start), error) : 0;
    *crc = count > 0 ? checksum(0, bytes, (size_t)count) : 0;
    return count >= 0;
}

// A pipe keeps nothing, and a file that has been moved away is none of the run's business.
static bool sync_file(File *file, Error *error) {
    file->size = 0;
    if (file->format->settle && !file->format->settle(file->writer, &file->size, error))
        return false;
    struct stat status;
    if (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode)) {
        file->size = 0;
        return true;
    }
    return disk_sync(file->path, error) && sum_last_bytes(file, &file->crc, error);
}

bool continuation_sync(Files *files, Error *error) {
    for (File *file = files->all; file; file = file->next) {
        if (file->writer && !file->is_synced && !sync_file(file, error))
            return files_blame(files, file->name, error);
        file->is_synced = true;
    }
    return true;
}

static bool can_continue(const File *file) {
    return file->writer && (file->size > 0 || !file->format->settle);
}

void continuation_write(const Files *files, Archive *archive) {
    int64_t count = 0;
    for (const File *file = files->all; file; file = file->next)
        count += can_continue(file);
    archive_whole(archive, "file count", count, INT64_MAX);
    for (const File *file = files->all; file; file = file->next) {
        if (!can_continue(file))
            continue;
        archive_text(archive, "file", file->name);
        archive_whole(archive, "file size", file->size, INT64_MAX);
        archive_whole(archive, "file crc", file->crc, UINT32_MAX);
        contents_write(file->contents, archive);
        if (file->format->keep)
            file->format->keep(file->writer, archive);
    }
}

static bool is_as_left(const File *file, off_t present_size, Error *error) {
    static const char advice[] = "restore it, or move it away to have it started afresh";
    if (present_size < file->size)
        return fail(error, STATUS_BAD_INPUT, "'%.300s' had %lld bytes then, and now has only %lld; %s",
                    file->name, (long long)file->size, (long long)present_size, advice);
    uint32_t crc = 0;
    return sum_last_bytes(file, &crc, error) &&
           (crc == file->crc ||
            fail(error, STATUS_BAD_INPUT, "'%.300s' has been changed since; %s", file->name, advice));
}

static File *meet_again(Files *files, const char *name, Archive *archive, const Frame *grid) {
    Frame frame = *grid;
    FrameItem *items = contents_read(archive, &frame);
    File *file = archive_is_sound(archive) ? files_meet(files, name, &frame, &archive->error) : NULL;
    if (!file && items)
        files_blame(files, name, &archive->error);
    free(items);
    return file;
}

// Gives false if the file is not there.
static bool take_up(Files *files, const char *name, Archive *archive, const Frame *grid) {
    const off_t size = archive_whole(archive, "file size", 0, INT64_MAX);
    const uint32_t crc = (uint32_t)archive_whole(archive, "file crc", 0, UINT32_MAX);
    char path[PATH_MAX];
    if (!archive_is_sound(archive) || !files_locate(files, name, path, &archive->error))
        return true;
    struct stat status = {0};
    if (size > 0 && stat(path, &status) != 0)
        return false;
    File *file = meet_again(files, name, archive, grid);
    if (!file)
        return true;
    file->size = size;
    file->crc = crc;
    file->is_synced = true;
    if (file->format->cannot_resume)
        fail(&archive->error, STATUS_BAD_INPUT,
             "'%.300s' is a video, which cannot be continued; draw to .gif, or to a .png for each frame",
             name);
    else if (size == 0 && file->format->settle)
        fail(&archive->error, STATUS_BAD_INPUT, "it is damaged: it has no size for '%.300s'", name);
    else if (is_as_left(file, status.st_size, &archive->error) && file->format->keep)
        file->format->keep(file->writer, archive);
    return true;
}

Absentees continuation_read(Files *files, Archive *archive, const Frame *grid, FileConsent *consents,
                            void *context) {
    Absentees absentees = {0};
    // Each takes more than a byte, which bounds the count.
    const int64_t count = archive_whole(archive, "file count", 0, (int64_t)archive->size);
    for (int64_t i = 0; i < count && archive_is_sound(archive); i++) {
        const char *name = archive_text(archive, "file", NULL);
        if (archive_is_sound(archive) && consents(context, name) && !take_up(files, name, archive, grid) &&
            absentees.count++ == 0)
            absentees.first = name;
    }
    return absentees;
}

bool continuation_rewind(Files *files, Error *error) {
    for (File *file = files->all; file; file = file->next)
        if (file->format->rewind && !file->format->rewind(file->writer, file->size, error))
            return files_blame(files, file->name, error);
    return true;
}
