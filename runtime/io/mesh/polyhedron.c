// Each face that is away from the lowest vertex is the base of a cone with its tip there, and a face of four
// corners is cut from its own lowest. So a face's diagonal depends on nothing but the face.
#include "runtime/io/mesh/polyhedron.h"

typedef struct Polyhedron {
    int tet_count;
    const char *faces[7]; // their corners as digits, counterclockwise from outside
} Polyhedron;

static const Polyhedron polyhedra[] = {
    [4] = {.tet_count = 1},
    [5] = {2, {"0321", "014", "124", "234", "304"}},
    [6] = {3, {"021", "345", "0143", "1254", "2035"}},
    [8] = {6, {"0321", "4567", "0154", "1265", "2376", "3047"}},
};

int polyhedron_tet_count(int64_t corner_count) {
    return polyhedra[corner_count].tet_count;
}

static int lowest_of(const int32_t *vertices, int count) {
    int lowest = 0;
    for (int k = 1; k < count; k++)
        lowest = vertices[k] < vertices[lowest] ? k : lowest;
    return lowest;
}

void polyhedron_cut(const int32_t *corners, int count, Elements *tets) {
    if (count == 4) {
        elements_add(tets, corners);
        return;
    }
    const int32_t tip = corners[lowest_of(corners, count)];
    for (const char *const *face = polyhedra[count].faces; *face; face++) {
        int32_t base[4] = {0};
        int size = 0;
        for (; size < 4 && (*face)[size]; size++)
            base[size] = corners[(*face)[size] - '0'];
        const int first = lowest_of(base, size);
        for (int k = 1; base[first] != tip && k < size - 1; k++)
            elements_add(
                tets, (int32_t[]){tip, base[first], base[(first + k) % size], base[(first + k + 1) % size]});
    }
}
