// A matrix with a line for each row gets straight columns, if its author padded any entry.
#include "compiler/format/page.h"

typedef struct Entry {
    Piece *first;
    int column, width;
} Entry;
typedef LIST(Entry) EntryList;

static Piece *after_brackets(Piece *piece) {
    return (piece->token->closer ? closer_of(piece) : piece) + 1;
}

// A list that is a whole item of the matrix, and has one line to itself.
static bool is_row(Piece *piece, Piece *matrix) {
    if (kind_of(piece) != TOKEN_OPEN_SQUARE || closer_of(piece)->line != piece->line)
        return false;
    const Piece *next = closer_of(piece) + 1, *end = closer_of(matrix);
    const bool is_first = piece == matrix + 1 || (piece->starts_line && kind_of(piece - 1) == TOKEN_COMMA);
    return is_first &&
           (next == end || (kind_of(next) == TOKEN_COMMA && (next + 1 == end || next[1].starts_line)));
}

static void add_entries(Arena *arena, Piece *row, EntryList *entries) {
    const Piece *end = closer_of(row);
    Piece *piece = row + 1;
    for (int column = 0; piece < end; column++, piece++) {
        Entry entry = {piece, column, -piece->gap};
        while (piece < end && kind_of(piece) != TOKEN_COMMA)
            piece = after_brackets(piece);
        for (const Piece *part = entry.first; part < piece; part++)
            entry.width += part->gap + part->width;
        PUSH(arena, *entries, entry);
    }
}

static bool has_padding(EntryList entries) {
    EACH (entry, entries) {
        const Piece *first = entry->first;
        if (first->token->span.begin - first[-1].token->span.end > first->gap)
            return true;
    }
    return false;
}

static void align_matrix(Arena *arena, Piece *matrix) {
    EntryList entries = {0};
    for (Piece *piece = matrix + 1; piece < closer_of(matrix); piece = after_brackets(piece))
        if (is_row(piece, matrix))
            add_entries(arena, piece, &entries);
    if (!has_padding(entries))
        return;
    int *widths = NEW_ARRAY(arena, int, entries.count);
    EACH (entry, entries)
        if (entry->width > widths[entry->column])
            widths[entry->column] = entry->width;
    EACH (entry, entries)
        if (entry->column > 0)
            entry->first->gap += widths[entry->column - 1] - entry[-1].width;
}

void align_tables(Arena *arena, Page page) {
    EACH (piece, page)
        if (kind_of(piece) == TOKEN_OPEN_SQUARE && closer_of(piece)->line != piece->line)
            align_matrix(arena, piece);
}
