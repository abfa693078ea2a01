// Words and numbers from a mesh file, as text or in binary, whatever the locale.
// A record is a line of text. What a format's reader does with one serves for its binary form too.
#pragma once

#include <stdint.h>

#include "runtime/io/input/content.h"

typedef struct MeshScanner {
    const char *start, *next, *end;
    int64_t line; // from 1; 0 after binary data
    bool is_binary, is_big_endian;
    bool joins_lines; // at a backslash that ends one
    const char *item; // what is being read, such as "face"; or null
    int64_t item_number, item_count;
    Error *error;
} MeshScanner;

typedef struct MeshWord {
    const char *text;
    size_t length;
} MeshWord;

// How a number is stored in binary.
typedef enum Stored {
    STORED_INT8,
    STORED_UINT8,
    STORED_INT16,
    STORED_UINT16,
    STORED_INT32,
    STORED_UINT32,
    STORED_INT64,
    STORED_UINT64,
    STORED_FLOAT,
    STORED_DOUBLE,
} Stored;

int stored_size(Stored stored);

MeshScanner scan_start(Content content, Error *error);

// Fails with the place in the file, and then the reason.
__attribute__((format(printf, 2, 3))) bool scan_fail(const MeshScanner *scanner, const char *format, ...);
bool scan_fail_cut_short(const MeshScanner *scanner);
bool scan_fail_for_word(const MeshScanner *scanner, MeshWord found, const char *wanted);

// ---- Text. A # starts a comment. ----

bool scan_to_word(MeshScanner *scanner);     // over blank lines too; false at the end of the file
bool scan_has_word(MeshScanner *scanner);    // before the end of the line
MeshWord scan_word(MeshScanner *scanner);    // empty at the end of the line
MeshWord scan_keyword(MeshScanner *scanner); // on this line or a later one; empty at the end of the file
bool scan_expect(MeshScanner *scanner, const char *keyword);
void scan_skip_line(MeshScanner *scanner); // with its end

bool word_is(MeshWord word, const char *text); // in any case
bool word_to_whole(MeshWord word, int64_t *value);

typedef struct Quoted {
    char text[48];
} Quoted;

Quoted word_quoted(MeshWord word); // short and printable

// ---- Text or binary ----

void scan_enter_binary(MeshScanner *scanner); // at the start of the next line

// Refuses a count of things that the rest of the file has no room for, each with so many numbers in text or
// bytes in binary.
bool scan_check_count(const MeshScanner *scanner, int64_t count, const char *plural, int64_t numbers,
                      int64_t bytes);

// Goes to the record that holds this one of so many items, counting from 0.
bool scan_begin(MeshScanner *scanner, const char *item, int64_t index, int64_t count);
bool scan_finish(MeshScanner *scanner); // fails if the record has more

bool scan_real(MeshScanner *scanner, Stored stored, double *value);
bool scan_whole(MeshScanner *scanner, Stored stored, int64_t *value);
bool scan_count(MeshScanner *scanner, Stored stored, int64_t *count); // not negative
bool scan_skip(MeshScanner *scanner, Stored stored, int64_t count);

// Fails if anything but blanks and comments is left, which means that a count in the header was too small.
bool scan_expect_end(MeshScanner *scanner);
