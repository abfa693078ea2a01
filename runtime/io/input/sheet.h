// The cells of a CSV file, however a spreadsheet or a script has saved it.
#pragma once

#include "runtime/io/input/reader.h"

typedef enum CellKind {
    CELL_EMPTY,
    CELL_NUMBER,
    CELL_TEXT
} CellKind; // "NaN", "NA" and the like count as empty

typedef struct SheetRow {
    int64_t line;                     // in the file, from 1
    int64_t first;                    // of its cells
    int count;                        // up to the last that holds anything
    int cells;                        // with the empty ones after that
    int64_t blank_above, empty_above; // lines just above it with nothing, and with only empty cells
    bool is_comment;
} SheetRow;

// Blank rows are left out.
typedef struct Sheet {
    char *text; // UTF-8, in which each cell has become a string
    char delimiter;
    const char **cells;
    SheetRow *rows;
    int64_t cell_count, row_count;
    int64_t empty_below; // lines at the end with only empty cells
    int width;           // of most rows, with their empty cells
    int64_t header;      // the row of names; or -1
    int64_t body;        // the first row of data
} Sheet;

// Finds the header too: that with `name` in it, unless that is null. It must be freed in any case.
bool sheet_read(Sheet *sheet, Content content, const char *name, Error *error);
void sheet_free(Sheet *sheet);

const char *sheet_cell(const Sheet *sheet, int64_t row, int column); // empty beyond the row's end
int sheet_column(const Sheet *sheet, const char *name);              // or -1

int64_t sheet_body_rows(const Sheet *sheet);
int sheet_fewest_cells(const Sheet *sheet); // in a row of the body

bool sheet_counts_rows(const Sheet *sheet, int64_t header, int column); // from 0 or from 1

// How many of the first columns only number the rows under that header.
int sheet_label_columns(const Sheet *sheet, int64_t header);

// Fails, with the names that there are.
bool sheet_fail_for_column(const Sheet *sheet, const char *reason, Error *error);

// Reads the body's cells in some columns, row by row, into `numbers`. NaN stands for a missing value, of
// which the raster is told; without one, that is a failure.
bool sheet_numbers(const Sheet *sheet, int first, int count, double *numbers, Raster *gaps, Error *error);

// ---- Between its files ----

char *sheet_decode(Content content, Error *error); // for the caller to free; null on failure
bool sheet_split(Sheet *sheet, Error *error);
CellKind cell_kind(const char *cell);
double cell_number(const char *cell); // NaN if it holds none

// The grid's axis that a column's heading stands for, such as "Easting (m)"; or -1.
int axis_of_heading(const char *heading, const Wanted *wanted);

// Puts back the empty rows that stand for missing values, where the rows run along an axis with so many
// cells.
bool sheet_restore_rows(Sheet *sheet, const Wanted *wanted, int64_t cells, Error *error);
bool take_matrix(Sheet *sheet, const Wanted *wanted, Raster *raster, Error *error);
