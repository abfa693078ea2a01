// A field or a table from a CSV file: which columns are which, and the points that its rows list.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/input/sheet.h"

// ---- A row for each point ----

enum { TIME = COURANT_MAX_AXES, VALUE, ROLES };

typedef struct Listing {
    const Sheet *sheet;
    int columns[ROLES];     // of the axes, the time and the value; -1 for one that it lacks
    double *numbers[ROLES]; // in those
    double time;            // of the frame that is wanted
    bool allows_gaps;
} Listing;

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool is_in_frame(const Listing *listing, int64_t row) {
    return !listing->numbers[TIME] || isnan(listing->time) || listing->numbers[TIME][row] == listing->time;
}

// The different numbers of one column, in order.
static bool list_distinct(const Listing *listing, int role, RasterAxis *axis, Error *error) {
    double *numbers = axis->coordinates = malloc((size_t)sheet_body_rows(listing->sheet) * sizeof *numbers);
    if (!numbers)
        return fail_for_want_of_memory(error);
    size_t count = 0;
    for (int64_t row = 0; row < sheet_body_rows(listing->sheet); row++)
        if (is_in_frame(listing, row))
            numbers[count++] = listing->numbers[role][row];
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    axis->count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || numbers[i] != numbers[i - 1])
            numbers[axis->count++] = numbers[i];
    return true;
}

static bool choose_time(Listing *listing, const Wanted *wanted, Error *error) {
    RasterAxis times = {.count = 1};
    int64_t frame = 0;
    listing->time = NAN;
    const bool ok = (!listing->numbers[TIME] || list_distinct(listing, TIME, &times, error)) &&
                    choose_frame(wanted, times.count, &frame, error);
    listing->time = ok && times.coordinates ? times.coordinates[frame] : NAN;
    free(times.coordinates);
    return ok;
}

static int64_t index_of(const Listing *listing, const Raster *raster, int64_t row) {
    int64_t index = 0;
    for (int axis = raster->rank - 1; axis >= 0; axis--) {
        const RasterAxis *own = &raster->axes[axis];
        const double *found = bsearch(&listing->numbers[axis][row], own->coordinates, (size_t)own->count,
                                      sizeof(double), compare_numbers);
        index = index * own->count + (found - own->coordinates);
    }
    return index;
}

// No value that was read is infinite, so that marks a point which no row has given yet.
static bool place_rows(const Listing *listing, Raster *raster, Error *error) {
    const Sheet *sheet = listing->sheet;
    for (int64_t n = 0; n < raster_size(raster); n++)
        raster->values[n] = INFINITY;
    for (int64_t row = 0; row < sheet_body_rows(sheet); row++) {
        if (!is_in_frame(listing, row))
            continue;
        double *place = &raster->values[index_of(listing, raster, row)];
        const double value = listing->numbers[VALUE][row];
        if (!isinf(*place) && *place != value && !(isnan(*place) && isnan(value)))
            return fail(error, STATUS_RUN_FAILED,
                        "row %" PRId64 " repeats the point of an earlier row, with another value%s",
                        sheet->rows[sheet->body + row].line,
                        listing->allows_gaps ? "" : "; for a jump, set the two rows a little apart");
        *place = value;
    }
    return true;
}

static void note_absent_points(Raster *raster) {
    for (int64_t n = 0; n < raster_size(raster); n++) {
        if (!isinf(raster->values[n]))
            continue;
        raster->values[n] = NAN;
        if (!*raster->first_gap)
            raster_note_gap(raster, "no row gives the point (%s)", raster_point(raster, n).text);
    }
}

static double *column_of_numbers(const Sheet *sheet, int column, Raster *gaps, Error *error) {
    double *numbers = calloc((size_t)sheet_body_rows(sheet), sizeof *numbers);
    if (numbers ? sheet_numbers(sheet, column, 1, numbers, gaps, error) : fail_for_want_of_memory(error))
        return numbers;
    free(numbers);
    return NULL;
}

static bool take_columns(Listing *listing, Raster *raster, Error *error) {
    for (int role = 0; role < VALUE; role++) {
        if (listing->columns[role] < 0)
            continue;
        listing->numbers[role] = column_of_numbers(listing->sheet, listing->columns[role], NULL, error);
        if (!listing->numbers[role])
            return false;
    }
    listing->numbers[VALUE] = column_of_numbers(listing->sheet, listing->columns[VALUE],
                                                listing->allows_gaps ? raster : NULL, error);
    return listing->numbers[VALUE] != NULL;
}

static bool fill_lattice(Listing *listing, const Wanted *wanted, Raster *raster, Error *error) {
    enum { MOST_POINTS_FOR_ROW = 16 };
    if (!take_columns(listing, raster, error) || !choose_time(listing, wanted, error))
        return false;
    double points = 1;
    for (int axis = 0; axis < raster->rank; axis++) {
        if (!list_distinct(listing, axis, &raster->axes[axis], error))
            return false;
        points *= (double)raster->axes[axis].count;
    }
    if (points > MOST_POINTS_FOR_ROW * (double)sheet_body_rows(listing->sheet))
        return fail(error, STATUS_RUN_FAILED, "its points are scattered, and do not make a grid");
    if (!raster_allocate(raster, error) || !place_rows(listing, raster, error))
        return false;
    note_absent_points(raster);
    return true;
}

static bool take_listing(Listing *listing, const Wanted *wanted, Raster *raster, Error *error) {
    const bool ok = fill_lattice(listing, wanted, raster, error);
    for (int role = 0; role < ROLES; role++)
        free(listing->numbers[role]);
    return ok;
}

// ---- Which columns are which ----

static bool find_named(const Sheet *sheet, const char *name, int *column, Error *error) {
    char reason[300];
    *column = sheet_column(sheet, name);
    for (int other = *column + 1; *column >= 0 && other < sheet->width; other++)
        if (strcmp(sheet_cell(sheet, sheet->header, other), sheet_cell(sheet, sheet->header, *column)) == 0)
            return fail(error, STATUS_RUN_FAILED, "row %" PRId64 " calls two columns '%.200s'",
                        sheet->rows[sheet->header].line, name);
    snprintf(reason, sizeof reason, "it has no column '%.200s'", name);
    return *column >= 0 || sheet_fail_for_column(sheet, reason, error);
}

static bool holds_labels(const Sheet *sheet, int column) {
    for (int64_t row = sheet->body; row < sheet->row_count; row++)
        if (cell_kind(sheet_cell(sheet, row, column)) == CELL_NUMBER)
            return false;
    return true;
}

// The only one that holds neither coordinates nor labels. For a grid's shape, any will do.
static bool find_value(const Listing *listing, const Wanted *wanted, int *found, Error *error) {
    const Sheet *sheet = listing->sheet;
    if (wanted->name)
        return find_named(sheet, wanted->name, found, error);
    int count = 0;
    for (int column = sheet_label_columns(sheet, sheet->header); column < sheet->width; column++) {
        bool is_taken = holds_labels(sheet, column);
        for (int role = 0; role < VALUE; role++)
            is_taken |= listing->columns[role] == column;
        *found = is_taken ? *found : column;
        count += !is_taken;
    }
    return count == 1 || (count > 1 && wanted->rank == 0) ||
           sheet_fail_for_column(sheet,
                                 count ? "it has several columns of values, so name one after the file"
                                       : "it has no column of values",
                                 error);
}

// A depth or a height is as likely to be the value, so only z stands for the third axis.
int axis_of_heading(const char *heading, const Wanted *wanted) {
    size_t length = strcspn(heading, "([");
    while (length > 0 && heading[length - 1] == ' ')
        length--;
    for (int axis = 0; axis < wanted->rank; axis++)
        if (strlen(wanted->axis_names[axis]) == length &&
            strncmp(wanted->axis_names[axis], heading, length) == 0)
            return axis;
    const int direction = direction_of_name(heading, length), named = axis_with_direction(wanted, direction);
    if (direction == 2 && length > 1)
        return -1;
    return named >= 0 ? named : direction;
}

static int column_of_axis(const Sheet *sheet, const Wanted *wanted, int axis) {
    static const char *const usual_names[COURANT_MAX_AXES] = {"x", "y", "z"};
    int column = sheet_column(sheet, wanted->rank ? wanted->axis_names[axis] : usual_names[axis]);
    for (int other = 0; column < 0 && sheet->header >= 0 && other < sheet->width; other++)
        column = axis_of_heading(sheet_cell(sheet, sheet->header, other), wanted) == axis ? other : -1;
    return wanted->name && column == sheet_column(sheet, wanted->name) ? -1 : column;
}

// Gives how many of the first axes have a column. A column T is more likely a temperature than the time.
static int find_axes(Listing *listing, const Wanted *wanted) {
    const Sheet *sheet = listing->sheet;
    const int most =
        wanted->rank ? wanted->rank : sheet->width - sheet_label_columns(sheet, sheet->header) - 1;
    int count = 0;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const bool is_wanted = count == axis && axis < most;
        listing->columns[axis] = is_wanted ? column_of_axis(sheet, wanted, axis) : -1;
        count += listing->columns[axis] >= 0;
    }
    const int time = count ? sheet_column(sheet, "t") : -1;
    listing->columns[TIME] = time >= 0 && *sheet_cell(sheet, sheet->header, time) == 't' ? time : -1;
    return count;
}

// No matrix of values has first columns that list each point of a lattice once, whatever they are called.
static bool take_unnamed_listing(const Sheet *sheet, const Wanted *wanted, Raster *raster) {
    const int first = sheet_label_columns(sheet, sheet->header);
    const int rank = sheet->width - first - 1;
    if (rank < 2 || rank > COURANT_MAX_AXES || (wanted->rank && wanted->rank != rank))
        return false;
    Listing listing = {.sheet = sheet,
                       .columns = {first, first + 1, rank > 2 ? first + 2 : -1, -1, sheet->width - 1},
                       .allows_gaps = true};
    raster->rank = rank;
    bool is_lattice =
        take_listing(&listing, wanted, raster, &(Error){0}) && raster_size(raster) == sheet_body_rows(sheet);
    for (int axis = 0; axis < rank; axis++)
        is_lattice &= raster->axes[axis].count > 1;
    if (!is_lattice)
        raster_free(raster);
    return is_lattice;
}

// The first of two columns holds coordinates, unless they look like two fields or a narrow matrix.
static bool is_profile(const Sheet *sheet, const Wanted *wanted, int first) {
    const char *heading = sheet->header < 0 ? "" : sheet_cell(sheet, sheet->header, first);
    if (sheet->width - first != 2 || sheet_body_rows(sheet) < 2 || wanted->rank > 1)
        return false;
    if (wanted->name)
        return direction_of_name(heading, strcspn(heading, " ([")) >= 0 &&
               sheet_column(sheet, wanted->name) != first;
    return wanted->rank == 1 || cell_kind(heading) == CELL_TEXT;
}

// Along one axis, a column by itself is spread evenly.
static bool take_field(Sheet *sheet, const Wanted *wanted, Raster *raster, Error *error) {
    Listing listing = {.sheet = sheet, .columns[VALUE] = -1, .allows_gaps = true};
    raster->rank = find_axes(&listing, wanted);
    const int first = sheet_label_columns(sheet, sheet->header);
    if (raster->rank == 0 && is_profile(sheet, wanted, first)) {
        listing.columns[0] = first;
        raster->rank = 1;
    }
    if (raster->rank > 0 && raster->rank >= wanted->rank)
        return find_value(&listing, wanted, &listing.columns[VALUE], error) &&
               take_listing(&listing, wanted, raster, error);
    if (!choose_frame(wanted, 1, &(int64_t){0}, error))
        return false;
    if (!wanted->name && raster->rank == 0)
        return take_unnamed_listing(sheet, wanted, raster) || take_matrix(sheet, wanted, raster, error);
    if (wanted->rank > 1)
        return sheet_fail_for_column(sheet, "it needs a column for each of the grid's axes", error);
    if (!sheet_restore_rows(sheet, wanted, wanted->cells[0], error))
        return false;
    *raster = (Raster){.rank = 1, .axes = {{.count = sheet_body_rows(sheet)}}};
    return find_value(&listing, wanted, &listing.columns[VALUE], error) && raster_allocate(raster, error) &&
           sheet_numbers(sheet, listing.columns[VALUE], 1, raster->values, raster, error);
}

bool read_csv_field(const Wanted *wanted, Content content, Raster *raster, Error *error) {
    Sheet sheet;
    const bool ok =
        sheet_read(&sheet, content, wanted->name, error) && take_field(&sheet, wanted, raster, error);
    sheet_free(&sheet);
    return ok;
}

// R calls its row numbers X when it reads them back, and so may anyone call true keys.
static bool find_keys(const Sheet *sheet, const Wanted *wanted, int *column, Error *error) {
    if (wanted->key)
        return find_named(sheet, wanted->key, column, error);
    *column = sheet_label_columns(sheet, sheet->header);
    return sheet->header < 0 || *column + 2 >= sheet->width ||
           strcmp(sheet_cell(sheet, sheet->header, *column), "X") != 0 ||
           !sheet_counts_rows(sheet, sheet->header, *column) ||
           sheet_fail_for_column(
               sheet, "its column 'X' may only count the rows, so choose the keys with 'against'", error);
}

bool read_csv_table(const Wanted *wanted, Content content, Raster *raster, Error *error) {
    Sheet sheet;
    Listing listing = {.sheet = &sheet, .columns = {-1, -1, -1, -1, -1}};
    raster->rank = 1;
    const bool ok =
        sheet_read(&sheet, content, wanted->name, error) &&
        find_keys(&sheet, wanted, &listing.columns[0], error) &&
        find_value(&listing, wanted, &listing.columns[VALUE], error) &&
        (listing.columns[VALUE] != listing.columns[0] ||
         sheet_fail_for_column(
             &sheet, "that column holds the keys; name another, or choose others with 'against'", error)) &&
        take_listing(&listing, wanted, raster, error);
    sheet_free(&sheet);
    return ok;
}
