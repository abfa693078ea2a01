#include "runtime/solve/ladder.h"

#include "runtime/solve/dense.h"
#include "runtime/solve/diagonal.h"
#include "runtime/solve/direct.h"
#include "runtime/solve/fft.h"
#include "runtime/solve/gsl_gmres.h"
#include "runtime/solve/multigrid/multigrid.h"

// With no more unknowns than this, a banded factorisation is as quick as multigrid's set-up.
enum { FEW_POINTS = 1024 };

// With no more than this, a solve on the host, transfers and all, takes about as long as a few of multigrid's
// launches on a GPU.
enum { FEW_POINTS_FOR_DEVICE = 32768 };

// Among ranks, up to this many a serial solver is still worth trying before plain Krylov iterations.
enum { MOST_POINTS_FOR_GATHERING = 1 << 18 };

// The factors of a surface take some thousands of operations for each unknown. Those of a large solid take
// far more than conjugate gradients do.
static Preconditioner *quick_direct_make(Making *making) {
    making->most_operations = fmin(making->most_operations, 2e8 + 2e4 * (double)space_size(making->space));
    return direct_make(making);
}

// clang-format off
#define FFT       {"fft", fft_make, .patience = {4, 1e-3}, .counts_cycles = true, .host_part = "the solver 'fft'"}
#define MULTIGRID {"multigrid", multigrid_make, .patience = {16, 0.02}}
#define DIRECT    {"direct", direct_make, .patience = {30, 0.1}, .counts_cycles = true, .host_part = "the solver 'direct'"}
#define QUICK_DIRECT {"direct", quick_direct_make, .patience = {30, 0.1}, .counts_cycles = true, .host_part = "the solver 'direct'"}
#define DENSE     {"direct", dense_make_if_needed, .patience = {10, 0.1}, .counts_cycles = true, .host_part = "the solver 'direct'"}
#define PATIENT_MULTIGRID {"multigrid", multigrid_make, .patience = {120, 0.7}}
#define LANCZOS   {"cg", symmetric_scaling_make, .method = lanczos}
#define GMRES     {"gmres", scaling_make, .method = gmres}

static const Rung for_lines[] = {DIRECT, DENSE, GMRES, {0}};
static const Rung for_small_grids[] = {FFT, DIRECT, DENSE, GMRES, {0}};
// A direct solver declines what is too large for it, and multigrid then gets more time.
static const Rung for_large_grids[MOST_RUNGS] = {FFT, MULTIGRID, DIRECT, DENSE, PATIENT_MULTIGRID, LANCZOS, GMRES, {0}};
static const Rung for_devices[MOST_RUNGS] = {MULTIGRID, FFT, DIRECT, DENSE, PATIENT_MULTIGRID, LANCZOS, GMRES, {0}};

static const Rung for_ranks[MOST_RUNGS] = {MULTIGRID, PATIENT_MULTIGRID, LANCZOS, GMRES, FFT, DIRECT, {0}};

static const Rung for_sets[] = {QUICK_DIRECT, DENSE, LANCZOS, DIRECT, GMRES, {0}};

static const Rung named[][3] = {
    [COURANT_SOLVER_MULTIGRID] = {PATIENT_MULTIGRID},
    [COURANT_SOLVER_FFT]       = {{"fft", fft_make, .patience = {30, 0.1}, .counts_cycles = true, .host_part = "the solver 'fft'"}},
    [COURANT_SOLVER_CG]        = {{"cg", symmetric_scaling_make, .method = conjugate_gradients}},
    [COURANT_SOLVER_GMRES]     = {GMRES},
    [COURANT_SOLVER_DIRECT]    = {DIRECT, DENSE},
    [COURANT_SOLVER_GSL_GMRES] = {{"gsl_gmres", gsl_gmres_make, .patience = {4, 0.1}, .counts_cycles = true, .host_part = "the solver 'gsl_gmres'"}},
    [COURANT_SOLVER_JACOBI]    = {{"jacobi", jacobi_make, .method = richardson, .counts_cycles = true}},
};
// clang-format on

static Preconditioner *decline_sets(Making *making) {
    making_decline(making, "it works only on a grid");
    return NULL;
}

// A fixed number of iterations gives another answer with another solver.
static bool spares_ranks(const Space *space) {
    return space->run->cluster && space_size(space) > FEW_UNKNOWNS_FOR_RANKS &&
           space->problem->iterations_slot == COURANT_NONE;
}

Ladder ladder_for(const Space *space) {
    static const Rung no_fft[] = {{"fft", .make = decline_sets}, {0}};
    static const Rung no_multigrid[] = {{"multigrid", .make = decline_sets}, {0}};
    const CourantSolver solver = space->problem->solver;
    if (space_has_sets(space) && (solver == COURANT_SOLVER_FFT || solver == COURANT_SOLVER_MULTIGRID))
        return (Ladder){solver == COURANT_SOLVER_FFT ? no_fft : no_multigrid, "the model names it"};
    if (space->problem->solver != COURANT_SOLVER_CHOSEN)
        return (Ladder){named[space->problem->solver], "the model names it"};
    if (space_field_count(space) == 0 || dense_is_best(space))
        return (Ladder){for_lines, "so few unknowns are quickest to solve for by elimination"};
    if (space_has_sets(space))
        return (Ladder){for_sets, "it is the first that fits, of direct, cg and gmres, the order for sets"};
    if (space->run->domain.axis_count <= 1)
        return (Ladder){for_lines,
                        "along one axis the matrix is a narrow band, which is quickest to factorise"};
    if (spares_ranks(space) && space_size(space) > MOST_POINTS_FOR_GATHERING)
        return (Ladder){for_ranks, "it is the first that fits, of multigrid, cg, gmres, fft and direct"};
    if (spares_ranks(space) || (space->run->accelerator && space_size(space) > FEW_POINTS_FOR_DEVICE))
        return (Ladder){for_devices, "it is the first that fits, of multigrid, fft, direct, cg and gmres"};
    if (space_size(space) <= FEW_POINTS)
        return (Ladder){for_small_grids,
                        "it is the first that fits, of fft, direct and gmres, the order for small grids"};
    return (Ladder){for_large_grids, "it is the first that fits, of fft, multigrid, direct, cg and gmres"};
}

int64_t space_longest_axis(const Space *space) {
    int64_t longest = space->problem->unknown_count;
    for (int axis = 0; space_field_count(space) > 0 && axis < COURANT_MAX_AXES; axis++)
        longest = index_max(longest, space->run->domain.axes[axis].cells);
    // A set is taken for a surface.
    return space_has_sets(space) ? index_max(longest, (int64_t)sqrt((double)space_size(space))) : longest;
}

// Without a preconditioner, a Krylov method takes some iterations for each cell across the grid, and Jacobi's
// takes that many squared.
Patience rung_patience(const Rung *rung, const Space *space) {
    if (rung->patience.window > 0)
        return rung->patience;
    const int64_t cells = space_longest_axis(space);
    return (Patience){.window = 300 + cells * (rung->method == richardson ? cells : 30), .share = 0.8};
}
