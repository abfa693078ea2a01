#include "runtime/solve/sets/probes.h"

#include <string.h>

#include "runtime/solve/algebra/operator.h"

// The nodes whose equations read each node.
typedef struct Readers {
    int32_t *starts, *nodes;
} Readers;

static bool find_readers(Readers *readers, const Pattern *pattern, Holding *holding) {
    const int32_t link_count = pattern->first_links[pattern->node_count];
    readers->starts = holding_take(holding, pattern->node_count + 1, sizeof(int32_t));
    readers->nodes = holding_take(holding, link_count, sizeof(int32_t));
    if (!readers->starts || !readers->nodes)
        return false;
    for (int32_t i = 0; i < link_count; i++)
        readers->starts[pattern->links[i]]++;
    for (int32_t node = 0; node < pattern->node_count; node++)
        readers->starts[node + 1] += readers->starts[node];
    for (int32_t node = 0; node < pattern->node_count; node++)
        for (int32_t i = pattern->first_links[node]; i < pattern->first_links[node + 1]; i++)
            readers->nodes[--readers->starts[pattern->links[i]]] = node;
    return true;
}

// `barred` has for each colour one more than the latest node that could not have it.
static int32_t first_free_colour(const Probes *probes, const Pattern *pattern, const Readers *readers,
                                 int32_t node, int32_t *barred) {
    for (int32_t i = readers->starts[node]; i < readers->starts[node + 1]; i++) {
        const int32_t reader = readers->nodes[i];
        for (int32_t k = pattern->first_links[reader]; pattern->links[k] < node; k++)
            barred[probes->colours[pattern->links[k]]] = node + 1;
    }
    int32_t colour = 0;
    while (barred[colour] == node + 1)
        colour++;
    return colour;
}

bool probes_open(Probes *probes, const Pattern *pattern, Holding *holding) {
    Holding scratch = {.space = holding->space};
    Readers readers;
    *probes = (Probes){.colours = holding_take(holding, pattern->node_count, sizeof(int32_t)),
                       .list = holding_take(holding, pattern->size, sizeof(double))};
    int32_t *barred = holding_take(&scratch, pattern->node_count, sizeof(int32_t));
    const bool has_room =
        probes->colours && probes->list && barred && find_readers(&readers, pattern, &scratch);
    for (int32_t node = 0; has_room && node < pattern->node_count; node++) {
        probes->colours[node] = first_free_colour(probes, pattern, &readers, node, barred);
        probes->colour_count = (int32_t)index_max(probes->colour_count, probes->colours[node] + 1);
        probes->most_fields = (int32_t)index_max(probes->most_fields, pattern_node_size(pattern, node));
    }
    holding_release(&scratch);
    return has_room;
}

typedef struct Probe {
    int32_t colour, rank;
} Probe;

static bool is_probed(const Probes *probes, const Pattern *pattern, Probe probe, int32_t node) {
    return probes->colours[node] == probe.colour && probe.rank < pattern_node_size(pattern, node);
}

static void keep_responses(const Probes *probes, const Pattern *pattern, Probe probe, double *values) {
    for (int32_t node = 0; node < pattern->node_count; node++)
        for (int32_t i = pattern->first_links[node]; i < pattern->first_links[node + 1]; i++) {
            if (!is_probed(probes, pattern, probe, pattern->links[i]))
                continue;
            for (int32_t row = pattern->first_rows[node]; row < pattern->first_rows[node + 1]; row++)
                values[pattern->starts[row] + pattern->offsets[i] + probe.rank] = probes->list[row];
            break;
        }
}

bool probes_assemble(const Probes *probes, const Pattern *pattern, Vector *const scratch[2], double *values) {
    for (Probe probe = {0}; probe.colour < probes->colour_count; probe.colour++)
        for (probe.rank = 0; probe.rank < probes->most_fields; probe.rank++) {
            memset(probes->list, 0, (size_t)pattern->size * sizeof(double));
            for (int32_t node = 0; node < pattern->node_count; node++)
                if (is_probed(probes, pattern, probe, node))
                    probes->list[pattern->first_rows[node] + probe.rank] = 1;
            pattern_scatter(pattern, probes->list, scratch[0]);
            if (!operator_apply(pattern->space, false, scratch[0], scratch[1]))
                return false;
            pattern_gather(pattern, scratch[1], probes->list);
            keep_responses(probes, pattern, probe, values);
        }
    return true;
}
