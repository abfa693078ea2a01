#include "runtime/solve/linear.h"

#include <string.h>

#include "runtime/solve/border.h"

// All in applications of the Jacobian.
static const double iteration_cost = 3; // the product and the arithmetic around it
static const double multigrid_cost = 5, multigrid_making_cost = 40;

// About a minute's worth. A solver that the model names may take any time.
static const double most_chosen_operations = 2e11;

bool linear_scratch(Linear *linear, Vector *scratch[2]) {
    scratch[0] = linear->step;
    scratch[1] = &linear->workspace.basis[0];
    return vector_need(scratch[1], linear->space);
}

bool linear_scratch_beside_step(Linear *linear, Vector *scratch[2]) {
    scratch[0] = &linear->workspace.images[0];
    scratch[1] = &linear->workspace.basis[0];
    return vector_need(scratch[0], linear->space) && vector_need(scratch[1], linear->space);
}

static void discard(Linear *linear) {
    if (linear->preconditioner)
        linear->preconditioner->destroy(linear->preconditioner);
    linear->preconditioner = NULL;
}

// Newton's method may pass through a singular point. A field that floats may do so in more ways than by a
// constant, as on a checkerboard.
static bool bears_singular(const Linear *linear) {
    return !linear->space->problem->is_linear || linear->floating->has_full;
}

// A serial solver fills in the whole of the vectors that it is given, on every rank.
static bool has_room_to_gather(const Space *space) {
    enum { GATHERED_VECTORS = 4 };
    const double bytes =
        GATHERED_VECTORS * (double)space_size(space) * (double)space->run->storage.point_size;
    return !space->run->cluster || run_has_room(space->run, bytes, &space->problem->site, "solving this");
}

static void tell_of_gathering(const Linear *linear) {
    const Space *space = linear->space;
    if (!space->run->cluster || space_size(space) <= FEW_UNKNOWNS_FOR_RANKS ||
        linear->tally->has_told_of_gathering)
        return;
    linear->tally->has_told_of_gathering = true;
    run_tell(space->run, MESSAGE_NOTE, &space->problem->site,
             "%s is not split among ranks, so each solves for all of '%s'", linear->rung->host_part,
             space->problem->unknowns[0].name);
}

static Preconditioner *make_on_rung(Linear *linear, Making *making) {
    const Space *space = linear->space;
    if (linear->rung->host_part && !has_room_to_gather(space))
        return NULL;
    Preconditioner *made = linear->rung->make(making);
    if (made && made->cost == 0) {
        made->cost = multigrid_cost;
        made->making_cost = multigrid_making_cost;
    }
    if (made && !made->is_whole && !space_is_sparse(space))
        made = border_wrap(made, making);
    return made;
}

static void adopt(Linear *linear, Preconditioner *made) {
    discard(linear);
    linear->preconditioner = made;
    linear->is_fresh = true;
    linear->waste = linear->pace = 0;
    linear->tally->solver = linear->rung->name;
    if (linear->rung->host_part) {
        run_name_host_part(linear->space->run, &linear->space->problem->site, linear->rung->host_part);
        tell_of_gathering(linear);
    }
    linear->tally->set_ups++;
    linear->tally->work += made->making_cost;
}

static void note_refusal(Linear *linear, const char *reason) {
    linear->refusals[linear->rung - ladder_for(linear->space).rungs] = reason;
}

static Readiness try_rung(Linear *linear) {
    const Space *space = linear->space;
    const bool is_chosen = space->problem->solver == COURANT_SOLVER_CHOSEN;
    Making making = {
        .space = space,
        .is_floating = linear->floating->is_floating,
        .floating = linear->floating,
        .jacobian = linear->jacobian,
        .bears_singular = bears_singular(linear),
        .most_operations = is_chosen ? most_chosen_operations : INFINITY,
    };
    if (!linear_scratch(linear, making.scratch))
        return READINESS_UNWOUND;
    Preconditioner *made = make_on_rung(linear, &making);
    linear->is_singular = making.is_singular;
    if (made) {
        adopt(linear, made);
        return READY;
    }
    // A set-up that memory does not allow is passed over for one that needs less.
    if (!making.unfit && !(is_chosen && linear->rung[1].name && run_forgive_greed(space->run)))
        return READINESS_UNWOUND;
    note_refusal(linear, making.unfit ? making.unfit : "it needs more memory than there is");
    if (!linear->unfit) {
        linear->unfit = making.unfit;
        linear->lacks_library = making.lacks_library;
    }
    return making.is_singular ? READINESS_SINGULAR : READINESS_UNFIT;
}

// The coefficients of a nonlinear problem may be constant only at the first guess, which is enough to go on
// with.
static Readiness refresh_named_fft(Linear *linear) {
    const Readiness readiness = try_rung(linear);
    if (readiness != READINESS_UNFIT)
        return readiness;
    linear->is_fresh = linear->needs_krylov = true;
    linear->waste = 0;
    return READY;
}

static Readiness set_up(Linear *linear) {
    const CourantProblem *problem = linear->space->problem;
    linear->unfit = NULL;
    if (linear->preconditioner && problem->solver == COURANT_SOLVER_FFT && !problem->is_linear)
        return refresh_named_fft(linear);
    discard(linear);
    if (!linear->rung)
        linear->rung = ladder_for(linear->space).rungs;
    for (;; linear->rung++) {
        const Readiness readiness = try_rung(linear);
        if (readiness != READINESS_UNFIT || !linear->rung[1].name)
            return readiness;
    }
}

// A set-up is renewed once its being stale has cost as much as a new one would, which is never more than
// twice the cost of the best plan. One that costs less than a few iterations is always renewed.
Readiness linear_prepare(Linear *linear) {
    const Preconditioner *old = linear->preconditioner;
    if (old && linear->is_fresh)
        return READY;
    if (old && linear->rung->method != richardson && linear->waste < old->making_cost &&
        old->making_cost > 3 * (old->cost + iteration_cost))
        return READY;
    return set_up(linear);
}

// Where a field floats, a factorisation is exact only if the volumes are the left null vector. That shows at
// once in a linear problem, but would pass for nonlinearity in another.
bool linear_is_direct(const Linear *linear) {
    return linear->preconditioner->is_exact && linear->is_fresh && !linear->needs_krylov &&
           (linear->space->problem->is_linear || !linear->floating->has_full);
}

bool linear_precondition(Linear *linear, const Vector *residual, Vector *step) {
    Preconditioner *preconditioner = linear->preconditioner;
    const bool is_done = preconditioner->apply(preconditioner, residual, step);
    linear->tally->linear_iterations += index_max(1, preconditioner->own_iterations);
    linear->tally->work += preconditioner->cost * (double)index_max(1, preconditioner->own_iterations);
    return is_done;
}

// Taking out a mean by uneven volumes spoils the symmetry, and a nonlinear problem may have had it by chance.
static bool may_use_cg(const Linear *linear) {
    return linear->preconditioner->is_symmetric && !linear->shuns_cg && !linear->floating->volumes.arrays &&
           (linear->is_fresh || linear->space->problem->is_linear);
}

static void account(Linear *linear, const Krylov *krylov) {
    const Preconditioner *preconditioner = linear->preconditioner;
    const double iterations = (double)krylov->iterations, each = preconditioner->cost + iteration_cost;
    const double gain = log(krylov->first_norm / fmax(krylov->norm, DBL_EPSILON * krylov->first_norm));
    linear->tally->linear_iterations += krylov->iterations;
    linear->tally->work += iterations * each;
    if (linear->is_fresh && iterations > 0)
        linear->pace = gain / iterations;
    else if (preconditioner->is_exact)
        linear->waste += iterations * each - preconditioner->cost;
    else
        linear->waste += fmax(0, iterations - (linear->pace > 0 ? ceil(gain / linear->pace) : 0)) * each;
}

// A stale set-up is given up as soon as one solve has cost more than a new one.
static Patience patience_now(const Linear *linear) {
    const Preconditioner *preconditioner = linear->preconditioner;
    if (linear->is_fresh)
        return rung_patience(linear->rung, linear->space);
    const double affordable = preconditioner->making_cost / (preconditioner->cost + iteration_cost);
    return (Patience){.window = (int64_t)fmin(30, fmax(6, affordable)), .share = 0.01};
}

KrylovOutcome linear_iterate(Linear *linear, Krylov *krylov) {
    Vector *first_two[2];
    if (!linear_scratch_beside_step(linear, first_two))
        return KRYLOV_UNWOUND;
    krylov->space = linear->space;
    krylov->floating = linear->floating;
    krylov->preconditioner = linear->preconditioner;
    krylov->workspace = &linear->workspace;
    krylov->patience = patience_now(linear);
    krylov->norm = krylov->first_norm;
    linear->used_cg = !linear->rung->method && may_use_cg(linear);
    KrylovMethod *chosen = linear->used_cg ? conjugate_gradients : gmres;
    const KrylovOutcome outcome = (linear->rung->method ? linear->rung->method : chosen)(krylov);
    account(linear, krylov);
    return outcome;
}

bool linear_strengthen(Linear *linear) {
    if (!linear->is_fresh) {
        linear->waste = INFINITY;
    } else if (linear->used_cg) {
        linear->shuns_cg = true;
    } else if (linear->rung[1].name) {
        discard(linear);
        workspace_close(&linear->workspace, linear->space);
        linear->needs_krylov = linear->shuns_cg = false;
        note_refusal(linear, "it stalled");
        linear->rung++;
    } else {
        return false;
    }
    return true;
}

SolverChoice linear_choice(const Linear *linear) {
    if (!linear->preconditioner)
        return (SolverChoice){0};
    const Ladder ladder = ladder_for(linear->space);
    SolverChoice choice = {.name = linear->rung->name, .reason = ladder.reason};
    const bool is_counted =
        linear->rung->counts_cycles && linear->space->problem->iterations_slot != COURANT_NONE;
    const bool is_exact = linear->preconditioner->is_exact && !linear->needs_krylov;
    if (!linear->rung->method && !is_exact && !is_counted)
        choice.krylov = may_use_cg(linear) ? "conjugate gradients" : "GMRES";
    for (const Rung *rung = ladder.rungs; rung < linear->rung; rung++)
        if (strcmp(rung->name, rung[1].name) != 0)
            choice.passed[choice.passed_count++] =
                (Refusal){rung->name, linear->refusals[rung - ladder.rungs]};
    return choice;
}

void linear_reset(Linear *linear) {
    discard(linear);
    linear->rung = NULL;
    linear->needs_krylov = linear->shuns_cg = linear->is_singular = false;
}

void linear_close(Linear *linear) {
    discard(linear);
    workspace_close(&linear->workspace, linear->space);
}
