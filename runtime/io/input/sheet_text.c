// From a CSV file's bytes to its cells: the encoding, the delimiter and the quotes.
#include <stdlib.h>
#include <string.h>

#include "runtime/io/input/sheet.h"

// ---- Encodings ----

static char *put_utf8(char *text, uint32_t code) {
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *text++ = (char)(leads[following] | code >> 6 * following);
    while (following-- > 0)
        *text++ = (char)(0x80U | (code >> 6 * following & 0x3fU));
    return text;
}

static char *from_utf16(Content content, char *text) {
    const size_t high = content.bytes[0] == 0xff;
    uint32_t lead = 0;
    for (size_t i = 2; i + 1 < content.size; i += 2) {
        const uint32_t unit = 256U * content.bytes[i + high] + content.bytes[i + 1 - high];
        if ((unit & 0xfc00U) == 0xd800)
            lead = unit & 0x3ffU;
        else
            text =
                put_utf8(text, (unit & 0xfc00U) == 0xdc00 ? 0x10000 + (lead << 10U | (unit & 0x3ffU)) : unit);
    }
    return text;
}

static bool is_utf8(Content content) {
    int following = 0;
    for (size_t i = 0; i < content.size; i++) {
        const unsigned byte = content.bytes[i];
        if (((byte & 0xc0U) == 0x80) != (following > 0))
            return false;
        following = following ? following - 1 : (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
    }
    return following == 0;
}

// What is neither UTF-16 nor UTF-8 is taken for Latin-1, in which older spreadsheets write ° and µ.
static char *transcode(Content content, char *text) {
    const unsigned char *bytes = content.bytes;
    if (content.size >= 2 && bytes[0] + bytes[1] == 0xff + 0xfe)
        return from_utf16(content, text);
    const size_t mark = content.size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (is_utf8(content))
        return mempcpy(text, bytes + mark, content.size - mark);
    for (size_t i = mark; i < content.size; i++)
        text = put_utf8(text, bytes[i]);
    return text;
}

// Leaves one kind of line end, of space and of minus sign.
static void simplify(char *text) {
    static const char *const spellings[][2] = {
        {"\r\n", "\n"}, {"\r", "\n"}, {"\xc2\xa0", " "}, {"−", "-"}, {"\x1a", " "}};
    for (const char *next = text; *next || (*text = '\0');) {
        size_t i = *next >= ' ' && *next <= '~' ? sizeof spellings / sizeof *spellings : 0;
        while (i < sizeof spellings / sizeof *spellings &&
               strncmp(next, spellings[i][0], strlen(spellings[i][0])) != 0)
            i++;
        const bool is_spelling = i < sizeof spellings / sizeof *spellings;
        *text++ = *(is_spelling ? spellings[i][1] : next);
        next += is_spelling ? strlen(spellings[i][0]) : 1;
    }
}

char *sheet_decode(Content content, Error *error) {
    char *text = malloc(2 * content.size + 1);
    if (!text) {
        fail_for_want_of_memory(error);
        return NULL;
    }
    char *end = transcode(content, text);
    *end = '\0';
    if (strlen(text) < (size_t)(end - text)) {
        free(text);
        fail(error, STATUS_RUN_FAILED, "it is not text, nor PNG, JPEG, NetCDF or .npy");
        return NULL;
    }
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
    return cell + strspn(cell, " ");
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
        const size_t length = strcspn(line, "\n");
        if (line[strspn(line, " \t")] == '#' || strcspn(line, "0123456789") >= length)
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
    return 2 * votes[winner] > voters ? delimiters[winner] : '\t';
}

// ---- Rows ----

static bool make_room(Sheet *sheet, Error *error) {
    size_t lines = 1, breaks = 0;
    for (const char *letter = sheet->text; *letter; letter++) {
        lines += *letter == '\n';
        breaks += *letter == sheet->delimiter || *letter == '\t';
    }
    sheet->rows = calloc(lines, sizeof *sheet->rows);
    sheet->cells = (const char **)calloc(lines + breaks, sizeof *sheet->cells);
    return (sheet->rows && sheet->cells) || fail_for_want_of_memory(error);
}

// NumPy writes its header as a comment, so one is cut into cells too; but a quote in it ends with its line.
static SheetRow scan_row(Sheet *sheet, Scanner *scanner) {
    SheetRow row = {.line = scanner->line, .first = sheet->cell_count};
    row.is_comment = scanner->next[strspn(scanner->next, " ")] == '#' &&
                     !strchr("NDV", scanner->next[1] | !scanner->next[1]);
    if (row.is_comment) {
        scanner->next += strspn(scanner->next, " #");
        for (char *letter = scanner->next; *letter && *letter != '\n'; letter++)
            *letter = *letter == '"' ? ' ' : *letter;
    }
    for (scanner->has_ended_row = false; !scanner->has_ended_row;) {
        const char *cell = sheet->cells[sheet->cell_count++] = scan_cell(scanner);
        row.count = *cell ? (int)(sheet->cell_count - row.first) : row.count;
    }
    return row;
}

bool sheet_split(Sheet *sheet, Error *error) {
    sheet->delimiter = sheet->delimiter ? sheet->delimiter : find_delimiter(sheet->text);
    if (!make_room(sheet, error))
        return false;
    Scanner scanner = {.next = sheet->text, .delimiter = sheet->delimiter, .line = 1};
    while (*scanner.next) {
        const SheetRow row = scan_row(sheet, &scanner);
        if (scanner.is_in_quotes)
            return fail(error, STATUS_RUN_FAILED, "row %lld opens a quote that is never closed",
                        (long long)row.line);
        if (row.count > 0)
            sheet->rows[sheet->row_count++] = row;
        else
            sheet->cell_count = row.first;
    }
    return true;
}
