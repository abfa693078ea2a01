// Ears are clipped to find some triangulation, whose diagonals are then flipped while that improves it.
#include "runtime/io/mesh/polygon.h"

#include <stdlib.h>

typedef struct Corner {
    double x, y;
    int before, after; // on the ring that is left
    int outer_side;    // the side of a clipped triangle that lies along the way to `after`; or -1
    bool is_clipped, is_no_ear;
} Corner;

// Side s of triangle s / 3 runs from its corner to that of the next side.
typedef struct PolygonSide {
    int corner, twin;
    bool is_waiting;
} PolygonSide;

struct PolygonCutter {
    Corner *corners;
    PolygonSide *sides;
    int *list; // first the corners that are not convex, and later the sides that wait to be looked at
    int side_count, list_count;
};

static const double LEAST_SINE = 1e-10; // a corner that turns by less is straight

PolygonCutter *polygon_cutter_new(int most_corners) {
    PolygonCutter *cutter = calloc(1, sizeof *cutter);
    if (!cutter)
        return NULL;
    cutter->corners = calloc((size_t)most_corners, sizeof *cutter->corners);
    cutter->sides = calloc(3 * (size_t)most_corners, sizeof *cutter->sides);
    cutter->list = calloc(3 * (size_t)most_corners, sizeof *cutter->list);
    if (cutter->corners && cutter->sides && cutter->list)
        return cutter;
    polygon_cutter_free(cutter);
    return NULL;
}

void polygon_cutter_free(PolygonCutter *cutter) {
    if (cutter) {
        free(cutter->corners);
        free(cutter->sides);
        free(cutter->list);
    }
    free(cutter);
}

// The angle at `apex` from a to b, counterclockwise; by its sine and cosine, which are 0 if it has no arm.
typedef struct Angle {
    double sine, cosine;
} Angle;

static Angle angle_at(const Corner *apex, const Corner *a, const Corner *b) {
    const double ax = a->x - apex->x, ay = a->y - apex->y, bx = b->x - apex->x, by = b->y - apex->y;
    const double arms = sqrt((ax * ax + ay * ay) * (bx * bx + by * by));
    return arms > 0 ? (Angle){(ax * by - ay * bx) / arms, (ax * bx + ay * by) / arms} : (Angle){0};
}

// Lays the polygon in the plane across its area vector, where it runs counterclockwise.
static PolygonCut project(PolygonCutter *cutter, const Spot *spots, const int32_t *corners, int count) {
    Spot area = {0}, longest = {0};
    double unsigned_area = 0;
    for (int i = 1; i < count; i++) {
        const Spot arm = spot_minus(spots[corners[i]], spots[corners[0]]);
        const Spot piece = spot_cross(arm, spot_minus(spots[corners[(i + 1) % count]], spots[corners[0]]));
        area = spot_plus(area, piece);
        unsigned_area += spot_norm(piece);
        longest = spot_dot(arm, arm) > spot_dot(longest, longest) ? arm : longest;
    }
    const double least = 1e-12 * spot_dot(longest, longest);
    if (spot_norm(area) <= least || spot_norm(longest) < MESH_LEAST_LENGTH)
        return unsigned_area > 2 * least ? POLYGON_CROSSED : POLYGON_FLAT;
    const Spot normal = spot_unit(area);
    const Spot up = spot_unit(spot_cross(normal, fabs(normal.x) < 0.7 ? (Spot){1, 0, 0} : (Spot){0, 1, 0}));
    const Spot right = spot_cross(up, normal);
    for (int i = 0; i < count; i++) {
        const Spot arm = spot_minus(spots[corners[i]], spots[corners[0]]);
        cutter->corners[i].x = spot_dot(arm, right);
        cutter->corners[i].y = spot_dot(arm, up);
    }
    return POLYGON_CUT;
}

// ---- Ears ----

static void start_ring(PolygonCutter *cutter, int count) {
    cutter->side_count = cutter->list_count = 0;
    for (int i = 0; i < count; i++) {
        Corner *corner = &cutter->corners[i];
        *corner = (Corner){corner->x, corner->y, (i + count - 1) % count, (i + 1) % count, .outer_side = -1};
    }
}

static bool is_convex(const Corner *corners, int i) {
    return angle_at(&corners[i], &corners[corners[i].after], &corners[corners[i].before]).sine > LEAST_SINE;
}

static bool is_right_of(const Corner *from, const Corner *to, const Corner *point) {
    const double x = to->x - from->x, y = to->y - from->y;
    return x * (point->y - from->y) - y * (point->x - from->x) < -LEAST_SINE * (x * x + y * y);
}

static bool separates(const Corner *from, const Corner *to, const Corner *p, const Corner *q) {
    return is_right_of(from, to, p) ? is_right_of(to, from, q)
                                    : is_right_of(from, to, q) && is_right_of(to, from, p);
}

// Ears can be found even in a pentagram.
static bool has_crossing(const Corner *corners, int count) {
    for (int i = 2; i < count; i++) {
        const Corner *a = &corners[i], *b = &corners[(i + 1) % count];
        for (const Corner *c = corners; c + 1 < a; c++)
            if (separates(a, b, c, c + 1) && separates(c, c + 1, a, b))
                return true;
    }
    return false;
}

// A polygon with a hole comes twice to each end of the cut that leads there.
static bool coincide(const Corner *a, const Corner *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(const PolygonCutter *cutter, int i) {
    const Corner *b = &cutter->corners[i], *a = &cutter->corners[b->before], *c = &cutter->corners[b->after];
    if (!is_convex(cutter->corners, i))
        return false;
    for (int j = 0; j < cutter->list_count; j++) {
        const Corner *other = &cutter->corners[cutter->list[j]];
        if (!other->is_clipped && !is_right_of(c, a, other) && !is_right_of(a, b, other) &&
            !is_right_of(b, c, other) && !coincide(other, a) && !coincide(other, b) && !coincide(other, c))
            return false;
    }
    return true;
}

static void set_side(PolygonCutter *cutter, int side, int corner, int twin) {
    cutter->sides[side].corner = corner;
    cutter->sides[side].twin = twin;
    if (twin >= 0)
        cutter->sides[twin].twin = side;
}

static void clip(PolygonCutter *cutter, int i, bool is_last) {
    Corner *b = &cutter->corners[i], *a = &cutter->corners[b->before], *c = &cutter->corners[b->after];
    set_side(cutter, cutter->side_count++, b->before, a->outer_side);
    set_side(cutter, cutter->side_count++, i, b->outer_side);
    set_side(cutter, cutter->side_count++, b->after, is_last ? c->outer_side : -1);
    a->outer_side = cutter->side_count - 1;
    a->after = b->after;
    c->before = b->before;
    a->is_no_ear = c->is_no_ear = false;
    b->is_clipped = true;
}

// Passing over a corner after each ear halves the ring in each round, which leaves few diagonals to flip.
static bool clip_ears(PolygonCutter *cutter, int count) {
    Corner *corners = cutter->corners;
    start_ring(cutter, count);
    for (int i = 0; i < count; i++)
        if (!is_convex(corners, i))
            cutter->list[cutter->list_count++] = i;
    int i = 1;
    for (int left = count, misses = 0; left > 3; i = corners[i].after) {
        if (!corners[i].is_no_ear && is_ear(cutter, i)) {
            clip(cutter, i, false);
            left--;
            misses = 0;
            i = left > 3 ? corners[i].after : i;
        } else if (++misses > 2 * left) {
            return false;
        } else {
            corners[i].is_no_ear = misses < left / 2; // before giving up, all are tried afresh
        }
    }
    clip(cutter, i, true);
    return angle_at(&corners[i], &corners[corners[i].after], &corners[corners[i].before]).sine > -LEAST_SINE;
}

// ---- Flips ----

static int next_side(int side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

static void add_waiting(PolygonCutter *cutter, int side) {
    if (cutter->sides[side].twin >= 0 && !cutter->sides[side].is_waiting) {
        cutter->sides[side].is_waiting = true;
        cutter->list[cutter->list_count++] = side;
    }
}

// The triangles a b c and b a d become a d c and b c d if their angles at c and d come to more than a half
// turn. The margin keeps the first diagonal of a rectangle whose corners were rounded.
static void flip_if_better(PolygonCutter *cutter, int ab) {
    const int ba = cutter->sides[ab].twin;
    if (ba < 0)
        return;
    const int bc = next_side(ab), ca = next_side(bc), ad = next_side(ba), db = next_side(ad);
    const PolygonSide old_bc = cutter->sides[bc], old_ad = cutter->sides[ad];
    const int c = cutter->sides[ca].corner, d = cutter->sides[db].corner;
    const Corner *corners = cutter->corners, *a = &corners[old_ad.corner], *b = &corners[old_bc.corner];
    const Angle at_c = angle_at(&corners[c], a, b), at_d = angle_at(&corners[d], b, a);
    const double sine = at_c.sine * at_d.cosine + at_c.cosine * at_d.sine;
    if (sine >= -1e-3 * (fabs(at_c.sine) + fabs(at_d.sine)) ||
        angle_at(a, &corners[d], &corners[c]).sine <= 0 || angle_at(b, &corners[c], &corners[d]).sine <= 0)
        return;
    set_side(cutter, ab, old_ad.corner, old_ad.twin);
    set_side(cutter, ba, old_bc.corner, old_bc.twin);
    set_side(cutter, bc, d, ad);
    set_side(cutter, ad, c, bc);
    for (int k = 0; k < 4; k++)
        add_waiting(cutter, (int[]){ab, ba, ca, db}[k]);
}

// Exact arithmetic needs fewer flips than there are pairs of corners. The limit holds rounding to that.
static void improve(PolygonCutter *cutter, int count) {
    cutter->list_count = 0;
    for (int side = 0; side < cutter->side_count; side++) {
        cutter->sides[side].is_waiting = false;
        if (cutter->sides[side].twin > side)
            add_waiting(cutter, side);
    }
    for (int64_t tries = 0; cutter->list_count > 0 && tries < 3 * (int64_t)count * count; tries++) {
        const int side = cutter->list[--cutter->list_count];
        cutter->sides[side].is_waiting = false;
        flip_if_better(cutter, side);
    }
}

// ---- Twisted polygons ----

static bool is_planar(const Spot *spots, const int32_t *corners, int count) {
    Spot far = {0}, normal = {0};
    for (int i = 1; i < count; i++) {
        const Spot arm = spot_minus(spots[corners[i]], spots[corners[0]]);
        far = spot_norm(arm) > spot_norm(far) ? arm : far;
    }
    for (int i = 1; i < count; i++) {
        const Spot across = spot_cross(far, spot_minus(spots[corners[i]], spots[corners[0]]));
        normal = spot_norm(across) > spot_norm(normal) ? across : normal;
    }
    for (int i = 1; i < count; i++)
        if (fabs(spot_dot(normal, spot_minus(spots[corners[i]], spots[corners[0]]))) >
            1e-4 * spot_norm(normal) * spot_norm(far))
            return false;
    return true;
}

static double plumpness(Spot a, Spot b, Spot c) {
    const Spot ab = spot_minus(b, a), bc = spot_minus(c, b), ca = spot_minus(a, c);
    const double squares = spot_dot(ab, ab) + spot_dot(bc, bc) + spot_dot(ca, ca);
    return squares > 0 ? spot_norm(spot_cross(ab, bc)) / squares : 0;
}

// Clips the plumpest ear in space each time. Of four corners, the triangle that is left counts too.
static void clip_in_space(PolygonCutter *cutter, const Spot *spots, const int32_t *corners, int count) {
    const Corner *ring = cutter->corners;
    start_ring(cutter, count);
    for (int left = count, i = 1; left >= 3; left--) {
        int best = i;
        double most = -1;
        for (int k = 0; k < left; k++, i = ring[i].after) {
            const Spot a = spots[corners[ring[i].before]], c = spots[corners[ring[i].after]];
            double score = plumpness(a, spots[corners[i]], c);
            if (left == 4)
                score = fmin(score, plumpness(c, spots[corners[ring[ring[i].after].after]], a));
            best = score > most ? i : best;
            most = fmax(most, score);
        }
        clip(cutter, best, left == 3);
        i = ring[best].after;
    }
}

PolygonCut polygon_cut(PolygonCutter *cutter, const Spot *spots, const int32_t *corners, int count,
                       Elements *triangles) {
    PolygonCut verdict = project(cutter, spots, corners, count);
    if (verdict == POLYGON_FLAT)
        return verdict;
    if (verdict == POLYGON_CUT && !has_crossing(cutter->corners, count) && clip_ears(cutter, count)) {
        improve(cutter, count);
    } else if (is_planar(spots, corners, count)) {
        return POLYGON_CROSSED;
    } else {
        clip_in_space(cutter, spots, corners, count);
        verdict = POLYGON_TWISTED;
    }
    for (const PolygonSide *side = cutter->sides; side < cutter->sides + cutter->side_count; side += 3)
        elements_add(triangles, (int32_t[]){corners[side[0].corner], corners[side[1].corner],
                                            corners[side[2].corner], 0});
    return verdict;
}
