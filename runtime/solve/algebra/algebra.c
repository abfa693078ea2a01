#include "runtime/solve/algebra/algebra.h"

#include "runtime/domain/partition.h"
#include "runtime/opencl/arithmetic.h"
#include "runtime/solve/algebra/lanes.h"
#include "runtime/solve/algebra/rows.h"

enum { COST_PER_POINT = 6 };

typedef struct Summation {
    BlockJob *job;
    const void *argument;
    int block_count;
    double *sums;
} Summation;

static void sum_share(void *argument, int share, int share_count) {
    const Summation *summation = argument;
    const int count = summation->block_count;
    for (int i = count * share / share_count; i < count * (share + 1) / share_count; i++)
        summation->sums[i] = summation->job(summation->argument, i, count);
}

double blocks_sum(const Space *space, int32_t unknown, int block_count, BlockJob *job, const void *argument) {
    Device *device = &space->run->device;
    const CourantBox box = space_own_points(space, unknown);
    double sums[MOST_BLOCKS];
    Summation summation = {.job = job, .argument = argument, .block_count = block_count, .sums = sums};
    const int share_count = (int)index_min(block_count, device_share_count(device, &box, COST_PER_POINT));
    thread_pool_run(device->pool, sum_share, &summation, share_count);
    double sum = 0;
    for (int i = 0; i < block_count; i++)
        sum += sums[i];
    return sum;
}

typedef struct Pass Pass;
typedef double RowJob(const Pass *pass, const int64_t first[COURANT_MAX_AXES], int64_t length);
typedef double DeviceJob(const Pass *pass, Accelerator *accelerator);

// One visit to every row of a field.
struct Pass {
    RowJob *job;
    DeviceJob *device_job; // which does all the rows
    Combination operands;
    uint64_t seed;

    int32_t unknown;
    bool is_single;
    CourantBox box;
    Blocks blocks;
};

static double pass_block(const void *argument, int block, __attribute__((unused)) int block_count) {
    const Pass *pass = argument;
    const CourantBox box = partition_block(&pass->box, &pass->blocks, block);
    double sum = 0;
    for (int64_t k = box.low[2]; k < box.high[2]; k++)
        for (int64_t j = box.low[1]; j < box.high[1]; j++)
            sum += pass->job(pass, (int64_t[]){box.low[0], j, k}, box_length(&box, 0));
    return sum;
}

// Gives the sum over this rank's points.
static double make_pass(const Space *space, int32_t unknown, Pass *pass) {
    pass->unknown = unknown;
    pass->is_single = space_is_single(space);
    pass->box = space_own_points(space, unknown);
    if (space->run->accelerator)
        return pass->device_job(pass, space->run->accelerator);
    pass->blocks = partition_blocks(&pass->box);
    return blocks_sum(space, unknown, pass->blocks.count, pass_block, pass);
}

static void *row_of(const Pass *pass, const Vector *vector, const int64_t first[COURANT_MAX_AXES]) {
    return vector ? vector_address(vector, pass->unknown, first[0], first[1], first[2]) : NULL;
}

static double combine_row(const Pass *pass, const int64_t first[COURANT_MAX_AXES], int64_t length) {
    const Combination *c = &pass->operands;
    return row_combine(pass->is_single, length, row_of(pass, c->out, first), c->a, row_of(pass, c->x, first),
                       c->b, row_of(pass, c->y, first), row_of(pass, c->z, first));
}

static double dot_row(const Pass *pass, const int64_t first[COURANT_MAX_AXES], int64_t length) {
    const Combination *c = &pass->operands;
    return row_dot(pass->is_single, length, row_of(pass, c->x, first), row_of(pass, c->y, first));
}

static double multiply_row(const Pass *pass, const int64_t first[COURANT_MAX_AXES], int64_t length) {
    const Combination *c = &pass->operands;
    row_multiply(pass->is_single, length, row_of(pass, c->out, first), row_of(pass, c->x, first),
                 row_of(pass, c->y, first));
    return 0;
}

static double fill_row(const Pass *pass, const int64_t first[COURANT_MAX_AXES], int64_t length) {
    row_fill(pass->is_single, length, row_of(pass, pass->operands.out, first), pass->operands.a);
    return 0;
}

static const CourantArray *array_of(const Pass *pass, const Vector *vector) {
    return vector ? &vector->arrays[pass->unknown] : NULL;
}

static double combine_all(const Pass *pass, Accelerator *accelerator) {
    const Combination *c = &pass->operands;
    return arithmetic_combine(accelerator, &pass->box,
                              &(ArrayCombination){array_of(pass, c->out), array_of(pass, c->x),
                                                  array_of(pass, c->y), array_of(pass, c->z), c->a, c->b});
}

static double dot_all(const Pass *pass, Accelerator *accelerator) {
    return arithmetic_dot(accelerator, &pass->box, array_of(pass, pass->operands.x),
                          array_of(pass, pass->operands.y));
}

static double multiply_all(const Pass *pass, Accelerator *accelerator) {
    const Combination *c = &pass->operands;
    arithmetic_multiply(accelerator, &pass->box, array_of(pass, c->out), array_of(pass, c->x),
                        array_of(pass, c->y));
    return 0;
}

static double fill_all(const Pass *pass, Accelerator *accelerator) {
    arithmetic_fill(accelerator, &pass->box, array_of(pass, pass->operands.out), pass->operands.a);
    return 0;
}

// The next two give this rank's share of a product. Every rank has the vars, and the first counts them.
static double own_combine(const Space *space, int32_t unknown, const Combination *c) {
    if (space->problem->unknowns[unknown].is_field)
        return make_pass(space, unknown, &(Pass){combine_row, combine_all, .operands = *c});
    const double value = c->a * c->x->numbers[unknown] + (c->y ? c->b * c->y->numbers[unknown] : 0);
    c->out->numbers[unknown] = value;
    return c->z && cluster_is_first(space->run->cluster) ? value * c->z->numbers[unknown] : 0;
}

static double own_dot(const Space *space, int32_t unknown, const Vector *x, const Vector *y) {
    if (space->problem->unknowns[unknown].is_field)
        return make_pass(space, unknown, &(Pass){dot_row, dot_all, .operands = {.x = x, .y = y}});
    return cluster_is_first(space->run->cluster) ? x->numbers[unknown] * y->numbers[unknown] : 0;
}

double unknown_combine(const Space *space, int32_t unknown, const Combination *combination) {
    const double own = own_combine(space, unknown, combination);
    return combination->z ? cluster_sum(space->run->cluster, own) : own;
}

double unknown_dot(const Space *space, int32_t unknown, const Vector *x, const Vector *y) {
    return cluster_sum(space->run->cluster, own_dot(space, unknown, x, y));
}

double unknown_rms(const Space *space, int32_t unknown, const Vector *x) {
    if (space->problem->unknowns[unknown].is_field)
        return sqrt(unknown_dot(space, unknown, x, x) / (double)space_point_count(space, unknown));
    return fabs(x->numbers[unknown]);
}

void unknown_multiply(const Space *space, int32_t unknown, Vector *out, const Vector *x, const Vector *y) {
    if (space->problem->unknowns[unknown].is_field)
        make_pass(space, unknown,
                  &(Pass){multiply_row, multiply_all, .operands = {.out = out, .x = x, .y = y}});
    else
        out->numbers[unknown] = x->numbers[unknown] * y->numbers[unknown];
}

void unknown_fill(const Space *space, int32_t unknown, Vector *vector, double number) {
    if (space->problem->unknowns[unknown].is_field)
        make_pass(space, unknown, &(Pass){fill_row, fill_all, .operands = {.out = vector, .a = number}});
    else
        vector->numbers[unknown] = number;
}

// ---- Noise ----

static const uint64_t golden_step = 0x9E3779B97F4A7C15U;

static uint64_t stir(uint64_t bits) {
    bits *= golden_step;
    return (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93U;
}

static uint64_t field_key(int32_t unknown, uint64_t seed) {
    return stir(stir(seed + 1) + (uint64_t)unknown);
}

static uint64_t row_key(int32_t unknown, const int64_t point[COURANT_MAX_AXES], uint64_t seed) {
    return stir(stir(field_key(unknown, seed) + (uint64_t)point[2]) + (uint64_t)point[1]);
}

static double noise_in_row(uint64_t key, int64_t i) {
    const double centred = (double)(int64_t)stir(key + (uint64_t)i) * 0x1p-63;
    return centred + copysign(0.5, centred);
}

static double noise_at(int32_t unknown, const int64_t point[COURANT_MAX_AXES], uint64_t seed) {
    return noise_in_row(row_key(unknown, point, seed), point[0]);
}

// Numbers too small to be normal are flushed to 0, which is a rounding too, and one that adds up.
static double unflushed_size(bool is_single, double value) {
    return (isfinite(value) ? fabs(value) : 0) +
           8 * (is_single ? FLT_MIN / FLT_EPSILON : DBL_MIN / DBL_EPSILON);
}

static double scatter_row(const Pass *pass, const int64_t first[COURANT_MAX_AXES], int64_t length) {
    const bool is_single = pass->is_single;
    void *out = row_of(pass, pass->operands.out, first);
    const void *sizes = row_of(pass, pass->operands.x, first);
    const uint64_t key = row_key(pass->unknown, first, pass->seed) + (uint64_t)first[0];
    for (int64_t i = 0; i < length; i++) {
        const double size = sizes ? unflushed_size(is_single, load_one(is_single, sizes, i)) : 1;
        store_one(is_single, out, i, size * noise_in_row(key, i));
    }
    return 0;
}

static double scatter_all(const Pass *pass, Accelerator *accelerator) {
    arithmetic_scatter(accelerator, &pass->box, array_of(pass, pass->operands.out),
                       array_of(pass, pass->operands.x), unflushed_size(pass->is_single, 0),
                       field_key(pass->unknown, pass->seed));
    return 0;
}

void unknown_scatter(const Space *space, int32_t unknown, Vector *vector, const Vector *sizes,
                     uint64_t seed) {
    if (space->problem->unknowns[unknown].is_field)
        make_pass(space, unknown,
                  &(Pass){scatter_row, scatter_all, .operands = {.out = vector, .x = sizes}, .seed = seed});
    else
        vector->numbers[unknown] = noise_at(unknown, (int64_t[COURANT_MAX_AXES]){0}, seed) *
                                   (sizes ? unflushed_size(false, sizes->numbers[unknown]) : 1);
}

// ---- Whole vectors ----

double vector_combine(const Space *space, const Combination *combination, const double *weights) {
    double sum = 0;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        sum += own_combine(space, i, combination) * (weights ? weights[i] : 1);
    return combination->z ? cluster_sum(space->run->cluster, sum) : sum;
}

double vector_dot(const Space *space, const Vector *x, const Vector *y, const double *weights) {
    double sum = 0;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        sum += own_dot(space, i, x, y) * (weights ? weights[i] : 1);
    return cluster_sum(space->run->cluster, sum);
}

void vector_scale(const Space *space, Vector *out, double a, const Vector *x) {
    vector_combine(space, &(Combination){.out = out, .a = a, .x = x}, NULL);
}

void vector_add(const Space *space, Vector *sum, double a, const Vector *x) {
    vector_combine(space, &(Combination){.out = sum, .a = a, .x = x, .b = 1, .y = sum}, NULL);
}

void vector_clear(const Space *space, Vector *vector) {
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        unknown_fill(space, i, vector, 0);
}
