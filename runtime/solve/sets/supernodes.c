#include "runtime/solve/sets/supernodes.h"

#include <stdlib.h>

#include "runtime/solve/algebra/libraries.h"

typedef struct Planner {
    Supernodes *plan;
    const Pattern *pattern;
    Holding *holding, scratch;
    int32_t *owners; // by column: its supernode
} Planner;

// ---- CHOLMOD's analysis, of the nodes ----

static cholmod_factor *analyse(const SuiteSparse *library, const Pattern *pattern, cholmod_common *common) {
    const size_t size = (size_t)pattern->node_count;
    cholmod_sparse graph = {.nrow = size,
                            .ncol = size,
                            .nzmax = (size_t)pattern->first_links[size],
                            .p = pattern->first_links,
                            .i = pattern->links,
                            .stype = 1,
                            .itype = CHOLMOD_INT,
                            .xtype = CHOLMOD_PATTERN,
                            .dtype = CHOLMOD_DOUBLE,
                            .sorted = true,
                            .packed = true};
    common->print = 0;
    common->supernodal = CHOLMOD_SUPERNODAL;
    common->nmethods = 2;
    common->method[0].ordering = CHOLMOD_AMD;
    common->method[1].ordering = CHOLMOD_METIS;
    for (int i = 0; i < 3; i++) // these count nodes here, and are meant for columns
        common->nrelax[i] = common->nrelax[i] * size / (size_t)pattern->size;
    common->zrelax[0] = 0.3;
    return library->cholmod_analyze(&graph, common);
}

static void expand_supernode(Planner *planner, const cholmod_factor *shape, const int32_t *first_columns,
                             int32_t number, int32_t **room) {
    const int *firsts = shape->super, *starts = shape->pi, *nodes = shape->s;
    Supernode *node = &planner->plan->items[number];
    *node = (Supernode){.first_column = first_columns[firsts[number]],
                        .width = first_columns[firsts[number + 1]] - first_columns[firsts[number]],
                        .rows = *room,
                        .start = planner->plan->entry_count};
    for (int i = starts[number]; i < starts[number + 1]; i++)
        for (int32_t column = first_columns[nodes[i]]; column < first_columns[nodes[i] + 1]; column++)
            node->rows[node->height++] = column;
    const int64_t padded = supernode_tile_count(node) * TILE;
    for (int64_t i = node->height; i < padded; i++)
        node->rows[i] = node->first_column;
    node->sums = node->rows + padded;
    *room += 2 * padded;
    for (int32_t i = 0; i < node->width; i++) {
        planner->owners[node->first_column + i] = number;
        planner->plan->operations += (double)(node->height - i) * (node->height - i);
    }
    planner->plan->entry_count += padded * node->width;
}

static bool expand(Planner *planner, const cholmod_factor *shape) {
    const Pattern *pattern = planner->pattern;
    Supernodes *plan = planner->plan;
    const int *order = shape->Perm, *starts = shape->pi, *nodes = shape->s;
    int32_t *first_columns = holding_take(&planner->scratch, pattern->node_count + 1, sizeof(int32_t));
    int64_t row_count = (int64_t)shape->nsuper * TILE;
    for (int i = 0; i < starts[shape->nsuper]; i++)
        row_count += pattern_node_size(pattern, order[nodes[i]]);
    int32_t *room = holding_take(planner->holding, 2 * row_count, sizeof(int32_t));
    plan->order = holding_take(planner->holding, pattern->size, sizeof(int32_t));
    plan->items = holding_take(planner->holding, (int64_t)shape->nsuper, sizeof(Supernode));
    planner->owners = holding_take(&planner->scratch, pattern->size, sizeof(int32_t));
    if (!first_columns || !room || !plan->order || !plan->items || !planner->owners)
        return false;
    for (int32_t i = 0; i < pattern->node_count; i++) {
        for (int32_t row = pattern->first_rows[order[i]]; row < pattern->first_rows[order[i] + 1]; row++)
            plan->order[plan->size++] = row;
        first_columns[i + 1] = plan->size;
    }
    for (plan->count = 0; plan->count < (int32_t)shape->nsuper; plan->count++)
        expand_supernode(planner, shape, first_columns, plan->count, &room);
    return true;
}

// A shape that CHOLMOD has no memory for is as good as too dear.
static bool find_shape(Planner *planner) {
    const SuiteSparse *library = library_suitesparse();
    if (!library)
        return true;
    cholmod_common common;
    library->cholmod_start(&common);
    cholmod_factor *shape = analyse(library, planner->pattern, &common);
    const bool is_done = !shape || !shape->is_super || expand(planner, shape);
    library->cholmod_free_factor(&shape, &common);
    library->cholmod_finish(&common);
    return is_done;
}

// ---- Who updates whom ----

// It only counts them, until there is room.
static void list_updates(const Planner *planner, int32_t number) {
    const Supernode *source = &planner->plan->items[number];
    for (int32_t first = source->width, end = first; first < source->height; first = end) {
        Supernode *target = &planner->plan->items[planner->owners[source->rows[first]]];
        while (end < source->height && source->rows[end] < target->first_column + target->width)
            end++;
        if (target->updates) {
            target->updates[target->update_count] = (Update){number, first, end};
            target->operations +=
                (double)(end - first) * (2 * source->height - first - end) * (source->width + 4);
        }
        target->update_count++;
    }
}

static bool find_updates(const Planner *planner) {
    const Supernodes *plan = planner->plan;
    int64_t count = 0;
    for (int32_t i = 0; i < plan->count; i++) {
        list_updates(planner, i);
        count += plan->items[i].update_count;
    }
    Update *room = holding_take(planner->holding, count, sizeof(Update));
    for (Supernode *node = plan->items; room && node < plan->items + plan->count; node++) {
        node->updates = room;
        room += node->update_count;
        node->update_count = 0;
        node->operations = (double)node->width * node->width * node->height;
    }
    for (int32_t i = 0; room && i < plan->count; i++)
        list_updates(planner, i);
    return room != NULL;
}

// ---- Where the matrix goes ----

static int compare_rows(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static int64_t home_of(const Planner *planner, int32_t row, int32_t column) {
    const Supernode *node = &planner->plan->items[planner->owners[column]];
    const int32_t *found = bsearch(&row, node->rows, (size_t)node->height, sizeof row, compare_rows);
    if (!found)
        return COURANT_NONE;
    return node->start + supernode_row_offset(node, found - node->rows) +
           (int64_t)TILE * (column - node->first_column);
}

static bool find_homes(Planner *planner) {
    const Pattern *pattern = planner->pattern;
    Supernodes *plan = planner->plan;
    int32_t *places = holding_take(&planner->scratch, plan->size, sizeof(int32_t));
    plan->homes = holding_take(planner->holding, pattern->starts[plan->size], sizeof(int64_t));
    if (!places || !plan->homes)
        return false;
    for (int32_t i = 0; i < plan->size; i++)
        places[plan->order[i]] = i;
    for (int32_t row = 0; row < plan->size; row++)
        for (int32_t i = pattern->starts[row]; i < pattern->starts[row + 1]; i++) {
            const int32_t other = places[pattern->columns[i]];
            plan->homes[i] = other < places[row] ? COURANT_NONE : home_of(planner, other, places[row]);
        }
    return true;
}

// ---- Branches ----

static int32_t parent_of(const Planner *planner, const Supernode *node) {
    return node->height > node->width ? planner->owners[node->rows[node->width]] : COURANT_NONE;
}

// Each subtree that is small enough goes to the branch that has the least so far. The number of threads has
// no say in this, since it settles the order of a solve's sums.
static bool choose_branches(Planner *planner) {
    Supernodes *plan = planner->plan;
    double *below = holding_take(&planner->scratch, plan->count, sizeof(double));
    if (!below)
        return false;
    double total = 0, loads[BRANCHES] = {0};
    for (int32_t i = 0; i < plan->count; i++) {
        total += plan->items[i].operations;
        below[i] += plan->items[i].operations;
        if (parent_of(planner, &plan->items[i]) != COURANT_NONE)
            below[parent_of(planner, &plan->items[i])] += below[i];
    }
    for (int32_t i = plan->count - 1; i >= 0; i--) {
        const int32_t parent = parent_of(planner, &plan->items[i]);
        int32_t branch = parent == COURANT_NONE ? COURANT_NONE : plan->items[parent].branch;
        if (branch == COURANT_NONE && below[i] <= total / BRANCHES) {
            branch = 0;
            for (int32_t other = 1; other < BRANCHES; other++)
                branch = loads[other] < loads[branch] ? other : branch;
            loads[branch] += below[i];
        }
        plan->items[i].branch = branch;
    }
    return true;
}

static bool list_members(Planner *planner) {
    Supernodes *plan = planner->plan;
    plan->members = holding_take(planner->holding, plan->count, sizeof(int32_t));
    for (int32_t branch = 0, count = 0; plan->members && branch <= BRANCHES; branch++) {
        for (int32_t i = 0; i < plan->count; i++)
            if (plan->items[i].branch == (branch < BRANCHES ? branch : COURANT_NONE))
                plan->members[count++] = i;
        plan->first_members[branch + 1] = count;
    }
    return plan->members != NULL;
}

static bool direct_sums(Planner *planner) {
    Supernodes *plan = planner->plan;
    int32_t *ranks = holding_take(&planner->scratch, plan->size, sizeof(int32_t));
    plan->trunk_columns = holding_take(planner->holding, plan->size, sizeof(int32_t));
    if (!ranks || !plan->trunk_columns)
        return false;
    for (int32_t column = 0; column < plan->size; column++) {
        const bool is_in_trunk = plan->items[planner->owners[column]].branch == COURANT_NONE;
        ranks[column] = is_in_trunk ? plan->trunk_width : COURANT_NONE;
        if (is_in_trunk)
            plan->trunk_columns[plan->trunk_width++] = column;
    }
    for (const Supernode *node = plan->items; node < plan->items + plan->count; node++)
        for (int64_t i = 0; i < supernode_tile_count(node) * TILE; i++)
            node->sums[i] = node->branch == COURANT_NONE || ranks[node->rows[i]] == COURANT_NONE
                                ? node->rows[i]
                                : plan->size + node->branch * plan->trunk_width + ranks[node->rows[i]];
    return true;
}

bool supernodes_find(Supernodes *supernodes, const Pattern *pattern, Holding *holding,
                     double most_operations) {
    *supernodes = (Supernodes){0};
    Planner planner = {
        .plan = supernodes, .pattern = pattern, .holding = holding, .scratch = {.space = holding->space}};
    bool is_done = find_shape(&planner);
    if (supernodes->operations > most_operations)
        supernodes->count = 0;
    if (is_done && supernodes->count > 0)
        is_done = find_updates(&planner) && find_homes(&planner) && choose_branches(&planner) &&
                  list_members(&planner) && direct_sums(&planner);
    holding_release(&planner.scratch);
    return is_done;
}
