// Linear problems given by their coefficients, to test preconditioners without the compiler.
#pragma once

#include "runtime/solve/algebra/preconditioner.h"
#include "tests/unit/runtime_support.h"

enum { LATTICE_FIELDS = 3, LATTICE_COUPLINGS = 256 };

// What lies beyond both ends of an axis.
typedef enum Edge { EDGE_FIXED, EDGE_INSULATED, EDGE_PERIODIC } Edge;

typedef struct LatticePlan {
    int64_t cells[COURANT_MAX_AXES]; // 0 for an absent axis
    Edge edges[COURANT_MAX_AXES];
    int field_count; // 0 for one
    CourantStagger staggers[LATTICE_FIELDS];
    int threads; // 0 for one
    bool is_single, is_floating;
} LatticePlan;

typedef struct Lattice {
    Run run; // first, so that the tangent can find the lattice
    LatticePlan plan;
    CourantModel model;
    CourantProblem problem;
    CourantUnknown unknowns[LATTICE_FIELDS];
    CourantCoupling couplings[LATTICE_COUPLINGS];
    double *coefficients[LATTICE_COUPLINGS]; // x runs fastest
    bool is_floating[LATTICE_FIELDS];
    Space space;
    Vector scratch[2];
    Making making;
    int product_count;
} Lattice;

Lattice *lattice_open(LatticePlan plan);
void lattice_close(Lattice *lattice);

// The coefficient of a coupling at a point of its row; the coupling is added if it is new.
double *lattice_coefficient(Lattice *lattice, CourantCoupling coupling,
                            const int64_t point[COURANT_MAX_AXES]);

// Moves a point by an offset, around any seam. Returns false if the field has no such point.
bool lattice_step(const Lattice *lattice, int32_t field, const int32_t offset[COURANT_MAX_AXES],
                  int64_t point[COURANT_MAX_AXES]);

// Of a place in the unit cube.
typedef double Profile(const double x[COURANT_MAX_AXES], int axis);

// The terms (-div(conductivity*grad(u)) + drift·grad(u) + mass*u)/volume. Any profile
// may be null. Cells in a hole are idle, and its edge is of the same kind as that of x.
typedef struct Transport {
    Profile *conductivity, *drift, *volume, *is_hole;
    double mass;
    bool is_upwind;
} Transport;

void lattice_add_transport(Lattice *lattice, int32_t field, Transport transport);

// Random values, or with `is_source` what the Jacobian makes of a rough and a smooth function together.
void lattice_fill(Lattice *lattice, Vector *vector, uint64_t seed, bool is_source);
double lattice_dot(const Lattice *lattice, const Vector *a, const Vector *b);

// How many steps of GCR shrink a residual by this factor; at most 60.
int lattice_count_iterations(Lattice *lattice, Preconditioner *preconditioner, double factor);
