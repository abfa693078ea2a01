// A file is a header that lists dimensions, attributes and variables; then each variable of fixed size;
// then the records, each with one slice of every variable that has the unlimited dimension. Numbers are
// big-endian, and every item is padded to four bytes.
#include "compiler/commands/test/classic_netcdf.h"

#include <stdint.h>
#include <string.h>

enum { WORD = 4, TYPE_FLOAT = 5, TYPE_DOUBLE = 6 };

typedef struct Reader {
    Arena *arena;
    FileData file;
    size_t position;
    size_t count_width, offset_width; // in bytes; they are all that the three versions differ in
    bool failed;                      // from then on, everything reads as zero
    size_t record_count, record_size;
    LIST(Dimension) dimensions;
} Reader;

// Where a variable's values are. One of fixed size is a single slice.
typedef struct Layout {
    Variable variable;
    uint64_t type;
    size_t begin, slice_count, slice_length;
} Layout;

static const char *take(Reader *reader, size_t size) {
    if (reader->position > reader->file.size || size > reader->file.size - reader->position)
        reader->failed = true;
    if (reader->failed)
        return NULL;
    reader->position += size;
    return reader->file.data + reader->position - size;
}

static uint64_t take_integer(Reader *reader, size_t width) {
    const char *bytes = take(reader, width);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < width; i++)
        value = value << 8U | (unsigned char)bytes[i];
    return value;
}

// No list is longer than its file, and knowing that keeps a damaged count from running away.
static size_t take_length(Reader *reader) {
    const uint64_t length = take_integer(reader, reader->count_width);
    reader->failed |= length > reader->file.size;
    return reader->failed ? 0 : length;
}

static size_t take_list_length(Reader *reader) {
    take(reader, WORD); // a tag, which the place in the header already implies
    return take_length(reader);
}

static size_t padded(size_t size) {
    return (size + WORD - 1) / WORD * WORD;
}

static const char *take_name(Reader *reader) {
    const size_t length = take_length(reader);
    const char *name = take(reader, padded(length));
    return name ? arena_text(reader->arena, name, length) : "";
}

static size_t size_of_type(uint64_t type) {
    static const size_t sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    return type < (uint64_t)COUNT_OF(sizes) ? sizes[type] : 0;
}

static void take_version(Reader *reader) {
    const char *magic = take(reader, 3);
    const uint64_t version = take_integer(reader, 1);
    reader->failed |=
        !magic || memcmp(magic, "CDF", 3) != 0 || (version != 1 && version != 2 && version != 5);
    reader->count_width = version == 5 ? 8 : 4;
    reader->offset_width = version == 1 ? 4 : 8;
}

static void take_dimensions(Reader *reader) {
    for (size_t left = take_list_length(reader); left > 0; left--) {
        const char *name = take_name(reader);
        const size_t size = take_integer(reader, reader->count_width);
        PUSH(reader->arena, reader->dimensions,
             (Dimension){.name = name, .size = size ? size : reader->record_count, .is_unlimited = !size});
    }
}

static void skip_attributes(Reader *reader) {
    for (size_t left = take_list_length(reader); left > 0; left--) {
        take_name(reader);
        const size_t size = size_of_type(take_integer(reader, WORD));
        take(reader, padded(size * take_length(reader)));
    }
}

static void take_shape(Reader *reader, Layout *layout) {
    for (size_t left = take_length(reader); left > 0; left--) {
        const uint64_t index = take_integer(reader, reader->count_width);
        if (index >= (uint64_t)reader->dimensions.count) {
            reader->failed = true;
            return;
        }
        const Dimension dimension = reader->dimensions.items[index];
        PUSH(reader->arena, layout->variable.dimensions, dimension);
        size_t *factor = dimension.is_unlimited ? &layout->slice_count : &layout->slice_length;
        reader->failed |= __builtin_mul_overflow(*factor, dimension.size, factor);
    }
    reader->failed |=
        __builtin_mul_overflow(layout->slice_count, layout->slice_length, &layout->variable.count);
}

static Layout take_layout(Reader *reader) {
    Layout layout = {.variable.name = take_name(reader), .slice_count = 1, .slice_length = 1};
    take_shape(reader, &layout);
    skip_attributes(reader);
    layout.type = take_integer(reader, WORD);
    const size_t slice_size = take_integer(reader, reader->count_width);
    layout.begin = take_integer(reader, reader->offset_width);
    if (layout.variable.dimensions.count > 0 && layout.variable.dimensions.items[0].is_unlimited)
        reader->record_size += slice_size;
    reader->failed |= layout.variable.count > reader->file.size;
    return layout;
}

static double take_real(Reader *reader, uint64_t type) {
    const uint64_t bits = take_integer(reader, size_of_type(type));
    const union {
        uint32_t bits;
        float value;
    } narrow = {.bits = (uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {.bits = bits};
    return type == TYPE_FLOAT ? narrow.value : wide.value;
}

static const double *take_values(Reader *reader, const Layout *layout) {
    if (reader->failed || (layout->type != TYPE_FLOAT && layout->type != TYPE_DOUBLE))
        return NULL;
    double *values = NEW_ARRAY(reader->arena, double, layout->variable.count);
    for (size_t slice = 0; slice < layout->slice_count; slice++) {
        reader->position = layout->begin + slice * reader->record_size;
        for (size_t i = 0; i < layout->slice_length; i++)
            values[slice * layout->slice_length + i] = take_real(reader, layout->type);
    }
    return values;
}

bool classic_netcdf_read(Arena *arena, FileData file, Variables *variables) {
    Reader reader = {.arena = arena, .file = file};
    take_version(&reader);
    reader.record_count = take_length(&reader);
    take_dimensions(&reader);
    skip_attributes(&reader);
    LIST(Layout) layouts = {0};
    for (size_t left = take_list_length(&reader); left > 0; left--)
        PUSH(arena, layouts, take_layout(&reader));
    EACH (layout, layouts) {
        layout->variable.values = take_values(&reader, layout);
        PUSH(arena, *variables, layout->variable);
    }
    return !reader.failed;
}
