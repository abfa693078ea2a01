// Order conditions by rooted trees, after Butcher. A kick-drift method is a pair of tableaux that feed
// each other, so its trees alternate between the two. In an IMEX pair either may follow either, and
// a Runge-Kutta method has only one.
#include "compiler/model/method.h"

#include <math.h>

// Coefficients copied from print with ten digits or more pass; a wrong digit before that does not.
static const double CONDITION_TOLERANCE = 2e-10;

typedef struct Tableau {
    double a[MAX_STAGES][MAX_STAGES];
    double b[MAX_STAGES];
} Tableau;

typedef struct Tree {
    int order;
    int last_branch; // index of the tree that was grafted on last; grafts only go upward, so none repeats
    double density;
    int root;                   // the tableau there
    double weights[MAX_STAGES]; // its elementary weights at each stage
} Tree;

typedef struct Forest {
    Arena *arena;
    int stages;
    Tableau tableaux[2];
    bool alternates;
    LIST(Tree) trees;
} Forest;

// An IMEX pair's two tableaux share `b_hat`.
static void fill_tableaux(Forest *forest, const Method *method, const double *weights) {
    const double *other_a = method->a_explicit ? method->a_explicit : method->a;
    const double *other_b = method->b_explicit && weights == method->b ? method->b_explicit : weights;
    for (int i = 0; i < method->stages; i++) {
        forest->tableaux[0].b[i] = weights ? weights[i] : method->kick[i];
        forest->tableaux[1].b[i] = weights ? other_b[i] : method->drift[i];
        for (int j = 0; j < method->stages; j++) {
            forest->tableaux[0].a[i][j] =
                weights ? method->a[(i * method->stages) + j] : method->kick[j] * (j <= i);
            forest->tableaux[1].a[i][j] =
                weights ? other_a[(i * method->stages) + j] : method->drift[j] * (j < i);
        }
    }
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static Tree graft(const Forest *forest, int stem_index, int branch_index) {
    const Tree *stem = &forest->trees.items[stem_index];
    const Tree *branch = &forest->trees.items[branch_index];
    Tree tree = {.order = stem->order + branch->order, .last_branch = branch_index, .root = stem->root};
    tree.density = stem->density * branch->density * tree.order / stem->order;
    for (int i = 0; i < forest->stages; i++)
        tree.weights[i] =
            stem->weights[i] * dot(forest->tableaux[branch->root].a[i], branch->weights, forest->stages);
    return tree;
}

static void grow(Forest *forest, int order) {
    const int count = forest->trees.count;
    for (int stem = 0; stem < count; stem++)
        for (int branch = forest->trees.items[stem].last_branch; branch < count; branch++)
            if (forest->trees.items[stem].order + forest->trees.items[branch].order == order &&
                !(forest->alternates && forest->trees.items[stem].root == forest->trees.items[branch].root))
                PUSH(forest->arena, forest->trees, graft(forest, stem, branch));
}

static bool meets_condition(const Forest *forest, const Tree *tree, OrderCheck *check) {
    check->found = dot(forest->tableaux[tree->root].b, tree->weights, forest->stages);
    check->wanted = 1 / tree->density;
    return fabs(check->found - check->wanted) <= CONDITION_TOLERANCE;
}

OrderCheck method_check_order(Arena *arena, const Method *method, const double *weights) {
    Forest *forest = NEW(arena, Forest);
    forest->arena = arena;
    forest->stages = method->stages;
    fill_tableaux(forest, method, weights);
    Tree seed = {.order = 1, .density = 1};
    for (int i = 0; i < method->stages; i++)
        seed.weights[i] = 1;
    forest->alternates = !weights;
    for (; seed.root < (!weights || method->a_explicit ? 2 : 1); seed.root++)
        PUSH(arena, forest->trees, seed);

    OrderCheck check = {0};
    for (int next = 0; check.order < HIGHEST_CHECKED_ORDER; check.order++) {
        grow(forest, check.order + 1);
        for (; next < forest->trees.count; next++)
            if (!meets_condition(forest, &forest->trees.items[next], &check))
                return check;
    }
    return check;
}

double method_stage_time(const Method *method, int stage) {
    long double sum = 0;
    for (int j = 0; j < method->stages; j++)
        sum += method->a[(stage * method->stages) + j];
    // Rounding must not carry a last stage past the end of its step, where the equations may jump.
    return fabsl(sum - 1) < CONDITION_TOLERANCE ? 1 : (double)sum;
}

bool method_overrates_stiff_error(const Method *method) {
    const double z = -1e6;
    double values[MAX_STAGES] = {0};
    double estimate = 0;
    for (int i = 0; i < method->stages; i++) {
        const double *row = &method->a[(size_t)i * (size_t)method->stages];
        values[i] = (1 + (z * dot(row, values, i))) / (1 - (z * row[i]));
        estimate += z * (method->b[i] - method->b_hat[i]) * values[i];
    }
    return fabs(estimate) > 100;
}

// The coefficient of z^k is b·A^(k-1)·1.
const double *method_amplification(Arena *arena, const Method *method) {
    const int stages = method->stages;
    double *coefficients = NEW_ARRAY(arena, double, stages + 1);
    double power[MAX_STAGES] = {0};
    for (int i = 0; i < stages; i++)
        power[i] = 1;
    coefficients[0] = 1;
    for (int k = 1; k <= stages; k++) {
        coefficients[k] = dot(method->b, power, stages);
        for (int i = stages - 1; i >= 0; i--)
            power[i] = dot(&method->a[(size_t)i * (size_t)stages], power, i);
    }
    return coefficients;
}

// One step's matrix for q'' = -q has determinant 1, so it is stable while its trace is within ±2.
static bool oscillates_stably(const Method *method, double step) {
    double q[2] = {1, 0};
    double v[2] = {0, 1};
    for (int stage = 0; stage < method->stages; stage++) {
        for (int column = 0; column < 2; column++) {
            v[column] -= method->kick[stage] * step * q[column];
            q[column] += method->drift[stage] * step * v[column];
        }
    }
    return fabs(q[0] + v[1]) <= 2;
}

double method_oscillation_limit(const Method *method) {
    const double increment = 1.0 / 1024;
    int count = 1;
    while (oscillates_stably(method, (count + 1) * increment))
        count++;
    return count * increment;
}
