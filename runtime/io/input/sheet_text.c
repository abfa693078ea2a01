// From a CSV file's bytes to its cells: the encoding, the delimiter and the quotes.
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/input/sheet.h"

// ---- Encodings ----

enum { MOST_GROWTH = 3 }; // of a byte, in UTF-8

// Gives the end of the text; or null if the bytes are not in that encoding, or with a `failure`.
static char *convert(Content content, const char *encoding, char *text, Error *failure) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        fail(failure, STATUS_RUN_FAILED, "the system has no converter from %s, or no memory for it",
             encoding);
        return NULL;
    }
    char *bytes = (char *)content.bytes;
    size_t room = MOST_GROWTH * content.size;
    const size_t status = iconv(converter, &bytes, &content.size, &text, &room);
    iconv_close(converter);
    return status == (size_t)-1 ? NULL : text;
}

// Spreadsheets on Windows save as UTF-16 with a mark, as UTF-8, or in the system's code page.
static char *transcode(Content content, char *text, Error *failure) {
    const bool is_wide = content.size >= 2 && content.bytes[0] + content.bytes[1] == 0xff + 0xfe;
    char *end = convert(content, is_wide ? "UTF-16" : "UTF-8", text, failure);
    return end || is_wide || failure->status ? end : convert(content, "WINDOWS-1252", text, failure);
}

// Leaves one kind of line end, of space and of minus sign.
static void simplify(char *text) {
    static const char *const spellings[][2] = {{"\r\r\n", "\n"}, {"\u202f", " "}, {"\r\n", "\n"},
                                               {"\r", "\n"},     {"\u00a0", " "}, {"\u2212", "-"},
                                               {"\ufeff", ""},   {"\x1a", ""},    {"", NULL}};
    const char *next = text;
    while (*next) {
        size_t i = 0;
        while (strncmp(next, spellings[i][0], strlen(spellings[i][0])) != 0)
            i++;
        if (!spellings[i][1])
            *text++ = *next++;
        else if (*spellings[i][1])
            *text++ = *spellings[i][1];
        next += strlen(spellings[i][0]);
    }
    *text = '\0';
}

char *sheet_decode(Content content, Error *error) {
    char *text = calloc(MOST_GROWTH * content.size + 1, 1);
    if (!text) {
        fail_for_want_of_memory(error);
        return NULL;
    }
    Error failure = {0};
    char *end = transcode(content, text, &failure);
    if (!end || memchr(text, '\0', (size_t)(end - text))) {
        free(text);
        fail(error, STATUS_RUN_FAILED, "%s",
             failure.status ? failure.message : "it is not text, nor PNG, JPEG, NetCDF or .npy");
        return NULL;
    }
    *end = '\0';
    simplify(text);
    return text;
}

// ---- Cells ----

// A space as the delimiter stands for any run of blanks.
typedef struct Scanner {
    char *next;
    char delimiter;
    int64_t line;
    bool has_ended_row, is_in_quotes;
} Scanner;

static bool is_blank(const Scanner *scanner, char letter) {
    return letter == ' ' || (letter == '\t' && scanner->delimiter != '\t');
}

static void skip_blanks(Scanner *scanner) {
    while (is_blank(scanner, *scanner->next))
        scanner->next++;
}

static char *unquote(Scanner *scanner, char *end) {
    for (scanner->next++; *scanner->next && (*scanner->next != '"' || scanner->next[1] == '"');) {
        scanner->next += *scanner->next == '"';
        scanner->line += *scanner->next == '\n';
        *end++ = *scanner->next++;
    }
    scanner->is_in_quotes = !*scanner->next;
    scanner->next += !scanner->is_in_quotes;
    return end;
}

static bool ends_cell(const Scanner *scanner) {
    const char letter = *scanner->next;
    return !letter || letter == '\n' ||
           (scanner->delimiter == ' ' ? is_blank(scanner, letter) : letter == scanner->delimiter);
}

// Takes the marks between thousands out of a number in which they can be nothing else, such as 1.410,89 or
// 1 000. One such as 1.234.567 gains a decimal comma, which casts doubt on a 1.234 elsewhere.
static char *ungroup(char *cell) {
    static const char digits[] = "0123456789";
    char *first = cell + (*cell == '-' || *cell == '+');
    const size_t lead = strspn(first, digits);
    const char mark = first[lead], *rest = first + lead;
    if (lead < 1 || lead > 3 || *first == '0' || !mark || !strchr(".,' ", mark))
        return cell;
    int groups = 0;
    for (; *rest == mark && strspn(rest + 1, digits) == 3; rest += 4)
        groups++;
    const bool has_fraction =
        *rest != mark && (*rest == '.' || *rest == ',') && !rest[1 + strspn(rest + 1, digits)];
    const bool may_be_decimal = mark == '.' || mark == ',';
    if (groups == 0 || (*rest && !has_fraction) || (may_be_decimal && groups == 1 && !has_fraction))
        return cell;
    char *end = first;
    for (const char *next = first; *next; next++)
        if (*next != mark)
            *end++ = *next;
    *end = '\0';
    if (may_be_decimal && !has_fraction)
        memcpy(end, mark == '.' ? ",0" : ".0", sizeof ",0");
    return cell;
}

// Makes the next cell a string, in place.
static const char *scan_cell(Scanner *scanner) {
    skip_blanks(scanner);
    char *cell = scanner->next;
    char *end = *cell == '"' ? unquote(scanner, cell) : cell;
    while (!ends_cell(scanner))
        *end++ = *scanner->next++;
    if (scanner->delimiter == ' ')
        skip_blanks(scanner);
    scanner->has_ended_row = !*scanner->next || *scanner->next == '\n';
    scanner->line += *scanner->next == '\n';
    scanner->next += *scanner->next == '\n' || *scanner->next == scanner->delimiter;
    while (end > cell && is_blank(scanner, end[-1]))
        end--;
    *end = '\0';
    return ungroup(cell + strspn(cell, " "));
}

// ---- The delimiter ----

enum { SAMPLED_LINES = 32 };

// How many cells of a line would be text if it were cut at the delimiter, or -1 if it would not be cut.
static int64_t count_texts(const char *line, char delimiter) {
    char *copy = strndup(line, strcspn(line, "\n"));
    Scanner scanner = {.next = copy, .delimiter = delimiter};
    int64_t cells = 0, texts = 0;
    for (; copy && !scanner.has_ended_row; cells++)
        texts += cell_kind(scan_cell(&scanner)) == CELL_TEXT;
    free(copy);
    return cells > 1 ? texts : -1;
}

static const char *line_before(const char *text, const char *line) {
    const char *end = line - 1 > text ? memrchr(text, '\n', (size_t)(line - 1 - text)) : NULL;
    return end ? end + 1 : text;
}

// The last lines are data, and each votes for the delimiter that leaves it the fewest cells of text. So a
// comma loses to a semicolon or a tab beside it, and is then a decimal mark. A line of only text, as above
// them, has no vote.
static char find_delimiter(const char *text) {
    static const char delimiters[] = "\t;, ";
    int votes[sizeof delimiters] = {0}, voters = 0, winner = 0;
    for (const char *line = text + strlen(text); line > text && voters < SAMPLED_LINES;) {
        line = line_before(text, line);
        const bool has_digit = strcspn(line, "0123456789\n") < strcspn(line, "\n");
        if (line[strspn(line, " \t")] == '#' || !has_digit)
            continue;
        int best = 0;
        int64_t fewest = INT64_MAX;
        for (int i = 0; delimiters[i]; i++) {
            const int64_t texts = count_texts(line, delimiters[i]);
            best = texts >= 0 && texts < fewest ? i : best;
            fewest = texts >= 0 && texts < fewest ? texts : fewest;
        }
        const int weight = fewest == 0 ? 2 : 1;
        votes[best] += fewest == INT64_MAX ? 0 : weight;
        winner = votes[best] > votes[winner] ? best : winner;
        voters++;
    }
    return (char)(2 * votes[winner] > voters ? delimiters[winner] : '\t');
}

// ---- Rows ----

// A quote in a comment becomes a space, and so may part two cells.
static bool make_room(Sheet *sheet, Error *error) {
    size_t lines = 1, breaks = 0;
    for (const char *letter = sheet->text; *letter; letter++) {
        lines += *letter == '\n';
        breaks += *letter == sheet->delimiter || *letter == '\t' || *letter == '"';
    }
    sheet->rows = calloc(lines, sizeof *sheet->rows);
    sheet->cells = (const char **)calloc(lines + breaks, sizeof *sheet->cells);
    return (sheet->rows && sheet->cells) || fail_for_want_of_memory(error);
}

// Such as #N/A and #DIV/0!, which must not make a row of data vanish as a comment.
static bool is_spreadsheet_error(const char *text) {
    const size_t length = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return strncmp(text, "#N/A", strlen("#N/A")) == 0 ||
           (length > 0 && (text[1 + length] == '!' || text[1 + length] == '?'));
}

// NumPy writes its header as a comment, so one is cut into cells too; but a quote in it ends with its line.
static SheetRow scan_row(Sheet *sheet, Scanner *scanner) {
    SheetRow row = {.line = scanner->line, .first = sheet->cell_count};
    const char *start = scanner->next + strspn(scanner->next, " ");
    row.is_comment = *start == '#' && !is_spreadsheet_error(start);
    if (row.is_comment) {
        scanner->next += strspn(scanner->next, " #");
        for (char *letter = scanner->next; *letter && *letter != '\n'; letter++)
            if (*letter == '"')
                *letter = ' ';
    }
    for (scanner->has_ended_row = false; !scanner->has_ended_row;) {
        const char *cell = sheet->cells[sheet->cell_count++] = scan_cell(scanner);
        row.count = *cell ? (int)(sheet->cell_count - row.first) : row.count;
    }
    row.cells = (int)(sheet->cell_count - row.first);
    return row;
}

bool sheet_split(Sheet *sheet, Error *error) {
    if (!sheet->delimiter)
        sheet->delimiter = find_delimiter(sheet->text);
    if (!make_room(sheet, error))
        return false;
    Scanner scanner = {.next = sheet->text, .delimiter = sheet->delimiter, .line = 1};
    int64_t blank_lines = 0;
    while (*scanner.next) {
        const bool is_blank_line = strspn(scanner.next, " ") == strcspn(scanner.next, "\n");
        SheetRow row = scan_row(sheet, &scanner);
        if (scanner.is_in_quotes)
            return fail(error, STATUS_RUN_FAILED, "row %lld opens a quote that is never closed",
                        (long long)row.line);
        if (row.count == 0) {
            blank_lines += is_blank_line;
            sheet->empty_below += !is_blank_line && !row.is_comment;
            sheet->cell_count = row.first;
            continue;
        }
        row.blank_above = blank_lines;
        row.empty_above = sheet->empty_below;
        blank_lines = sheet->empty_below = 0;
        sheet->rows[sheet->row_count++] = row;
    }
    return true;
}
