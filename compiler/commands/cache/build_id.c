#include "compiler/commands/cache/build_id.h"

#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct Ids {
    char text[4096];
    size_t length;
} Ids;

static size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static void add_id(Ids *ids, const unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size && ids->length + 2 < sizeof ids->text; i++)
        ids->length += (size_t)snprintf(ids->text + ids->length, 3, "%02x", bytes[i]);
}

static void search_notes(Ids *ids, const unsigned char *notes, size_t size, size_t alignment) {
    ElfW(Nhdr) note;
    for (size_t at = 0; at + sizeof note <= size;) {
        memcpy(&note, notes + at, sizeof note);
        const size_t contents = round_up(at + sizeof note + note.n_namesz, alignment);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(notes + at + sizeof note, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            add_id(ids, notes + contents, note.n_descsz);
        at = round_up(contents + note.n_descsz, alignment);
    }
}

// The program itself comes first, so the walk ends at once if that has no id.
static int search_object(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Ids *ids = context;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
        const unsigned char *start = (const unsigned char *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            search_notes(ids, start, segment->p_memsz, segment->p_align == 8 ? 8 : 4);
    }
    return ids->length == 0;
}

const char *build_ids(Arena *arena) {
    Ids ids = {0};
    dl_iterate_phdr(search_object, &ids);
    return ids.length ? arena_text(arena, ids.text, ids.length) : NULL;
}
