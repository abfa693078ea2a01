#include "runtime/solve/multigrid/multigrid.h"

#include <stdlib.h>

#include "runtime/solve/multigrid/cycle.h"
#include "runtime/solve/multigrid/resident.h"

typedef struct Multigrid {
    Preconditioner base;
    Space space;
    Hierarchy hierarchy;
    Resident resident;
    double gain;
} Multigrid;

static bool apply(Preconditioner *self, const Vector *residual, Vector *correction) {
    Multigrid *multigrid = (Multigrid *)self;
    const CourantProblem *problem = multigrid->space.problem;
    if (multigrid->resident.accelerator)
        resident_apply(&multigrid->resident, &multigrid->gain, residual, correction);
    else
        cycle_apply(&multigrid->hierarchy, &multigrid->gain, residual, correction);
    for (int32_t i = 0; i < problem->unknown_count; i++)
        if (!problem->unknowns[i].is_field)
            correction->numbers[i] = residual->numbers[i];
    return true;
}

static void destroy(Preconditioner *self) {
    resident_close(&((Multigrid *)self)->resident);
    hierarchy_close(&((Multigrid *)self)->hierarchy);
    free(self);
}

Preconditioner *multigrid_make(Making *making) {
    Multigrid *multigrid = run_allocate(making->space->run, 1, sizeof *multigrid);
    if (!multigrid)
        return NULL;
    multigrid->base = (Preconditioner){.name = "multigrid", .apply = apply, .destroy = destroy};
    multigrid->space = *making->space;
    multigrid->gain = 1;
    Making own = *making;
    own.space = &multigrid->space;
    if (!hierarchy_build(&multigrid->hierarchy, &own) ||
        (own.space->run->accelerator && !resident_open(&multigrid->resident, &multigrid->hierarchy, &own))) {
        making->unfit = own.unfit;
        destroy(&multigrid->base);
        return NULL;
    }
    const CourantProblem *problem = making->space->problem;
    multigrid->base.is_symmetric = multigrid->hierarchy.is_symmetric && !problem->has_far_couplings &&
                                   multigrid->hierarchy.fields.count == problem->unknown_count;
    return &multigrid->base;
}
