// A walk through the header of a file in one of NetCDF's classic formats, before the library sees it.
#include <math.h>
#include <stdlib.h>

#include "runtime/io/input/netcdf_source.h"

enum { TAG_BYTES = 4 };

typedef struct Walk {
    Content content;
    size_t at;
    size_t count_bytes, offset_bytes; // which grew with each version
    bool has_overrun;
} Walk;

static double padded(double bytes) {
    return 4 * ceil(bytes / 4);
}

static void skip(Walk *walk, double bytes) {
    walk->has_overrun |= bytes > (double)(walk->content.size - walk->at);
    walk->at = walk->has_overrun ? walk->content.size : walk->at + (size_t)bytes;
}

static double take(Walk *walk, size_t bytes) {
    const size_t start = walk->at;
    skip(walk, (double)bytes);
    double number = 0;
    for (size_t i = start; !walk->has_overrun && i < walk->at; i++)
        number = 256 * number + walk->content.bytes[i];
    return number;
}

// Of things that follow in the header, each of at least a byte.
static size_t take_count(Walk *walk) {
    const double count = take(walk, walk->count_bytes);
    walk->has_overrun |= count > (double)(walk->content.size - walk->at);
    return walk->has_overrun ? 0 : (size_t)count;
}

static size_t begin_list(Walk *walk) {
    skip(walk, TAG_BYTES);
    return take_count(walk);
}

static void skip_name(Walk *walk) {
    const size_t length = take_count(walk);
    walk->has_overrun |= length > NC_MAX_NAME;
    skip(walk, padded((double)length));
}

static double take_type_bytes(Walk *walk) {
    static const double bytes[] = {
        [NC_BYTE] = 1,  [NC_CHAR] = 1,   [NC_SHORT] = 2, [NC_INT] = 4,   [NC_FLOAT] = 4, [NC_DOUBLE] = 8,
        [NC_UBYTE] = 1, [NC_USHORT] = 2, [NC_UINT] = 4,  [NC_INT64] = 8, [NC_UINT64] = 8};
    const double type = take(walk, TAG_BYTES);
    walk->has_overrun |= type < NC_BYTE || type > NC_UINT64;
    return walk->has_overrun ? 0 : bytes[(int)type];
}

static void skip_attributes(Walk *walk) {
    for (size_t left = begin_list(walk); left > 0 && !walk->has_overrun; left--) {
        skip_name(walk);
        const double bytes = take_type_bytes(walk);
        skip(walk, padded(bytes * (double)take_count(walk)));
    }
}

typedef struct Extent {
    double fixed_end;               // of the variables that have no records
    double record_end, record_size; // of the first record
    int record_variables;
} Extent;

// The dimension of the records has the length 0.
static void add_variable(Walk *walk, const double *lengths, size_t dimension_count, Extent *extent) {
    skip_name(walk);
    double bytes = 1;
    bool has_records = false;
    for (size_t left = take_count(walk); left > 0 && !walk->has_overrun; left--) {
        const double id = take(walk, walk->count_bytes);
        walk->has_overrun |= id >= (double)dimension_count;
        const double length = walk->has_overrun ? 1 : lengths[(size_t)id];
        has_records |= length == 0;
        bytes *= fmax(1, length);
    }
    skip_attributes(walk);
    bytes *= take_type_bytes(walk);
    skip(walk, (double)walk->count_bytes);
    double *end = has_records ? &extent->record_end : &extent->fixed_end;
    *end = fmax(*end, take(walk, walk->offset_bytes) + bytes);
    // A lone variable's records are not padded.
    if (has_records)
        extent->record_size =
            extent->record_variables++ ? padded(extent->record_size) + padded(bytes) : bytes;
}

bool netcdf_check_classic(Content content, Error *error) {
    if (content.bytes[0] != 'C')
        return true;
    const int version = content.bytes[3];
    Walk walk = {content, .at = 4, .count_bytes = version == 5 ? 8 : 4, .offset_bytes = version == 1 ? 4 : 8};
    const double records = take(&walk, walk.count_bytes);
    const size_t dimension_count = begin_list(&walk);
    double *lengths = calloc(dimension_count + 1, sizeof *lengths);
    if (!lengths)
        return fail_for_want_of_memory(error);
    for (size_t i = 0; i < dimension_count && !walk.has_overrun; i++) {
        skip_name(&walk);
        lengths[i] = take(&walk, walk.count_bytes);
    }
    skip_attributes(&walk);
    Extent extent = {0};
    for (size_t left = begin_list(&walk); left > 0 && !walk.has_overrun; left--)
        add_variable(&walk, lengths, dimension_count, &extent);
    free(lengths);
    if (walk.has_overrun)
        return fail(error, STATUS_RUN_FAILED, "its header is damaged or cut short");
    const double least =
        fmax(extent.fixed_end, records > 0 ? extent.record_end + (records - 1) * extent.record_size : 0);
    return least <= (double)content.size ||
           fail(error, STATUS_RUN_FAILED, "it is cut short: its variables need %.0f bytes, and it has %zu",
                least, content.size);
}
