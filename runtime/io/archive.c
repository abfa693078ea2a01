#include "runtime/io/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/checksum.h"
#include "runtime/io/disk.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");

static const char magic[8] = "COURANT\x1a";

typedef struct Header {
    char magic[sizeof magic];
    uint32_t version, crc; // of the records
    uint64_t size;         // of the file
} Header;

// The name follows it, and then the values.
typedef struct Label {
    uint32_t name_size, value_size; // 1 for text
    uint64_t count;
} Label;

static void fail_by_errno(Archive *archive) {
    if (archive_is_sound(archive))
        disk_fail(&archive->error, errno);
}

// ---- Writing ----

static void put(Archive *archive, const void *data, size_t size) {
    if (!archive->stream || !archive_is_sound(archive) || size == 0)
        return;
    archive->crc = checksum(archive->crc, data, size);
    archive->size += size;
    if (fwrite(data, 1, size, archive->stream) != size)
        fail_by_errno(archive);
}

// It is written through a link, and never in place of a device.
static bool may_replace(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return fail(error, STATUS_RUN_FAILED, "it is not a plain file");
    char start[sizeof magic] = "";
    const ssize_t count = disk_read_at(path, 0, start, sizeof start, error);
    return count >= 0 && (memcmp(start, magic, (size_t)count) == 0 ||
                          fail(error, STATUS_BAD_INPUT, "that file is something else, and would be lost"));
}

// Two runs that wrote one file aside at once would commit a mixture. Where there are no locks, it is written
// all the same.
static bool claim_aside(int descriptor, const char *aside, Error *error) {
    struct stat own, named;
    if ((flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || fstat(descriptor, &own) != 0 ||
        stat(aside, &named) != 0 || own.st_ino != named.st_ino)
        return fail(error, STATUS_RUN_FAILED, "another run is writing it; give each run a file of its own");
    return ftruncate(descriptor, 0) == 0 || disk_fail(error, errno);
}

void archive_begin(Archive *archive, const char *path) {
    *archive = (Archive){0};
    Error *error = &archive->error;
    if (!disk_check(path, error) || !may_replace(path, error) || !disk_resolve(path, archive->path, error))
        return;
    snprintf(archive->aside, sizeof archive->aside, "%s.part", archive->path);
    const int descriptor = disk_open(archive->aside, O_CREAT | O_NOFOLLOW, error);
    const bool is_claimed = descriptor >= 0 && claim_aside(descriptor, archive->aside, error);
    archive->stream = is_claimed ? fdopen(descriptor, "wb") : NULL;
    if (descriptor >= 0 && !archive->stream) {
        fail_by_errno(archive);
        if (is_claimed)
            unlink(archive->aside);
        close(descriptor);
    }
    put(archive, &(Header){0}, sizeof(Header));
    archive->crc = 0;
}

static void abandon(Archive *archive) {
    if (!archive->stream)
        return;
    unlink(archive->aside);
    fclose(archive->stream);
}

bool archive_check(const char *path, Error *error) {
    Archive trial;
    archive_begin(&trial, path);
    abandon(&trial);
    *error = trial.error;
    return archive_is_sound(&trial);
}

static bool finish_aside(Archive *archive) {
    Header header = {.version = ARCHIVE_VERSION, .crc = archive->crc, .size = archive->size};
    memcpy(header.magic, magic, sizeof magic);
    FILE *stream = archive->stream;
    return fseek(stream, 0, SEEK_SET) == 0 && fwrite(&header, sizeof header, 1, stream) == 1 &&
           fflush(stream) == 0 && fsync(fileno(stream)) == 0;
}

// It is closed only once it is renamed, since that gives up the claim.
bool archive_commit(Archive *archive) {
    if (archive_is_sound(archive) && finish_aside(archive) && rename(archive->aside, archive->path) == 0)
        return fclose(archive->stream) == 0 ? disk_sync(dirname(archive->aside), &archive->error)
                                            : disk_fail(&archive->error, errno);
    fail_by_errno(archive);
    abandon(archive);
    return false;
}

// ---- Reading ----

static bool map_file(Archive *archive, const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        fail_by_errno(archive);
    } else if (!S_ISREG(status.st_mode) || status.st_size == 0) {
        fail(&archive->error, STATUS_BAD_INPUT,
             S_ISREG(status.st_mode) ? "it is empty" : "it is not a plain file");
    } else {
        const char *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (bytes == MAP_FAILED)
            fail_by_errno(archive);
        archive->bytes = bytes == MAP_FAILED ? NULL : bytes;
        archive->size = (size_t)status.st_size;
    }
    if (descriptor >= 0)
        close(descriptor);
    return archive->bytes != NULL;
}

enum { MOST_TOUCHED = 4 << 20 }; // bytes

// Pages that have been read would otherwise count as this process's memory until the file is closed.
static void note_touch(Archive *archive, size_t size) {
    archive->touched += size;
    if (archive->touched < MOST_TOUCHED)
        return;
    madvise((void *)archive->bytes, archive->size, MADV_DONTNEED);
    archive->touched = 0;
}

static size_t piece_of(size_t size) {
    return size < MOST_TOUCHED ? size : MOST_TOUCHED;
}

static uint32_t sum_records(Archive *archive) {
    uint32_t crc = 0;
    for (size_t done = sizeof(Header); done < archive->size; done += MOST_TOUCHED) {
        crc = checksum(crc, archive->bytes + done, piece_of(archive->size - done));
        note_touch(archive, MOST_TOUCHED);
    }
    return crc;
}

static bool check_header(Archive *archive, bool sums) {
    Error *error = &archive->error;
    const size_t size = archive->size;
    if (memcmp(archive->bytes, magic, size < sizeof magic ? size : sizeof magic) != 0)
        return fail(error, STATUS_BAD_INPUT, "it is not a checkpoint");
    Header header;
    if (size < sizeof header)
        return fail(error, STATUS_BAD_INPUT, "it is cut short within its header");
    memcpy(&header, archive->bytes, sizeof header);
    if (header.version > ARCHIVE_VERSION)
        return fail(error, STATUS_BAD_INPUT,
                    "its format is %u, and this Courant knows formats up to %d; use a newer one",
                    header.version, ARCHIVE_VERSION);
    if (size < header.size)
        return fail(error, STATUS_BAD_INPUT, "it is cut short: it has %zu of its %llu bytes", size,
                    (unsigned long long)header.size);
    archive->crc = header.crc;
    if (size > header.size || header.version == 0 || (sums && sum_records(archive) != header.crc))
        return fail(error, STATUS_BAD_INPUT, "it is damaged: its contents do not agree with its checksum");
    return true;
}

// Gives the offset of the record after this one, or 0 if this one does not fit in the file.
static size_t read_label(const Archive *archive, size_t offset, Label *label) {
    size_t room = archive->size - offset;
    if (room < sizeof *label)
        return 0;
    memcpy(label, archive->bytes + offset, sizeof *label);
    room -= sizeof *label;
    if (label->name_size > room || label->value_size == 0 ||
        label->count > (room - label->name_size) / label->value_size)
        return 0;
    return offset + sizeof *label + label->name_size + (label->count * label->value_size);
}

bool archive_open(Archive *archive, const char *path, bool sums) {
    *archive = (Archive){.is_reading = true, .next_record = sizeof(Header)};
    if (!map_file(archive, path) || !check_header(archive, sums))
        return false;
    size_t offset = sizeof(Header);
    while (offset && offset < archive->size)
        offset = read_label(archive, offset, &(Label){0});
    return offset || fail(&archive->error, STATUS_BAD_INPUT, "it is damaged: a record runs past its end");
}

void archive_close(Archive *archive) {
    if (archive->bytes)
        munmap((void *)archive->bytes, archive->size);
    archive->bytes = NULL;
}

// The search starts after the latest record, and goes round once.
static bool find(Archive *archive, const char *name, Label *label) {
    const size_t first = archive->next_record < archive->size ? archive->next_record : sizeof(Header);
    for (size_t offset = first; offset < archive->size;) {
        archive->next_record = read_label(archive, offset, label);
        archive->next_value = offset + sizeof *label + label->name_size;
        if (label->name_size == strlen(name) &&
            memcmp(archive->bytes + offset + sizeof *label, name, label->name_size) == 0)
            return true;
        offset = archive->next_record < archive->size ? archive->next_record : sizeof(Header);
        if (offset == first)
            break;
    }
    return fail(&archive->error, STATUS_BAD_INPUT, "it has no record of '%.200s'", name);
}

// ---- Both ----

void archive_start_array(Archive *archive, const char *name, size_t count, size_t number_size) {
    Label label = {(uint32_t)strlen(name), (uint32_t)number_size, count};
    if (!archive->is_reading) {
        put(archive, &label, sizeof label);
        put(archive, name, label.name_size);
    } else if (archive_is_sound(archive) && find(archive, name, &label) &&
               (label.count != count || label.value_size != number_size)) {
        fail(&archive->error, STATUS_BAD_INPUT,
             "its '%.200s' has %llu values of %u bytes, and this run's has %zu of %zu", name,
             (unsigned long long)label.count, label.value_size, count, number_size);
    }
}

void archive_skip(Archive *archive, size_t size) {
    if (!archive->is_reading || !archive_is_sound(archive))
        return;
    archive->next_value += size;
    note_touch(archive, size);
}

void archive_part(Archive *archive, void *part, size_t size) {
    if (!archive->is_reading) {
        put(archive, part, size);
        return;
    }
    for (size_t done = 0; archive_is_sound(archive) && done < size; done += MOST_TOUCHED) {
        memcpy((char *)part + done, archive->bytes + archive->next_value, piece_of(size - done));
        archive_skip(archive, piece_of(size - done));
    }
}

void archive_numbers(Archive *archive, const char *name, double *numbers, size_t count) {
    archive_start_array(archive, name, count, sizeof *numbers);
    archive_part(archive, numbers, count * sizeof *numbers);
}

void archive_number(Archive *archive, const char *name, double *number) {
    archive_numbers(archive, name, number, 1);
}

int64_t archive_whole(Archive *archive, const char *name, int64_t number, int64_t most) {
    double kept = (double)number;
    archive_number(archive, name, &kept);
    if (!archive->is_reading)
        return number;
    if (archive_is_sound(archive) &&
        !(kept >= 0 && kept <= fmin((double)most, 0x1p53) && kept == floor(kept)))
        fail(&archive->error, STATUS_BAD_INPUT, "it is damaged: its '%s' is %g", name, kept);
    return archive_is_sound(archive) ? (int64_t)kept : 0;
}

void archive_flag(Archive *archive, const char *name, bool *flag) {
    *flag = archive_whole(archive, name, *flag, 1);
}

const char *archive_text(Archive *archive, const char *name, const char *text) {
    if (!archive->is_reading) {
        archive_start_array(archive, name, strlen(text) + 1, 1);
        put(archive, text, strlen(text) + 1);
        return text;
    }
    Label label = {0};
    if (archive_is_sound(archive) && find(archive, name, &label) &&
        (label.value_size != 1 || label.count == 0 || archive->bytes[archive->next_record - 1] != '\0'))
        fail(&archive->error, STATUS_BAD_INPUT, "it is damaged: its '%s' is not text", name);
    return archive_is_sound(archive) ? archive->bytes + archive->next_value : "";
}
