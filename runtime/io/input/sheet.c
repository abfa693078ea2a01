// Which rows of a CSV file are its title, its header and its data; and the numbers in those.
#include "runtime/io/input/sheet.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400 };

static const char digits[] = "0123456789";

// ---- Cells ----

// Fortran writes the exponent of a double with a D.
static bool is_number(const char *cell) {
    const char *next = cell + (*cell == '-' || *cell == '+');
    const size_t whole = strspn(next, digits);
    next += whole;
    const size_t fraction = *next == '.' || *next == ',' ? strspn(next + 1, digits) : 0;
    next += fraction + (*next == '.' || fraction > 0);
    if (*next && strchr("eEdD", *next)) {
        const char *exponent = next + 1 + (next[1] == '-' || next[1] == '+');
        next = isdigit((unsigned char)*exponent) ? exponent + strspn(exponent, digits) : next;
    }
    return whole + fraction > 0 && !*next && next - cell < LONGEST_NUMBER;
}

CellKind cell_kind(const char *cell) {
    static const char *const gaps[] = {"",     "nan",  "-nan", "na", "n/a", "#n/a",
                                       "null", "none", "-",    "--", "inf", "-inf"};
    if (is_number(cell))
        return CELL_NUMBER;
    for (size_t i = 0; i < sizeof gaps / sizeof *gaps; i++)
        if (strcasecmp(cell, gaps[i]) == 0)
            return CELL_EMPTY;
    return CELL_TEXT;
}

double cell_number(const char *cell) {
    if (!is_number(cell))
        return NAN;
    char plain[LONGEST_NUMBER + 1] = "";
    for (size_t i = 0; cell[i] && i < LONGEST_NUMBER; i++) {
        plain[i] = cell[i];
        if (cell[i] == ',')
            plain[i] = '.';
        if (cell[i] == 'd' || cell[i] == 'D')
            plain[i] = 'e';
    }
    return strtod(plain, NULL);
}

const char *sheet_cell(const Sheet *sheet, int64_t row, int column) {
    return column < sheet->rows[row].count ? sheet->cells[sheet->rows[row].first + column] : "";
}

int64_t sheet_body_rows(const Sheet *sheet) {
    return sheet->row_count - sheet->body;
}

int sheet_fewest_cells(const Sheet *sheet) {
    int fewest = INT_MAX;
    for (int64_t row = sheet->body; row < sheet->row_count; row++)
        fewest = sheet->rows[row].cells < fewest ? sheet->rows[row].cells : fewest;
    return fewest;
}

bool sheet_counts_rows(const Sheet *sheet, int64_t header, int column) {
    const bool is_from_one = strcmp(sheet_cell(sheet, header + 1, column), "1") == 0;
    for (int64_t row = header + 1; row < sheet->row_count; row++) {
        char label[32];
        snprintf(label, sizeof label, "%" PRId64, is_from_one + row - header - 1);
        if (strcmp(label, sheet_cell(sheet, row, column)) != 0)
            return false;
    }
    return true;
}

// pandas and R number the rows under an empty name, and give that column a name of their own on reading it
// back.
int sheet_label_columns(const Sheet *sheet, int64_t header) {
    int count = 0;
    for (; header >= 0 && header + 1 < sheet->row_count && count + 1 < sheet->width; count++) {
        const char *name = sheet_cell(sheet, header, count);
        const bool is_leftover = strstr(name, "Unnamed: ") == name || strcmp(name, "...1") == 0;
        const bool may_be_label = !*name || (strcmp(name, "index") == 0 && count + 2 < sheet->width);
        if (!is_leftover && !(may_be_label && sheet_counts_rows(sheet, header, count)))
            break;
    }
    return count;
}

static int count_kind(const Sheet *sheet, int64_t row, CellKind kind) {
    int count = 0;
    for (int column = 0; column < sheet->rows[row].count; column++)
        count += cell_kind(sheet_cell(sheet, row, column)) == kind;
    return count;
}

// ---- The header ----

// Boyer and Moore's vote finds the width that more than half of the rows have, if any does.
static int usual_width(const Sheet *sheet, int64_t first) {
    int width = 0;
    int64_t lead = 0;
    for (int64_t row = sheet->row_count - 1; row >= first; row--) {
        if (sheet->rows[row].is_comment)
            continue;
        width = lead == 0 && count_kind(sheet, row, CELL_NUMBER) > 0 ? sheet->rows[row].count : width;
        lead += sheet->rows[row].count == width ? 1 : -(lead > 0);
    }
    return width;
}

// A row of data with a slip in it must not pass for a title, and so be dropped without a word.
static bool is_above_data(const Sheet *sheet, int64_t row) {
    const int numbers = count_kind(sheet, row, CELL_NUMBER), texts = count_kind(sheet, row, CELL_TEXT);
    if (sheet->rows[row].is_comment || (texts > 0 && numbers == 0))
        return true;
    const bool starts_with_text = cell_kind(sheet_cell(sheet, row, 0)) == CELL_TEXT;
    const bool has_labels = cell_kind(sheet_cell(sheet, sheet->row_count - 1, 0)) == CELL_TEXT;
    return starts_with_text && (sheet->rows[row].count != sheet->width || (!has_labels && texts > numbers));
}

// Case counts only if the row has the name in its very spelling too.
static int column_in(const Sheet *sheet, int64_t row, const char *name) {
    int found = -1;
    for (int column = sheet->rows[row].count - 1; column >= 0; column--) {
        const char *cell = sheet_cell(sheet, row, column);
        if (strcmp(cell, name) == 0 ||
            (strcasecmp(cell, name) == 0 && (found < 0 || strcmp(sheet_cell(sheet, row, found), name) != 0)))
            found = column;
    }
    return found;
}

int sheet_column(const Sheet *sheet, const char *name) {
    return sheet->header < 0 ? -1 : column_in(sheet, sheet->header, name);
}

// Too few names, or words that spaces have parted, would not stand over their own columns.
static bool may_be_header(const Sheet *sheet, int64_t row) {
    const SheetRow *own = &sheet->rows[row];
    return own->count == sheet->width ||
           (own->count > sheet->width && !own->is_comment && sheet->delimiter != ' ');
}

// Without a name to go by it is the row above the data, or above a row of units. A name that is a number,
// such as a year, makes its row look like data.
static void find_header(Sheet *sheet, const char *name) {
    sheet->header = -1;
    while (sheet->body < sheet->row_count && is_above_data(sheet, sheet->body))
        sheet->body++;
    for (int64_t row = sheet->body - 1; row >= 0 && row + 2 >= sheet->body; row--)
        sheet->header = may_be_header(sheet, row) ? row : sheet->header;
    for (int64_t row = 0; name && row <= sheet->body && row < sheet->row_count; row++)
        if (column_in(sheet, row, name) >= 0 && may_be_header(sheet, row) &&
            (row < sheet->body || cell_kind(sheet_cell(sheet, row, 0)) != CELL_NUMBER))
            sheet->header = row;
    sheet->body += sheet->header == sheet->body;
}

static void drop_comments(Sheet *sheet) {
    int64_t kept = sheet->body;
    for (int64_t row = sheet->body; row < sheet->row_count; row++)
        if (!sheet->rows[row].is_comment)
            sheet->rows[kept++] = sheet->rows[row];
    sheet->row_count = kept;
}

// An empty last cell is a missing value if the header names it, or if the row has delimiters up to it.
static bool check_widths(Sheet *sheet, Error *error) {
    const int most = sheet->header >= 0 ? sheet->rows[sheet->header].count : sheet_fewest_cells(sheet);
    for (int64_t row = sheet->body; row < sheet->row_count; row++) {
        const int count = sheet->rows[row].count;
        if (count > sheet->width && count <= most)
            sheet->width = count;
        if (count > sheet->width || sheet->rows[row].cells < sheet->width)
            return fail(error, STATUS_RUN_FAILED, "row %" PRId64 " has %d value%s, where most rows have %d%s",
                        sheet->rows[row].line, count, count == 1 ? "" : "s", sheet->width,
                        sheet->delimiter == ',' && count > sheet->width
                            ? "; with decimal commas, part the values by semicolons"
                            : "");
    }
    return true;
}

// Under a header that names too few columns, whole numbers may be the halves of numbers with decimal commas.
static bool may_be_halves(const Sheet *sheet) {
    if (sheet->delimiter != ',' || sheet->header >= 0 || sheet->body == 0 ||
        sheet->rows[sheet->body - 1].is_comment || 2 * sheet->rows[sheet->body - 1].count < sheet->width)
        return false;
    for (int64_t row = sheet->body; row < sheet->row_count; row++)
        for (int column = 0; column < sheet->rows[row].count; column++) {
            const char *cell = sheet_cell(sheet, row, column);
            if (cell[strspn(cell, "-0123456789")])
                return false;
        }
    return true;
}

static bool parse(Sheet *sheet, Content content, const char *name, Error *error) {
    sheet->text = sheet_decode(content, error);
    if (!sheet->text || !sheet_split(sheet, error))
        return false;
    sheet->width = usual_width(sheet, 0);
    find_header(sheet, name);
    drop_comments(sheet);
    if (sheet->body == sheet->row_count || sheet->width == 0)
        return fail(error, STATUS_RUN_FAILED, "it has no rows of numbers");
    sheet->width = usual_width(sheet, sheet->body);
    return true;
}

bool sheet_read(Sheet *sheet, Content content, const char *name, Error *error) {
    *sheet = (Sheet){0};
    if (!parse(sheet, content, name, error))
        return false;
    if (!may_be_halves(sheet))
        return check_widths(sheet, error);
    const SheetRow above = sheet->rows[sheet->body - 1];
    if (!name || above.count > 1 || column_in(sheet, sheet->body - 1, name) < 0)
        return fail(error, STATUS_RUN_FAILED,
                    "row %" PRId64 " has %d name%s, and row %" PRId64
                    " has %d values, so its commas may be decimal "
                    "marks; give each column a name, or write decimal points",
                    above.line, above.count, above.count == 1 ? "" : "s", sheet->rows[sheet->body].line,
                    sheet->width);
    sheet_free(sheet);
    sheet->delimiter = ';';
    return parse(sheet, content, name, error) && check_widths(sheet, error);
}

void sheet_free(Sheet *sheet) {
    free(sheet->text);
    free((void *)sheet->cells);
    free(sheet->rows);
    *sheet = (Sheet){0};
}

bool sheet_fail_for_column(const Sheet *sheet, const char *reason, Error *error) {
    if (sheet->header < 0)
        return fail(error, STATUS_RUN_FAILED, "%s; no row above row %" PRId64 " names each of its columns",
                    reason, sheet->rows[sheet->body].line);
    char names[400] = "";
    for (int column = 0; column < sheet->rows[sheet->header].count; column++) {
        const size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s'%.60s'", column ? ", " : "",
                 sheet_cell(sheet, sheet->header, column));
    }
    return fail(error, STATUS_RUN_FAILED, "%s; row %" PRId64 " names %s", reason,
                sheet->rows[sheet->header].line, names);
}

// ---- Numbers ----

// As "1,234" may, but neither "0,234" nor "1,23".
static bool may_part_thousands(const char *number) {
    number += *number == '-' || *number == '+';
    const size_t whole = strspn(number, digits);
    return whole >= 1 && whole <= 3 && *number != '0' && strlen(number) == whole + 4 &&
           strspn(number + whole + 1, digits) == 3;
}

typedef struct Marks {
    const char *doubtful[2], *sure[2]; // a number with a point, and one with a comma
    int64_t lines[2];                  // of the doubtful ones
} Marks;

static Marks find_marks(const Sheet *sheet) {
    Marks marks = {0};
    for (int64_t row = sheet->row_count - 1; row >= sheet->body; row--)
        for (int column = 0; column < sheet->rows[row].count; column++) {
            const char *cell = sheet_cell(sheet, row, column), *mark = strpbrk(cell, ".,");
            if (!mark || !is_number(cell))
                continue;
            const bool is_doubtful = may_part_thousands(cell);
            (is_doubtful ? marks.doubtful : marks.sure)[*mark == ','] = cell;
            marks.lines[*mark == ','] = is_doubtful ? sheet->rows[row].line : marks.lines[*mark == ','];
        }
    return marks;
}

// Semicolons mostly part the values where the comma is the decimal mark.
static bool check_marks(const Sheet *sheet, Error *error) {
    const Marks marks = find_marks(sheet);
    for (int mark = 1; mark >= 0; mark--) {
        const bool has_other = marks.sure[!mark] || marks.doubtful[!mark];
        const bool is_unusual = mark != (sheet->delimiter == ';');
        if (marks.doubtful[mark] && (has_other || (is_unusual && !marks.sure[mark])) &&
            (!marks.sure[mark] || marks.sure[!mark]))
            return fail(error, STATUS_RUN_FAILED,
                        "in row %" PRId64
                        ", the %s in '%s' may be a decimal mark or may part thousands; save it with "
                        "commas between the values, decimal points and no other mark",
                        marks.lines[mark], mark ? "comma" : "point", marks.doubtful[mark]);
    }
    return true;
}

static bool take_number(const Sheet *sheet, int64_t row, int column, double *number, Raster *gaps,
                        Error *error) {
    const char *cell = sheet_cell(sheet, row, column);
    const CellKind kind = cell_kind(cell);
    *number = cell_number(cell);
    if (isfinite(*number))
        return true;
    char place[120];
    const char *name = sheet->header < 0 ? "" : sheet_cell(sheet, sheet->header, column);
    if (*name)
        snprintf(place, sizeof place, "row %" PRId64 ", column '%.60s'", sheet->rows[row].line, name);
    else
        snprintf(place, sizeof place, "row %" PRId64 ", column %d", sheet->rows[row].line, column + 1);
    if (kind != CELL_EMPTY)
        return fail(error, STATUS_RUN_FAILED, "%s holds '%.60s', which is %s", place, cell,
                    kind == CELL_TEXT ? "not a number" : "too large");
    if (gaps)
        raster_note_gap(gaps, "the value in %s is missing", place);
    return gaps || fail(error, STATUS_RUN_FAILED, "the value in %s is missing", place);
}

bool sheet_numbers(const Sheet *sheet, int first, int count, double *numbers, Raster *gaps, Error *error) {
    for (int64_t row = sheet->body; row < sheet->row_count; row++)
        for (int column = first; column < first + count; column++)
            if (!take_number(sheet, row, column, numbers++, gaps, error))
                return false;
    return check_marks(sheet, error);
}
