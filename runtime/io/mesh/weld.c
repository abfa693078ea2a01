#include "runtime/io/mesh/weld.h"

#include <stdlib.h>

static double reach_of(Spot spot) {
    const double x = fabs(spot.x), y = fabs(spot.y), z = fabs(spot.z), most = x > y ? x : y;
    return most > z ? most : z;
}

double weld_tolerance(const MeshDraft *draft) {
    const Spot *spots = draft_spots(draft);
    double reach = MESH_LEAST_LENGTH;
    for (int64_t i = 0; i < draft->spot_count; i++)
        reach = reach_of(spots[i]) > reach ? reach_of(spots[i]) : reach;
    // A side that is only the noise of double precision, as at the pole of a sphere, is to be closed.
    const double noise = 1e-14 * reach;
    double shortest = reach;
    const int32_t *corners = draft_corners(draft);
    for (int64_t c = 0; c < draft->cell_count; corners += draft_cells(draft)[c++].corner_count)
        for (int64_t k = 0, last = draft_cells(draft)[c].corner_count - 1;
             k < draft_cells(draft)[c].corner_count; last = k++) {
            const double side = reach_of(spot_minus(spots[corners[k]], spots[corners[last]]));
            shortest = side > noise && side < shortest ? side : shortest;
        }
    return fmax(noise, fmin(1e-6 * reach, 1e-2 * shortest));
}

// A hash table of the first spots, by the box of a lattice that each is in. The boxes are so much wider than
// the tolerance that a search seldom looks into a second.
typedef struct Welder {
    const Spot *spots;
    double tolerance, boxes_per_length;
    uint64_t mask;
    int32_t *slots; // a spot's index and 1; 0 if free
} Welder;

// The shift keeps round coordinates off the walls of the boxes.
static int64_t box_of(const Welder *welder, double coordinate) {
    const double place = coordinate * welder->boxes_per_length + 0.41;
    return (int64_t)place - (place < 0);
}

static uint64_t slot_of(const Welder *welder, int64_t x, int64_t y, int64_t z) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t hash = (((uint64_t)x * odd + (uint64_t)y) * odd + (uint64_t)z) * odd;
    return ((hash ^ hash >> 32) * odd >> 31) & welder->mask;
}

static int32_t find_in_box(const Welder *welder, Spot spot, uint64_t slot) {
    for (; welder->slots[slot]; slot = (slot + 1) & welder->mask)
        if (reach_of(spot_minus(welder->spots[welder->slots[slot] - 1], spot)) <= welder->tolerance)
            return welder->slots[slot] - 1;
    return -1;
}

static int32_t find_or_add(const Welder *welder, int32_t index) {
    const Spot spot = welder->spots[index];
    const double near = welder->tolerance;
    for (int64_t x = box_of(welder, spot.x - near); x <= box_of(welder, spot.x + near); x++)
        for (int64_t y = box_of(welder, spot.y - near); y <= box_of(welder, spot.y + near); y++)
            for (int64_t z = box_of(welder, spot.z - near); z <= box_of(welder, spot.z + near); z++) {
                const int32_t found = find_in_box(welder, spot, slot_of(welder, x, y, z));
                if (found >= 0)
                    return found;
            }
    uint64_t slot = slot_of(welder, box_of(welder, spot.x), box_of(welder, spot.y), box_of(welder, spot.z));
    while (welder->slots[slot])
        slot = (slot + 1) & welder->mask;
    welder->slots[slot] = index + 1;
    return index;
}

int64_t weld_spots(const Spot *spots, int64_t count, double tolerance, int32_t *same) {
    size_t size = 2;
    while (size < (size_t)count * 3 / 2 + 1)
        size *= 2;
    const Welder welder = {spots, tolerance, 1 / (37 * tolerance), size - 1, calloc(size, sizeof(int32_t))};
    if (!welder.slots)
        return -1;
    int64_t joined = 0;
    for (int32_t i = 0; i < count; i++) {
        same[i] = find_or_add(&welder, i);
        joined += same[i] != i;
    }
    free(welder.slots);
    return joined;
}
