// Stanford's PLY: a header that declares elements and their properties, and then their values.

#include "runtime/io/mesh/formats.h"

typedef enum Role { ROLE_X, ROLE_Y, ROLE_Z, ROLE_CORNERS, ROLE_STRIPS, ROLE_NONE } Role;

typedef struct PlyProperty {
    Role role;
    bool is_list;
    Stored count, value;
} PlyProperty;

typedef struct PlyElement {
    MeshWord name;
    int64_t count, line;
    int64_t property_count, least_bytes;
    unsigned roles; // a bit for each
} PlyElement;

typedef struct PlyHeader {
    Bytes elements, properties; // each element's properties follow the last's
    bool has_format, is_binary;
} PlyHeader;

// ---- The header ----

static bool read_format(MeshScanner *scanner, PlyHeader *header) {
    const MeshWord word = scan_word(scanner);
    scanner->is_big_endian = word_is(word, "binary_big_endian");
    header->is_binary = scanner->is_big_endian || word_is(word, "binary_little_endian");
    header->has_format = true;
    return header->is_binary || word_is(word, "ascii") ||
           scan_fail_for_word(scanner, word, "'ascii', 'binary_little_endian' or 'binary_big_endian'");
}

static bool read_element(MeshScanner *scanner, PlyHeader *header) {
    PlyElement element = {.name = scan_word(scanner), .line = scanner->line};
    if (!scan_count(scanner, STORED_INT64, &element.count))
        return false;
    bytes_add(&header->elements, &element, sizeof element);
    return true;
}

static bool read_type(const MeshScanner *scanner, MeshWord word, Stored *stored) {
    static const char *const names[][2] = {{"char", "int8"},     {"uchar", "uint8"},  {"short", "int16"},
                                           {"ushort", "uint16"}, {"int", "int32"},    {"uint", "uint32"},
                                           {"long", "int64"},    {"ulong", "uint64"}, {"float", "float32"},
                                           {"double", "float64"}};
    for (*stored = STORED_INT8; *stored <= STORED_DOUBLE; ++*stored)
        if (word_is(word, names[*stored][0]) || word_is(word, names[*stored][1]))
            return true;
    return scan_fail_for_word(scanner, word, "a type, such as 'float' or 'int'");
}

static Role role_of(MeshWord element, MeshWord name, bool is_list) {
    static const char *const axes[] = {"x", "y", "z"};
    for (Role axis = ROLE_X; axis <= ROLE_Z; axis++)
        if (!is_list && word_is(element, "vertex") && word_is(name, axes[axis]))
            return axis;
    if (!is_list || !(word_is(name, "vertex_indices") || word_is(name, "vertex_index")))
        return ROLE_NONE;
    if (word_is(element, "tristrips"))
        return ROLE_STRIPS;
    return word_is(element, "face") ? ROLE_CORNERS : ROLE_NONE;
}

static bool read_property(MeshScanner *scanner, PlyHeader *header) {
    if (header->elements.size == 0)
        return scan_fail(scanner, "a property comes before any element");
    PlyElement *element = (PlyElement *)(header->elements.data + header->elements.size) - 1;
    const MeshWord first = scan_word(scanner);
    PlyProperty property = {.is_list = word_is(first, "list")};
    if ((property.is_list && !read_type(scanner, scan_word(scanner), &property.count)) ||
        !read_type(scanner, property.is_list ? scan_word(scanner) : first, &property.value))
        return false;
    const MeshWord name = scan_word(scanner);
    property.role = role_of(element->name, name, property.is_list);
    if (property.role != ROLE_NONE && element->roles & 1U << property.role)
        return scan_fail(scanner, "the property %s is declared twice", word_quoted(name).text);
    element->roles |= 1U << property.role;
    element->property_count++;
    element->least_bytes += stored_size(property.is_list ? property.count : property.value);
    bytes_add(&header->properties, &property, sizeof property);
    return true;
}

static bool read_header(MeshScanner *scanner, PlyHeader *header) {
    bool ok = scan_expect(scanner, "ply");
    for (MeshWord word; ok && !word_is(word = scan_keyword(scanner), "end_header");) {
        if (word_is(word, "format"))
            ok = read_format(scanner, header);
        else if (word_is(word, "element"))
            ok = read_element(scanner, header);
        else if (word_is(word, "property"))
            ok = read_property(scanner, header);
        else if (!word_is(word, "comment") && !word_is(word, "obj_info"))
            ok = scan_fail_for_word(scanner, word, "'element', 'property', 'comment' or 'end_header'");
        scan_skip_line(scanner);
        if (header->elements.out_of_memory || header->properties.out_of_memory)
            return fail_for_mesh_memory(scanner->error);
    }
    return ok && (header->has_format || scan_fail(scanner, "the header has no 'format'"));
}

// ---- The values ----

static bool add_triangle(const MeshScanner *scanner, MeshDraft *draft, int64_t a, int64_t b, int64_t c) {
    return draft_add_corner(draft, scanner, a) && draft_add_corner(draft, scanner, b) &&
           draft_add_corner(draft, scanner, c) && draft_end_face(draft, scanner);
}

// Each index makes a triangle with the two before it. A -1 starts a new strip, and a repeat joins two.
static bool read_strips(MeshScanner *scanner, MeshDraft *draft, PlyProperty property) {
    int64_t count, length = 0, a = 0, b = 0, c;
    bool ok = scan_count(scanner, property.count, &count);
    for (int64_t i = 0; ok && i < count; i++, a = b, b = c) {
        ok = scan_whole(scanner, property.value, &c);
        length = c == -1 ? 0 : length + 1;
        if (ok && length >= 3 && a != b && b != c && c != a)
            ok = length % 2 ? add_triangle(scanner, draft, a, b, c) : add_triangle(scanner, draft, b, a, c);
    }
    return ok;
}

static bool read_value(MeshScanner *scanner, MeshDraft *draft, PlyProperty property, double coordinates[3]) {
    int64_t count = 1;
    switch (property.role) {
    case ROLE_CORNERS:
        return draft_scan_corners(draft, scanner, property.count, property.value) &&
               draft_end_face(draft, scanner);
    case ROLE_STRIPS: return read_strips(scanner, draft, property);
    case ROLE_NONE:
        return (!property.is_list || scan_count(scanner, property.count, &count)) &&
               scan_skip(scanner, property.value, count);
    default: return scan_real(scanner, property.value, &coordinates[property.role]);
    }
}

static bool check_element(const MeshScanner *scanner, const PlyElement *element, const char *plural) {
    const unsigned plane = 1U << ROLE_X | 1U << ROLE_Y;
    MeshScanner declared = *scanner;
    declared.line = element->line;
    if (word_is(element->name, "vertex") && (element->roles & plane) != plane)
        return scan_fail(&declared, "the vertices have no properties 'x' and 'y'");
    if (word_is(element->name, "face") && !(element->roles & 1U << ROLE_CORNERS))
        return scan_fail(&declared, "the faces have no list 'vertex_indices'");
    return scan_check_count(&declared, element->count, plural, element->property_count, element->least_bytes);
}

static bool read_records(MeshScanner *scanner, MeshDraft *draft, const PlyElement *element,
                         const PlyProperty *properties) {
    const bool is_vertex = word_is(element->name, "vertex"), is_face = word_is(element->name, "face");
    static const char *const nouns[][2] = {{"record", "records"}, {"vertex", "vertices"}, {"face", "faces"}};
    const char *const *noun = nouns[is_vertex + 2 * is_face];
    if (is_vertex && element->roles & 1U << ROLE_NONE)
        draft->welding = WELD_SEAMS;
    bool ok = check_element(scanner, element, noun[1]);
    for (int64_t i = 0; ok && element->property_count > 0 && i < element->count; i++) {
        double at[3] = {0};
        ok = scan_begin(scanner, noun[0], i, element->count);
        for (int64_t p = 0; ok && p < element->property_count; p++)
            ok = read_value(scanner, draft, properties[p], at);
        ok = ok && scan_finish(scanner) &&
             (!is_vertex || draft_add_spot(draft, scanner, (Spot){at[0], at[1], at[2]}));
    }
    return ok;
}

bool read_ply_mesh(MeshScanner *scanner, MeshDraft *draft) {
    PlyHeader header = {0};
    bool ok = read_header(scanner, &header);
    if (ok && header.is_binary)
        scan_enter_binary(scanner);
    const PlyElement *elements = (const PlyElement *)header.elements.data;
    const PlyProperty *properties = (const PlyProperty *)header.properties.data;
    for (size_t i = 0; ok && properties && i < header.elements.size / sizeof *elements; i++) {
        ok = elements[i].count == 0 || read_records(scanner, draft, &elements[i], properties);
        properties += elements[i].property_count;
    }
    bytes_free(&header.elements);
    bytes_free(&header.properties);
    return ok && scan_expect_end(scanner);
}
