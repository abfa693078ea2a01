#include "runtime/domain/rim.h"

#include <math.h>

// Edges are sorted, and each has its lesser end first.
static int64_t edge_between(const DomainSet *edges, int32_t one, int32_t other) {
    const int32_t a = one < other ? one : other, b = one < other ? other : one;
    int64_t low = 0, high = edges->count - 1;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (edges->ends[0][middle] < a || (edges->ends[0][middle] == a && edges->ends[1][middle] < b))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// What is left of the way from the tip to the side, without its part along the side, points outward.
static void take_side(const Domain *domain, int32_t from, int32_t to, int32_t tip, double *vectors) {
    const DomainSet *edges = &domain->sets[COURANT_EDGES];
    double side[3], away[3], side_square = 0, along = 0, away_square = 0;
    for (int axis = 0; axis < 3; axis++) {
        side[axis] = domain->rest[axis][to] - domain->rest[axis][from];
        away[axis] = domain->rest[axis][from] - domain->rest[axis][tip];
        side_square += side[axis] * side[axis];
        along += side[axis] * away[axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        away[axis] -= side[axis] * along / side_square;
        away_square += away[axis] * away[axis];
    }
    const int64_t edge = edge_between(edges, from, to);
    for (int axis = 0; axis < 3; axis++)
        vectors[(axis * edges->count) + edge] = away[axis] * sqrt(side_square / away_square);
}

void rim_find_vectors(const Domain *domain, double *vectors) {
    const DomainSet *edges = &domain->sets[COURANT_EDGES], *hinges = &domain->sets[COURANT_HINGES];
    const DomainSet *triangles = &domain->sets[COURANT_TRIANGLES];
    const bool *is_on_rim = domain->is_on_boundary;
    for (int64_t i = 0; i < triangles->count; i++)
        for (int end = 0; end < 3; end++) {
            const int32_t from = triangles->ends[end][i], to = triangles->ends[(end + 1) % 3][i];
            if (is_on_rim[from] && is_on_rim[to])
                take_side(domain, from, to, triangles->ends[(end + 2) % 3][i], vectors);
        }
    // An inner edge may join two vertices of the rim too.
    for (int64_t i = 0; i < hinges->count; i++)
        for (int axis = 0; is_on_rim[hinges->ends[0][i]] && axis < 3; axis++)
            vectors[(axis * edges->count) + edge_between(edges, hinges->ends[0][i], hinges->ends[1][i])] = 0;
}
