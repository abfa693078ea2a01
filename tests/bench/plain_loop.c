// The benchmark's workloads as a careful C programmer would write them: two copies of each field, a ring of
// ghost cells, and one OpenMP loop a step.
//
//   plain_loop WORKLOAD N COUNT    prints the seconds that the steps took, and the model's answer
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#ifdef __SSE3__
#include <pmmintrin.h>
#endif

enum { CACHE_LINE = 8, HUGE_PAGE = 2 << 20 }; // in doubles; in bytes

typedef struct Grid {
    long n, stride;
} Grid;

typedef struct Result {
    double seconds, answer;
} Result;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// Gray-Scott's v dies away, and subnormal arithmetic is slow. Devito and Courant flush it too.
static void flush_subnormals(void) {
#ifdef __SSE3__
#pragma omp parallel
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
}

// The same as workloads.NOISE.
static double noise(long i, long j) {
    return (double)((7 * i * i + 13 * j * j + 3 * i * j) % 101) / 101;
}

// Gives the address of cell (0, 0). Rows are aligned, and fields start at different places in a page so
// that they do not compete for the same cache sets. A field lasts as long as the process.
static double *new_field(Grid grid, double base, double amplitude) {
    static long fields_made;
    const long offset = grid.stride + CACHE_LINE * (1 + 17 * fields_made++);
    const size_t size = (size_t)(offset + (grid.n + 1) * grid.stride) * sizeof(double) + HUGE_PAGE;
    double *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        perror("plain_loop");
        exit(EXIT_FAILURE);
    }
    madvise(memory, size, MADV_HUGEPAGE);
    double *field = memory + offset;
#pragma omp parallel for
    for (long j = 0; j < grid.n; j++)
        for (long i = 0; i < grid.n; i++)
            field[j * grid.stride + i] = base + amplitude * noise(i, j);
    return field;
}

static void swap(double **a, double **b) {
    double *const old_a = *a;
    *a = *b;
    *b = old_a;
}

static double mean_product(Grid grid, const double *a, const double *b) {
    double sum = 0;
    for (long j = 0; j < grid.n; j++)
        for (long i = 0; i < grid.n; i++)
            sum += a[j * grid.stride + i] * b[j * grid.stride + i];
    return sum / (double)(grid.n * grid.n);
}

// Each fills the ghosts that copy row j, while that row is still in cache.
static void zero_on_walls(Grid grid, double *field, long j) {
    double *row = field + j * grid.stride;
    row[-1] = -row[0];
    row[grid.n] = -row[grid.n - 1];
    if (j == 0 || j == grid.n - 1)
        for (long i = 0; i < grid.n; i++)
            row[i + (j == 0 ? -grid.stride : grid.stride)] = -row[i];
}

static void wrap_around(Grid grid, double *field, long j) {
    double *row = field + j * grid.stride;
    row[-1] = row[grid.n - 1];
    row[grid.n] = row[0];
    if (j == 0 || j == grid.n - 1)
        memcpy(row + (j == 0 ? grid.n : -grid.n) * grid.stride, row, (size_t)grid.n * sizeof *row);
}

static inline double laplacian(const double *cell, long stride) {
    return cell[-1] + cell[1] + cell[-stride] + cell[stride] - 4 * cell[0];
}

static void heat_step(Grid grid, const double *restrict u, double *restrict new_u) {
#pragma omp parallel for
    for (long j = 0; j < grid.n; j++) {
#pragma omp simd
        for (long k = j * grid.stride; k < j * grid.stride + grid.n; k++)
            new_u[k] = u[k] + 0.2 * laplacian(u + k, grid.stride);
        zero_on_walls(grid, new_u, j);
    }
}

static Result heat(Grid grid, long count) {
    double *u = new_field(grid, 0, 1), *new_u = new_field(grid, 0, 0);
    for (long j = 0; j < grid.n; j++)
        zero_on_walls(grid, u, j);
    const double start = now();
    for (long step = 0; step < count; step++) {
        heat_step(grid, u, new_u);
        swap(&u, &new_u);
    }
    const double seconds = now() - start;
    return (Result){seconds, mean_product(grid, u, u)};
}

static void gray_scott_step(Grid grid, const double *restrict u, const double *restrict v,
                            double *restrict new_u, double *restrict new_v) {
#pragma omp parallel for
    for (long j = 0; j < grid.n; j++) {
#pragma omp simd
        for (long k = j * grid.stride; k < j * grid.stride + grid.n; k++) {
            const double reaction = u[k] * v[k] * v[k];
            new_u[k] = u[k] + 0.16 * laplacian(u + k, grid.stride) - reaction + 0.035 * (1 - u[k]);
            new_v[k] = v[k] + 0.08 * laplacian(v + k, grid.stride) + reaction - 0.095 * v[k];
        }
        wrap_around(grid, new_u, j);
        wrap_around(grid, new_v, j);
    }
}

static Result gray_scott(Grid grid, long count) {
    double *u = new_field(grid, 0.5, 0.1), *new_u = new_field(grid, 0, 0);
    double *v = new_field(grid, 0.25, 0.1), *new_v = new_field(grid, 0, 0);
    for (long j = 0; j < grid.n; j++) {
        wrap_around(grid, u, j);
        wrap_around(grid, v, j);
    }
    const double start = now();
    for (long step = 0; step < count; step++) {
        gray_scott_step(grid, u, v, new_u, new_v);
        swap(&u, &new_u);
        swap(&v, &new_v);
    }
    const double seconds = now() - start;
    return (Result){seconds, mean_product(grid, u, v)};
}

static const struct {
    const char *name;
    Result (*run)(Grid grid, long count);
} workloads[] = {{"heat", heat}, {"gray_scott", gray_scott}};

int main(int argc, char **argv) {
    const long n = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    for (size_t i = 0; n >= 2 && i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(argv[1], workloads[i].name) != 0)
            continue;
        flush_subnormals();
        const Grid grid = {n, (n + 2 + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE};
        const Result result = workloads[i].run(grid, strtol(argv[3], NULL, 10));
        printf("%.9f %.17g\n", result.seconds, result.answer);
        return EXIT_SUCCESS;
    }
    fputs("usage: plain_loop heat|gray_scott N COUNT\n", stderr);
    return EXIT_FAILURE;
}
