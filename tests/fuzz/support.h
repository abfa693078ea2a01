// What the fuzz targets share. Each NAME_fuzz.c is a program, of which libFuzzer is the `main`.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Specimen {
    const uint8_t *bytes;
    size_t size;
} Specimen;

// ---- Each target defines these. It runs in a new, empty folder. ----

void fuzz_prepare(void);
bool fuzz_try(Specimen specimen); // false keeps a long one out of the corpus

// ---- For the targets ----

// Takes a number below `count`, which is at most 256, off the front; 0 if nothing is left.
int take_choice(Specimen *specimen, int count);

#define TAKE_ONE_OF(specimen, array) ((array)[take_choice(specimen, sizeof(array) / sizeof *(array))])

_Noreturn void fuzz_fail(const char *promise, const char *file, int line);

#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(#promise, __FILE__, __LINE__))

// The counts are printed at the end, to show that each kind was reached, and not only refused.
void tally(const char *kind, bool was_accepted);

void put_file(const char *path, const void *bytes, size_t size);
