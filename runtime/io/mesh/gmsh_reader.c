// Gmsh's MSH, versions 2 and 4.1. Of its sections, the nodes and the elements of the highest dimension count.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/mesh/formats.h"

typedef struct NodeTag {
    int64_t tag, index;
} NodeTag;

typedef struct Gmsh {
    MeshScanner *scanner;
    MeshDraft *draft;
    bool is_old, is_binary;
    Stored size; // of a count or a tag
    Bytes tags;  // of NodeTag; sorted after each section of nodes
    bool has_curved_elements;
} Gmsh;

// An element's corners are its first nodes.
typedef struct ElementType {
    int dimension, corners, nodes;
} ElementType;

enum { MOST_CORNERS = 8 };

static bool find_type(const Gmsh *gmsh, int64_t number, ElementType *type) {
    static const ElementType types[] = {
        [1] = {1, 2, 2},   [2] = {2, 3, 3},   [3] = {2, 4, 4},   [4] = {3, 4, 4},   [5] = {3, 8, 8},
        [6] = {3, 6, 6},   [7] = {3, 5, 5},   [8] = {1, 2, 3},   [9] = {2, 3, 6},   [10] = {2, 4, 9},
        [11] = {3, 4, 10}, [12] = {3, 8, 27}, [13] = {3, 6, 18}, [14] = {3, 5, 14}, [15] = {0, 1, 1},
        [16] = {2, 4, 8},  [17] = {3, 8, 20}, [18] = {3, 6, 15}, [19] = {3, 5, 13}, [20] = {2, 3, 9},
        [21] = {2, 3, 10}, [22] = {2, 3, 12}, [23] = {2, 3, 15}, [24] = {2, 3, 15}, [25] = {2, 3, 21},
        [26] = {1, 2, 4},  [27] = {1, 2, 5},  [28] = {1, 2, 6},  [29] = {3, 4, 20}, [30] = {3, 4, 35},
        [31] = {3, 4, 56}, [36] = {2, 4, 16}, [37] = {2, 4, 25}, [92] = {3, 8, 64}, [93] = {3, 8, 125}};
    *type = number > 0 && number < (int64_t)(sizeof types / sizeof *types) ? types[number] : (ElementType){0};
    return type->nodes > 0 ||
           scan_fail(gmsh->scanner,
                     "elements of type %" PRId64 " cannot be read; make the mesh with 'gmsh -order 1'",
                     number);
}

static void start_values(const Gmsh *gmsh) {
    if (gmsh->is_binary)
        scan_enter_binary(gmsh->scanner);
}

static bool end_section(const Gmsh *gmsh, const char *keyword) {
    gmsh->scanner->is_binary = false;
    gmsh->scanner->item = NULL;
    return scan_expect(gmsh->scanner, keyword);
}

static bool read_format(Gmsh *gmsh) {
    MeshScanner *scanner = gmsh->scanner;
    const MeshWord version = scan_keyword(scanner);
    gmsh->is_old = version.length > 0 && version.text[0] == '2';
    if (!gmsh->is_old && !word_is(version, "4.1"))
        return scan_fail_for_word(scanner, version,
                                  "version 2.2 or 4.1 of the format, as 'gmsh -format msh41' writes");
    int64_t is_binary, size, one = 1;
    if (!scan_whole(scanner, STORED_INT32, &is_binary) || !scan_whole(scanner, STORED_INT32, &size))
        return false;
    gmsh->is_binary = is_binary != 0;
    if (gmsh->is_binary && size != 8 && (gmsh->is_old || size != 4))
        return scan_fail(scanner, "numbers of %" PRId64 " bytes cannot be read", size);
    gmsh->size = gmsh->is_old || size == 4 ? STORED_UINT32 : STORED_UINT64;
    start_values(gmsh);
    if (gmsh->is_binary && !scan_whole(scanner, STORED_INT32, &one))
        return false;
    scanner->is_big_endian = one == 1 << 24;
    return (one == 1 || scanner->is_big_endian ||
            scan_fail(scanner, "the mark of the order of bytes is damaged")) &&
           end_section(gmsh, "$EndMeshFormat");
}

// ---- Counts ----

// A section of version 2 begins with its count of items, as text. One of version 4 begins with the counts of
// its blocks and items, and the range of their tags.
static bool read_counts(const Gmsh *gmsh, const char *plural, int64_t *blocks, int64_t *count) {
    MeshScanner *scanner = gmsh->scanner;
    *blocks = *count = 0;
    if (!gmsh->is_old)
        start_values(gmsh);
    if (!scan_begin(scanner, NULL, 0, 0) || (!gmsh->is_old && !scan_count(scanner, gmsh->size, blocks)) ||
        !scan_count(scanner, gmsh->size, count) || !scan_skip(scanner, gmsh->size, gmsh->is_old ? 0 : 2) ||
        !scan_finish(scanner))
        return false;
    if (gmsh->is_old)
        start_values(gmsh);
    return scan_check_count(scanner, *count, plural, 2, 8);
}

typedef struct Block {
    int64_t dimension, kind;     // the type of its elements, or whether its nodes have parameters
    int64_t first, count, total; // among the section's items
} Block;

static bool check_block(const Gmsh *gmsh, const Block *block) {
    return block->count <= block->total - block->first ||
           scan_fail(gmsh->scanner, "the blocks hold more than the %" PRId64 " that the section counts",
                     block->total);
}

static bool read_blocks(Gmsh *gmsh, int64_t blocks, int64_t total, bool (*read)(Gmsh *, const Block *)) {
    MeshScanner *scanner = gmsh->scanner;
    Block block = {.total = total};
    for (int64_t i = 0; i < blocks; i++, block.first += block.count)
        if (!scan_begin(scanner, "block", i, blocks) ||
            !scan_count(scanner, STORED_INT32, &block.dimension) || !scan_skip(scanner, STORED_INT32, 1) ||
            !scan_whole(scanner, STORED_INT32, &block.kind) ||
            !scan_count(scanner, gmsh->size, &block.count) || !scan_finish(scanner) ||
            !check_block(gmsh, &block) || !read(gmsh, &block))
            return false;
    return block.first == total ||
           scan_fail(scanner, "the blocks hold %" PRId64 " of the %" PRId64 " that the section counts",
                     block.first, total);
}

// ---- Nodes ----

static bool read_tag(Gmsh *gmsh) {
    NodeTag node = {.index = (int64_t)(gmsh->tags.size / sizeof node)};
    if (!scan_whole(gmsh->scanner, gmsh->size, &node.tag))
        return false;
    bytes_add(&gmsh->tags, &node, sizeof node);
    return !gmsh->tags.out_of_memory || fail_for_mesh_memory(gmsh->scanner->error);
}

static bool read_node_block(Gmsh *gmsh, const Block *block) {
    MeshScanner *scanner = gmsh->scanner;
    bool ok = true;
    for (int64_t i = 0; ok && i < block->count; i++)
        ok = scan_begin(scanner, "node", block->first + i, block->total) && read_tag(gmsh);
    for (int64_t i = 0; ok && i < block->count; i++)
        ok = scan_begin(scanner, "node", block->first + i, block->total) &&
             draft_scan_spot(gmsh->draft, scanner, STORED_DOUBLE) &&
             scan_skip(scanner, STORED_DOUBLE, block->kind ? block->dimension : 0) && scan_finish(scanner);
    return ok;
}

static bool skip_old_parameters(MeshScanner *scanner) {
    int64_t dimension;
    return scan_count(scanner, STORED_INT32, &dimension) && scan_skip(scanner, STORED_INT32, 1) &&
           scan_skip(scanner, STORED_DOUBLE, dimension % 3);
}

static int compare_tags(const void *left, const void *right) {
    const int64_t a = ((const NodeTag *)left)->tag, b = ((const NodeTag *)right)->tag;
    return (a > b) - (a < b);
}

static bool sort_tags(const Gmsh *gmsh) {
    NodeTag *nodes = (NodeTag *)gmsh->tags.data;
    const size_t count = gmsh->tags.size / sizeof *nodes;
    if (count > 0)
        qsort(nodes, count, sizeof *nodes, compare_tags);
    for (size_t i = 1; i < count; i++)
        if (nodes[i].tag == nodes[i - 1].tag)
            return fail(gmsh->scanner->error, STATUS_RUN_FAILED, "two nodes have the tag %" PRId64,
                        nodes[i].tag);
    return true;
}

static bool read_nodes(Gmsh *gmsh, bool has_parameters) {
    MeshScanner *scanner = gmsh->scanner;
    int64_t blocks, count;
    bool ok = read_counts(gmsh, "nodes", &blocks, &count) &&
              (gmsh->is_old || read_blocks(gmsh, blocks, count, read_node_block));
    for (int64_t i = 0; ok && gmsh->is_old && i < count; i++)
        ok = scan_begin(scanner, "node", i, count) && read_tag(gmsh) &&
             draft_scan_spot(gmsh->draft, scanner, STORED_DOUBLE) &&
             (!has_parameters || skip_old_parameters(scanner)) && scan_finish(scanner);
    return ok && end_section(gmsh, has_parameters ? "$EndParametricNodes" : "$EndNodes") && sort_tags(gmsh);
}

// ---- Elements ----

// Tags mostly have no gaps, and then need no search.
static bool read_corner(const Gmsh *gmsh, int64_t element, int32_t *corner) {
    const NodeTag *nodes = (const NodeTag *)gmsh->tags.data, *found = NULL;
    const size_t count = gmsh->tags.size / sizeof *nodes;
    NodeTag wanted = {0};
    if (!scan_whole(gmsh->scanner, gmsh->size, &wanted.tag))
        return false;
    if (count > 0) {
        const uint64_t guess = (uint64_t)wanted.tag - (uint64_t)nodes[0].tag;
        found = guess < count && nodes[guess].tag == wanted.tag
                    ? &nodes[guess]
                    : bsearch(&wanted, nodes, count, sizeof *nodes, compare_tags);
    }
    if (!found)
        return scan_fail(gmsh->scanner,
                         "element %" PRId64 " uses node %" PRId64 ", which the file does not have", element,
                         wanted.tag);
    *corner = (int32_t)found->index;
    return true;
}

// Version 2 writes an element once for each physical group that it is in.
static bool repeats_last(const MeshDraft *draft, const int32_t *corners, int count) {
    const size_t size = (size_t)count * sizeof *corners;
    return draft->cell_count > 0 && draft_cells(draft)[draft->cell_count - 1].corner_count == count &&
           memcmp(draft->corners.data + draft->corners.size - size, corners, size) == 0;
}

static bool read_element_nodes(Gmsh *gmsh, ElementType type, int64_t tag) {
    MeshDraft *draft = gmsh->draft;
    int32_t corners[MOST_CORNERS] = {0};
    bool ok = true;
    for (int k = 0; ok && k < type.corners; k++)
        ok = read_corner(gmsh, tag, &corners[k]);
    if (!ok || !scan_skip(gmsh->scanner, gmsh->size, type.nodes - type.corners) ||
        !scan_finish(gmsh->scanner))
        return false;
    if (type.dimension == 3 && !draft->is_solid) {
        draft_drop_cells(draft);
        draft->is_solid = true;
    }
    if (type.dimension < 2 + draft->is_solid || (gmsh->is_old && repeats_last(draft, corners, type.corners)))
        return true;
    gmsh->has_curved_elements |= type.nodes > type.corners;
    for (int k = 0; ok && k < type.corners; k++)
        ok = draft_add_corner(draft, gmsh->scanner, corners[k]);
    return ok && draft_end_cell(draft, gmsh->scanner, tag);
}

static bool read_labelled_block(Gmsh *gmsh, const Block *block, int64_t labels) {
    MeshScanner *scanner = gmsh->scanner;
    ElementType type;
    bool ok = find_type(gmsh, block->kind, &type);
    for (int64_t i = 0, tag; ok && i < block->count; i++)
        ok = scan_begin(scanner, "element", block->first + i, block->total) &&
             scan_whole(scanner, gmsh->size, &tag) && scan_skip(scanner, STORED_INT32, labels) &&
             read_element_nodes(gmsh, type, tag);
    return ok;
}

static bool read_element_block(Gmsh *gmsh, const Block *block) {
    return read_labelled_block(gmsh, block, 0);
}

static bool read_old_binary_elements(Gmsh *gmsh, int64_t total) {
    MeshScanner *scanner = gmsh->scanner;
    int64_t labels;
    for (Block block = {.total = total}; block.first < total; block.first += block.count)
        if (!scan_begin(scanner, "element", block.first, total) ||
            !scan_whole(scanner, STORED_INT32, &block.kind) ||
            !scan_count(scanner, STORED_INT32, &block.count) || !scan_count(scanner, STORED_INT32, &labels) ||
            !check_block(gmsh, &block) || !read_labelled_block(gmsh, &block, labels))
            return false;
    return true;
}

static bool read_old_text_elements(Gmsh *gmsh, int64_t total) {
    MeshScanner *scanner = gmsh->scanner;
    ElementType type;
    for (int64_t i = 0, tag, kind, labels; i < total; i++)
        if (!scan_begin(scanner, "element", i, total) || !scan_whole(scanner, STORED_INT32, &tag) ||
            !scan_whole(scanner, STORED_INT32, &kind) || !find_type(gmsh, kind, &type) ||
            !scan_count(scanner, STORED_INT32, &labels) || !scan_skip(scanner, STORED_INT32, labels) ||
            !read_element_nodes(gmsh, type, tag))
            return false;
    return true;
}

static bool read_elements(Gmsh *gmsh) {
    int64_t blocks, count;
    bool ok = read_counts(gmsh, "elements", &blocks, &count);
    if (gmsh->is_old)
        ok = ok && (gmsh->is_binary ? read_old_binary_elements : read_old_text_elements)(gmsh, count);
    else
        ok = ok && read_blocks(gmsh, blocks, count, read_element_block);
    return ok && end_section(gmsh, "$EndElements");
}

// ---- Sections ----

static bool skip_section(MeshScanner *scanner, MeshWord name) {
    char ending[64];
    if (name.text[0] != '$' || name.length > sizeof ending / 2)
        return scan_fail_for_word(scanner, name, "a section, such as '$Nodes'");
    snprintf(ending, sizeof ending, "$End%.*s", (int)name.length - 1, name.text + 1);
    const char *found = memmem(scanner->next, (size_t)(scanner->end - scanner->next), ending, strlen(ending));
    if (!found)
        return scan_fail(scanner, "the file is cut short in the section %s", word_quoted(name).text);
    while (scanner->next <= found)
        scan_skip_line(scanner);
    return true;
}

static bool read_section(Gmsh *gmsh, MeshWord name) {
    if (word_is(name, "$Nodes") || word_is(name, "$ParametricNodes"))
        return read_nodes(gmsh, !word_is(name, "$Nodes"));
    return word_is(name, "$Elements") ? read_elements(gmsh) : skip_section(gmsh->scanner, name);
}

bool read_gmsh_mesh(MeshScanner *scanner, MeshDraft *draft) {
    Gmsh gmsh = {.scanner = scanner, .draft = draft};
    draft->noun = "element";
    MeshWord first = scan_keyword(scanner);
    for (; word_is(first, "$Comments"); first = scan_keyword(scanner))
        if (!skip_section(scanner, first))
            return false;
    if (first.length > 0 && first.text[0] == '(')
        return fail(scanner->error, STATUS_RUN_FAILED, "it is a mesh of Ansys Fluent, not of Gmsh");
    bool ok = word_is(first, "$MeshFormat")
                  ? read_format(&gmsh)
                  : scan_fail_for_word(scanner, first,
                                       "'$MeshFormat', as in versions 2.2 and 4.1 of Gmsh's format");
    while (ok && scan_to_word(scanner))
        ok = read_section(&gmsh, scan_word(scanner));
    if (gmsh.has_curved_elements)
        draft_note(draft,
                   "kept only the corners of the elements of higher order, so their edges are straight");
    bytes_free(&gmsh.tags);
    return ok;
}
