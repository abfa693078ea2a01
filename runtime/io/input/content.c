#include "runtime/io/input/content.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/io/disk.h"

static bool map_file(int descriptor, Content *content, Error *error) {
    struct stat facts;
    if (fstat(descriptor, &facts) != 0)
        return disk_fail(error, errno);
    if (!S_ISREG(facts.st_mode))
        return fail(error, STATUS_RUN_FAILED, "it is %s",
                    S_ISDIR(facts.st_mode) ? "a folder" : "not a plain file");
    if (facts.st_size == 0)
        return fail(error, STATUS_RUN_FAILED, "it is empty");
    const void *bytes = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return disk_fail(error, errno);
    *content = (Content){bytes, (size_t)facts.st_size};
    return true;
}

bool content_map(Content *content, const char *path, Error *error) {
    *content = (Content){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return disk_fail(error, errno);
    const bool is_mapped = map_file(descriptor, content, error);
    close(descriptor);
    return is_mapped;
}

void content_unmap(Content content) {
    munmap((void *)content.bytes, content.size);
}
