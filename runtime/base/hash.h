// A quick hash, for tables and for telling texts apart. It is no defence against someone who seeks a
// collision.
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint64_t hash_bytes(const void *key, size_t size) {
    uint64_t hash = size;
    for (size_t done = 0; done < size; done += sizeof hash) {
        uint64_t word = 0;
        if (size - done >= sizeof word) // a copy of fixed size is one load
            memcpy(&word, (const char *)key + done, sizeof word);
        else
            memcpy(&word, (const char *)key + done, size - done);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32U;
    }
    // A product carries only upward, so one more round is needed to bring the last word's top bits down.
    hash *= 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32U);
}
