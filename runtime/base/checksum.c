#include "runtime/base/checksum.h"

#include <zlib.h>

uint32_t checksum(uint32_t so_far, const void *bytes, size_t size) {
    return (uint32_t)crc32_z(so_far, bytes, size);
}
