// Measures what bounds a stencil code on the cores that OpenMP is given.
//
//   ceilings MEGABYTES    prints the bytes a second of a triad over so much memory, the double-precision
//                         flops a second of a loop of fused multiply-adds, and the bytes a second of the
//                         triad in the second and in the third cache
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#if defined __AVX512F__
enum { LANES = 8 };
#elif defined __AVX__
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif

// Twelve independent chains hide the latency of two pipes, and still fit in sixteen registers.
enum { CHAINS = 12, ROUNDS = 20 * 1000 * 1000, TRIALS = 10 };

// For each thread: too much for the cache before, and well within this one, on CPUs of the last ten years.
enum { SECOND_CACHE_BYTES = 192 << 10, THIRD_CACHE_BYTES = 3 << 20, CACHED_BYTES_A_TRIAL = 1 << 30 };

typedef double Vector __attribute__((vector_size(LANES * sizeof(double))));

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double *new_array(long count) {
    const size_t size = (size_t)count * sizeof(double);
    double *array = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (array == MAP_FAILED) {
        perror("ceilings");
        exit(EXIT_FAILURE);
    }
    madvise(array, size, MADV_HUGEPAGE);
#pragma omp parallel for
    for (long i = 0; i < count; i++)
        array[i] = 1;
    return array;
}

// The target is also an operand, so no line is fetched only to be overwritten: all the traffic is counted.
static double triad_bytes_a_second(double *restrict a, const double *restrict b, long count) {
    const double start = now();
#pragma omp parallel for
    for (long i = 0; i < count; i++)
        a[i] += 0.5 * b[i];
    return 3 * sizeof(double) * (double)count / (now() - start);
}

__attribute__((noinline)) static void triad(Vector *restrict a, const Vector *restrict b, long count) {
    for (long i = 0; i < count; i++)
        a[i] += 0.5 * b[i];
}

static double cached_bytes_a_second(long bytes) {
    const long count = bytes / 2 / (long)sizeof(Vector);
    const long rounds = CACHED_BYTES_A_TRIAL / bytes;
    long threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    Vector *arrays = (Vector *)new_array(threads * 2 * count * LANES);
    double best = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const double start = now();
#pragma omp parallel for
        for (long thread = 0; thread < threads; thread++)
            for (long round = 0; round < rounds; round++)
                triad(arrays + (2 * thread * count), arrays + (((2 * thread) + 1) * count), count);
        best = fmax(best, 1.5 * (double)(bytes * rounds * threads) / (now() - start));
    }
    return best;
}

static double multiply_and_add(void) {
    Vector chains[CHAINS];
    for (int k = 0; k < CHAINS; k++)
        chains[k] = (Vector){0} + (double)k;
    for (long round = 0; round < ROUNDS; round++)
        for (int k = 0; k < CHAINS; k++)
            chains[k] = chains[k] * 0.999 + 0.5;
    Vector sums = {0};
    for (int k = 0; k < CHAINS; k++)
        sums += chains[k];
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

static double flops_a_second(void) {
    double flops = 0;
    const double start = now();
#pragma omp parallel reduction(+ : flops)
    if (multiply_and_add() > 0) // always, but the compiler must do the work to know it
        flops += 2.0 * LANES * CHAINS * ROUNDS;
    return flops / (now() - start);
}

int main(int argc, char **argv) {
    const long megabytes = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (megabytes <= 0) {
        fputs("usage: ceilings MEGABYTES\n", stderr);
        return EXIT_FAILURE;
    }
    const long count = megabytes * 1000 * 1000 / 2 / (long)sizeof(double);
    double *a = new_array(count);
    const double *b = new_array(count);
    double bandwidth = 0, peak = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        bandwidth = fmax(bandwidth, triad_bytes_a_second(a, b, count));
        peak = fmax(peak, flops_a_second());
    }
    printf("%.6g %.6g %.6g %.6g\n", bandwidth, peak, cached_bytes_a_second(SECOND_CACHE_BYTES),
           cached_bytes_a_second(THIRD_CACHE_BYTES));
    return EXIT_SUCCESS;
}
