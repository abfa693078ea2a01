#include "runtime/solve/sets/jacobian.h"

#include <stdlib.h>

bool set_jacobian_open(SetJacobian *jacobian, const Space *space) {
    jacobian->holding.space = *space;
    return pattern_find(&jacobian->pattern, &jacobian->holding);
}

void set_jacobian_close(SetJacobian *jacobian) {
    holding_release(&jacobian->holding);
}

static bool has_elements(const SetJacobian *jacobian) {
    return jacobian->holding.space.problem->element_tangent != NULL;
}

static bool make_room(SetJacobian *jacobian) {
    const Pattern *pattern = &jacobian->pattern;
    Holding *holding = &jacobian->holding;
    if (jacobian->values)
        return true;
    if (!(has_elements(jacobian) ? elements_open(&jacobian->elements, pattern, holding)
                                 : probes_open(&jacobian->probes, pattern, holding)))
        return false;
    jacobian->weights = holding_take(holding, pattern->size, sizeof(double));
    if (jacobian->weights)
        jacobian->values = holding_take(holding, pattern->starts[pattern->size], sizeof(double));
    return jacobian->values != NULL;
}

double set_jacobian_diagonal(const SetJacobian *jacobian, int32_t row) {
    const Pattern *pattern = &jacobian->pattern;
    int32_t i = pattern->starts[row];
    while (pattern->columns[i] != row)
        i++;
    return jacobian->values[i];
}

// ---- Weights, from the entries alone ----

static double link_size(const SetJacobian *jacobian, int32_t node, int32_t link) {
    const Pattern *pattern = &jacobian->pattern;
    double size = 0;
    for (int32_t row = pattern->first_rows[node]; link != COURANT_NONE && row < pattern->first_rows[node + 1];
         row++)
        for (int32_t k = 0; k < pattern_node_size(pattern, pattern->links[link]); k++)
            size += fabs(jacobian->values[pattern->starts[row] + pattern->offsets[link] + k]);
    return size;
}

static void weigh_node(const SetJacobian *jacobian, int32_t node, double weight) {
    for (int32_t row = jacobian->pattern.first_rows[node]; row < jacobian->pattern.first_rows[node + 1];
         row++)
        jacobian->weights[row] = weight;
}

// Two nodes' weights are in the ratio of their links to each other. A link that may be mere rounding is not
// followed. Gives the new length of the queue.
static int32_t weigh_neighbours(const SetJacobian *jacobian, int32_t node, int32_t *queue, int32_t length) {
    const Pattern *pattern = &jacobian->pattern;
    const double least = 1e-9 * link_size(jacobian, node, pattern_link(pattern, node, node));
    for (int32_t i = pattern->first_links[node]; i < pattern->first_links[node + 1]; i++) {
        const int32_t other = pattern->links[i];
        if (jacobian->weights[pattern->first_rows[other]] != 0)
            continue;
        const double there = link_size(jacobian, node, i);
        const double weight = jacobian->weights[pattern->first_rows[node]] * there /
                              link_size(jacobian, other, pattern_link(pattern, other, node));
        if (there > least && weight > 1e-100 && weight < 1e100) {
            weigh_node(jacobian, other, weight);
            queue[length++] = other;
        }
    }
    return length;
}

static bool weigh_by_links(const SetJacobian *jacobian) {
    const Pattern *pattern = &jacobian->pattern;
    Holding scratch = {.space = jacobian->holding.space};
    int32_t *queue = holding_take(&scratch, pattern->node_count, sizeof(int32_t));
    for (int32_t node = 0; node < pattern->node_count; node++)
        weigh_node(jacobian, node, 0);
    for (int32_t root = 0; queue && root < pattern->node_count; root++) {
        if (jacobian->weights[pattern->first_rows[root]] != 0)
            continue;
        weigh_node(jacobian, root, 1);
        queue[0] = root;
        for (int32_t i = 0, length = 1; i < length; i++)
            length = weigh_neighbours(jacobian, queue[i], queue, length);
    }
    holding_release(&scratch);
    return queue != NULL;
}

// ---- Symmetry ----

static bool is_stage(const SetJacobian *jacobian) {
    return jacobian->holding.space.problem->step_slot != COURANT_NONE;
}

// An equation may be written either way round, but a stage's mass is always positive.
static void orient_weights(const SetJacobian *jacobian, double trace) {
    for (int32_t row = 0; trace < 0 && !is_stage(jacobian) && row < jacobian->pattern.size; row++)
        jacobian->weights[row] *= -1;
}

static void apply_weights(const SetJacobian *jacobian) {
    const Pattern *pattern = &jacobian->pattern;
    double trace = 0;
    for (int32_t row = 0; row < pattern->size; row++)
        trace += jacobian->weights[row] * set_jacobian_diagonal(jacobian, row);
    orient_weights(jacobian, trace);
    for (int32_t row = 0; row < pattern->size; row++)
        for (int32_t i = pattern->starts[row]; i < pattern->starts[row + 1]; i++)
            jacobian->values[i] *= jacobian->weights[row];
}

typedef struct Comparison {
    bool averages;
    double skew, whole; // sums of squares
} Comparison;

static void compare_link(const SetJacobian *jacobian, int32_t node, int32_t link, Comparison *comparison) {
    const Pattern *pattern = &jacobian->pattern;
    const int32_t other = pattern->links[link], back = pattern_link(pattern, other, node);
    const int32_t *own_starts = pattern->starts + pattern->first_rows[node];
    const int32_t *other_starts = pattern->starts + pattern->first_rows[other];
    for (int32_t i = 0; i < pattern_node_size(pattern, node); i++)
        for (int32_t j = 0; j < pattern_node_size(pattern, other); j++) {
            double absent = 0, *entry = &jacobian->values[own_starts[i] + pattern->offsets[link] + j];
            double *mirror = back == COURANT_NONE
                                 ? &absent
                                 : &jacobian->values[other_starts[j] + pattern->offsets[back] + i];
            comparison->skew += (*entry - *mirror) * (*entry - *mirror);
            comparison->whole += *entry * *entry;
            if (comparison->averages)
                *entry = *mirror = back == COURANT_NONE ? 0 : (*entry + *mirror) / 2;
        }
}

// Each node is judged on its own scale, and the worst counts.
static double compare_with_transpose(const SetJacobian *jacobian, bool averages) {
    const Pattern *pattern = &jacobian->pattern;
    double worst = 0;
    for (int32_t node = 0; node < pattern->node_count; node++) {
        Comparison comparison = {.averages = averages};
        for (int32_t i = pattern->first_links[node]; i < pattern->first_links[node + 1]; i++)
            compare_link(jacobian, node, i, &comparison);
        if (!(comparison.skew <= worst * comparison.whole))
            worst = comparison.whole > 0 ? comparison.skew / comparison.whole : INFINITY;
    }
    return sqrt(worst);
}

bool set_jacobian_is_symmetric(const SetJacobian *jacobian) {
    return jacobian->asymmetry <= (space_is_single(&jacobian->holding.space) ? 1e-5 : 1e-11);
}

// ---- Assembling ----

static bool measure_elements(SetJacobian *jacobian, Vector *const scratch[2]) {
    if (!elements_measure(&jacobian->elements, scratch))
        return false;
    elements_weigh(&jacobian->elements, jacobian->weights);
    return true;
}

static bool assemble_weighted(SetJacobian *jacobian, Vector *const scratch[2]) {
    if (has_elements(jacobian)) {
        if (!measure_elements(jacobian, scratch))
            return false;
        elements_assemble(&jacobian->elements, jacobian->values);
    } else if (!probes_assemble(&jacobian->probes, &jacobian->pattern, scratch, jacobian->values) ||
               !weigh_by_links(jacobian)) {
        return false;
    }
    apply_weights(jacobian);
    jacobian->asymmetry = compare_with_transpose(jacobian, false);
    return true;
}

bool set_jacobian_assemble(SetJacobian *jacobian, Vector *const scratch[2]) {
    if (!make_room(jacobian) || !assemble_weighted(jacobian, scratch))
        return false;
    if (set_jacobian_is_symmetric(jacobian))
        compare_with_transpose(jacobian, true);
    return true;
}

bool set_jacobian_assemble_definite(SetJacobian *jacobian, Vector *const scratch[2]) {
    if (!make_room(jacobian))
        return false;
    if (!has_elements(jacobian) || !elements_can_be_definite(&jacobian->elements)) {
        if (!assemble_weighted(jacobian, scratch))
            return false;
        compare_with_transpose(jacobian, true);
        return true;
    }
    if (!measure_elements(jacobian, scratch))
        return false;
    if (!is_stage(jacobian))
        orient_weights(jacobian, elements_trace(&jacobian->elements, jacobian->weights));
    jacobian->asymmetry = elements_asymmetry(&jacobian->elements, jacobian->weights);
    elements_assemble_definite(&jacobian->elements, jacobian->weights, jacobian->values);
    return true;
}

double set_jacobian_cost(const SetJacobian *jacobian) {
    if (has_elements(jacobian))
        return 4.0 * COURANT_MAX_ENDS * jacobian->pattern.places->field_count;
    return 2.0 * jacobian->probes.colour_count * jacobian->probes.most_fields;
}
