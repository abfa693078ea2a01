#include "runtime/solve/sets/definite.h"

#include <math.h>

enum { MOST_SWEEPS = 12 };

// Beside the square of a matrix's norm: what may be left off its diagonal, and what passes for rounding.
static const double least_remainder = 1e-14, least_drift = 1e-20;

typedef struct Square {
    Lanes *entries;
    int size, pitch;
} Square;

INLINED Lanes *at(Square square, int row, int column) {
    return &square.entries[row * square.pitch + column];
}

// Macros, since the compiler remarks on each function that is passed a vector.
#define HOLDS_IN_ALL(mask) all_of((Mask[]){mask})
#define CHOOSE(mask, then, otherwise) ((Lanes)(((Mask)(then) & (mask)) | ((Mask)(otherwise) & ~(mask))))
#define ROOT(lanes) root_of((Lanes[]){lanes})

INLINED bool all_of(const Mask *mask) {
    return ((*mask)[0] & (*mask)[1] & (*mask)[2] & (*mask)[3]) != 0;
}

INLINED Lanes root_of(const Lanes *x) {
    return (Lanes){sqrt((*x)[0]), sqrt((*x)[1]), sqrt((*x)[2]), sqrt((*x)[3])};
}

// Gives the square of its norm.
INLINED Lanes symmetrise(Square a) {
    Lanes squares = {0};
    for (int i = 0; i < a.size; i++)
        for (int j = 0; j <= i; j++) {
            *at(a, i, j) = *at(a, j, i) = (*at(a, i, j) + *at(a, j, i)) * 0.5;
            squares += *at(a, i, j) * *at(a, i, j);
        }
    return squares;
}

// If moving all ends alike changes nothing, the last end's rows follow from the others.
INLINED bool ignores_shifts(Square a, int field_count, const Lanes *squares) {
    Lanes drift = {0};
    for (int i = 0; i < a.size; i++)
        for (int field = 0; field < field_count; field++) {
            Lanes sum = {0};
            for (int j = field; j < a.size; j += field_count)
                sum += *at(a, i, j);
            drift += sum * sum;
        }
    return HOLDS_IN_ALL(drift <= *squares * least_drift);
}

INLINED void restore_last_end(Square a, int field_count) {
    const int kept = a.size - field_count;
    for (int i = 0; i < a.size; i++)
        for (int field = 0; field < field_count; field++) {
            Lanes sum = {0};
            for (int j = field; j < kept; j += field_count)
                sum -= *at(a, i, j);
            *at(a, i, kept + field) = *at(a, kept + field, i) = sum;
        }
}

// By Cholesky's method, with a margin for eigenvalues that are 0 but for rounding.
INLINED bool is_definite(Square a, Square spare, const Lanes *squares) {
    const Lanes margin = ROOT(*squares * least_drift) + 1e-300;
    for (int j = 0; j < a.size; j++)
        for (int i = j; i < a.size; i++) {
            Lanes rest = i == j ? *at(a, i, j) + margin : *at(a, i, j);
            for (int k = 0; k < j; k++)
                rest -= *at(spare, i, k) * *at(spare, k, j);
            if (i == j && !HOLDS_IN_ALL(rest > 0))
                return false;
            *at(spare, i, j) = rest;
            *at(spare, j, i) = i == j ? 1 / rest : rest * *at(spare, j, j);
        }
    return true;
}

// One of Jacobi's rotations. The rows of `vectors` become the eigenvectors.
INLINED void rotate(Square a, Square vectors, int p, int q) {
    const Lanes off = *at(a, p, q), gap = (*at(a, q, q) - *at(a, p, p)) * 0.5;
    const Lanes radius = ROOT(gap * gap + off * off + 1e-300);
    const Lanes tangent = off / (gap + CHOOSE(gap < 0, -radius, radius));
    const Lanes cosine = 1 / ROOT(1 + tangent * tangent), sine = tangent * cosine;
    const Lanes first = *at(a, p, p) - tangent * off, second = *at(a, q, q) + tangent * off;
    for (int k = 0; k < a.size; k++) {
        const Lanes x = *at(a, p, k), y = *at(a, q, k), u = *at(vectors, p, k), v = *at(vectors, q, k);
        *at(vectors, p, k) = cosine * u - sine * v;
        *at(vectors, q, k) = sine * u + cosine * v;
        if (k == p || k == q)
            continue;
        *at(a, p, k) = *at(a, k, p) = cosine * x - sine * y;
        *at(a, q, k) = *at(a, k, q) = sine * x + cosine * y;
    }
    *at(a, p, p) = first;
    *at(a, q, q) = second;
    *at(a, p, q) = *at(a, q, p) = (Lanes){0};
}

INLINED void diagonalise(Square a, Square vectors, const Lanes *squares) {
    for (int i = 0; i < a.size; i++)
        for (int j = 0; j < a.size; j++)
            *at(vectors, i, j) = (Lanes){0} + (double)(i == j);
    bool has_turned = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && has_turned; sweep++) {
        has_turned = false;
        for (int p = 0; p < a.size; p++)
            for (int q = p + 1; q < a.size; q++)
                if (!HOLDS_IN_ALL(*at(a, p, q) * *at(a, p, q) <= *squares * least_remainder)) {
                    rotate(a, vectors, p, q);
                    has_turned = true;
                }
    }
}

INLINED void recompose(Square a, Square vectors, double flip) {
    Lanes values[MOST_DEFINITE_SIZE];
    for (int k = 0; k < a.size; k++)
        values[k] = CHOOSE(*at(a, k, k) < 0, *at(a, k, k) * -flip, *at(a, k, k));
    for (int i = 0; i < a.size; i++)
        for (int j = 0; j <= i; j++) {
            Lanes sum = {0};
            for (int k = 0; k < a.size; k++)
                sum += values[k] * *at(vectors, k, i) * *at(vectors, k, j);
            *at(a, i, j) = *at(a, j, i) = sum;
        }
}

VECTORIZED void make_definite(Lanes *matrix, int end_count, int field_count, double flip) {
    Lanes spare[MOST_DEFINITE_SIZE * MOST_DEFINITE_SIZE];
    const int size = end_count * field_count;
    const Square whole = {matrix, size, size};
    const Lanes squares = symmetrise(whole);
    const int kept =
        end_count > 1 && ignores_shifts(whole, field_count, &squares) ? size - field_count : size;
    const Square a = {matrix, kept, size}, vectors = {spare, kept, kept};
    if (is_definite(a, vectors, &squares))
        return;
    diagonalise(a, vectors, &squares);
    recompose(a, vectors, flip);
    if (kept < size)
        restore_last_end(whole, field_count);
}
