#pragma once

#include <stddef.h>
#include <stdint.h>

// The CRC-32 of what gave `so_far`, followed by these bytes. It is 0 for none.
uint32_t checksum(uint32_t so_far, const void *bytes, size_t size);
