// A field from a CSV file that is a matrix of values, with or without coordinates along its edges.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/input/sheet.h"

// ---- With coordinates ----

static bool numbers_columns(const Sheet *sheet, int64_t row) {
    for (int column = 1; column < sheet->width; column++)
        if (strtod(sheet_cell(sheet, row, column), NULL) != column - 1)
            return false;
    return true;
}

// The first row or the first column, but for the corner.
static double edge_number(const Sheet *sheet, bool is_row, int64_t i) {
    return cell_number(is_row ? sheet_cell(sheet, sheet->body, (int)i + 1)
                              : sheet_cell(sheet, sheet->body + 1 + i, 0));
}

static int64_t edge_length(const Sheet *sheet, bool is_row) {
    return (is_row ? sheet->width : sheet_body_rows(sheet)) - 1;
}

// 1 if it only rises, -1 if it only falls, and else 0.
static int edge_trend(const Sheet *sheet, bool is_row) {
    const int64_t length = edge_length(sheet, is_row);
    const int trend = length > 1 && edge_number(sheet, is_row, 1) > edge_number(sheet, is_row, 0) ? 1 : -1;
    for (int64_t i = 1; i < length; i++)
        if (!(trend * (edge_number(sheet, is_row, i) - edge_number(sheet, is_row, i - 1)) > 0))
            return 0;
    return length > 1 ? trend : 0;
}

// One of the grid's very size is rather a plain matrix with a fault in its corner.
static bool has_coordinates(const Sheet *sheet, const Wanted *wanted) {
    const bool fits = sheet->width == wanted->cells[0] && sheet_body_rows(sheet) == wanted->cells[1];
    return !fits && cell_kind(sheet_cell(sheet, sheet->body, 0)) != CELL_NUMBER && edge_trend(sheet, true) &&
           edge_trend(sheet, false);
}

// The corner names the coordinate of the rows, as pandas writes it.
static bool take_with_coordinates(Sheet *sheet, const Wanted *wanted, Raster *raster, Error *error) {
    const bool rows_are_first = axis_of_heading(sheet_cell(sheet, sheet->body, 0), wanted) == 0;
    Stride strides[COURANT_MAX_AXES] = {0};
    int64_t start = 0;
    raster->rank = 2;
    for (int axis = 0; axis < 2; axis++) {
        const bool is_row = axis == rows_are_first;
        const int64_t count = edge_length(sheet, is_row), step = is_row ? 1 : edge_length(sheet, true);
        const int trend = edge_trend(sheet, is_row);
        double *at = calloc((size_t)count, sizeof *at);
        raster->axes[axis] = (RasterAxis){.count = count, .coordinates = at};
        if (!at)
            return fail_for_want_of_memory(error);
        for (int64_t i = 0; i < count; i++)
            at[i] = edge_number(sheet, is_row, trend > 0 ? i : count - 1 - i);
        strides[axis] = (Stride){count, trend * step};
        start += trend > 0 ? 0 : (count - 1) * step;
    }
    sheet->header = sheet->body++;
    if (!raster_allocate(raster, error))
        return false;
    double *stored = calloc((size_t)raster_size(raster), sizeof *stored);
    const bool ok = stored ? sheet_numbers(sheet, 1, sheet->width - 1, stored, raster, error)
                           : fail_for_want_of_memory(error);
    for (int64_t n = 0; ok && stored && n < raster_size(raster); n++)
        raster->values[n] = stored[stride_index(strides, start, n)];
    free(stored);
    return ok;
}

// ---- Empty rows and columns ----
//
// A spreadsheet pads its data with empty cells, and pandas writes missing values as the same. The grid's size
// may tell which they are. If not, those amid the data are missing, and those round it are padding.

// In a single column, a missing value may be a line with nothing on it.
static int64_t empty_above(const Sheet *sheet, int64_t row) {
    const SheetRow *own = &sheet->rows[row];
    return own->empty_above + (sheet->width == 1 && row > sheet->body ? own->blank_above : 0);
}

static int64_t count_rows(const Sheet *sheet, bool with_border) {
    int64_t count = sheet_body_rows(sheet) + (with_border ? sheet->empty_below : 0);
    for (int64_t row = sheet->body + !with_border; row < sheet->row_count; row++)
        count += empty_above(sheet, row);
    return count;
}

// There is room for a row for each line.
static void restore_rows(Sheet *sheet, bool with_border) {
    const int64_t end = sheet->body + count_rows(sheet, with_border);
    const int64_t last_line = sheet->rows[sheet->row_count - 1].line;
    int64_t next = end;
    for (int64_t i = with_border ? sheet->empty_below : 0; i > 0; i--)
        sheet->rows[--next] = (SheetRow){.line = last_line + i};
    for (int64_t row = sheet->row_count - 1; row >= sheet->body; row--) {
        const SheetRow own = sheet->rows[row];
        const int64_t empty = with_border || row > sheet->body ? empty_above(sheet, row) : 0;
        sheet->rows[--next] = own;
        for (int64_t i = 1; i <= empty; i++)
            sheet->rows[--next] = (SheetRow){.line = own.line - i};
    }
    sheet->row_count = end;
}

static bool fail_for_border(const char *what, Error *error) {
    return fail(
        error, STATUS_RUN_FAILED,
        "%s empty, which may be padding or missing values; remove the empty cells, or write NaN in them",
        what);
}

bool sheet_restore_rows(Sheet *sheet, const Wanted *wanted, int64_t cells, Error *error) {
    if (sheet_body_rows(sheet) == cells)
        return true;
    const int64_t all = count_rows(sheet, true), amid = count_rows(sheet, false);
    if (wanted->expects_gaps && all > amid && all != cells && amid != cells)
        return fail_for_border("its first or last rows are", error);
    restore_rows(sheet, all == cells);
    return true;
}

static bool restore_columns(Sheet *sheet, const Wanted *wanted, int first, Error *error) {
    const int all = sheet_fewest_cells(sheet);
    if (all <= sheet->width || sheet->width - first == wanted->cells[0])
        return true;
    if (all - first != wanted->cells[0])
        return !wanted->expects_gaps || fail_for_border("its last column is", error);
    sheet->width = all;
    return true;
}

// ---- The whole ----

bool take_matrix(Sheet *sheet, const Wanted *wanted, Raster *raster, Error *error) {
    if (sheet_label_columns(sheet, sheet->body) == 1 && numbers_columns(sheet, sheet->body))
        sheet->header = sheet->body++;
    else if (has_coordinates(sheet, wanted))
        return take_with_coordinates(sheet, wanted, raster, error);
    const int first = sheet_label_columns(sheet, sheet->header);
    const bool is_column = sheet->width - first == 1 && wanted->rank <= 1;
    if ((!is_column && !restore_columns(sheet, wanted, first, error)) ||
        !sheet_restore_rows(sheet, wanted, wanted->cells[!is_column], error))
        return false;
    const int width = sheet->width - first;
    const bool is_line = (width == 1 || sheet_body_rows(sheet) == 1) && wanted->rank <= 1;
    raster->rank = is_line ? 1 : 2;
    raster->axes[0].count = is_line ? width * sheet_body_rows(sheet) : width;
    raster->axes[1].count = sheet_body_rows(sheet);
    return raster_allocate(raster, error) &&
           sheet_numbers(sheet, first, width, raster->values, raster, error);
}
