// Running under mpirun, srun and their like.
#pragma once

#include "runtime/cluster/cluster.h"

// How many copies of this program a launcher has started, by what it leaves in the environment; and which of
// them this is. It is 1 without a launcher, or with COURANT_MPI=off.
int launcher_size(void);
int launcher_rank(void);

// Joins those copies, unless there is just one: then it gives null, as it does with a message on a failure.
// From here on, what any but the first rank writes to the standard streams is held back.
Cluster *launcher_join(Status *status);

// As cluster_meet. If the fault is another rank's alone, that rank now says what it had held back.
Status launcher_meet(Cluster *cluster, Status own);
void launcher_forget_said(const Cluster *cluster); // since the first rank has said the same

int launcher_error_stream(void); // a descriptor for standard error, on which nothing is held back

// The last call. Gives the exit status.
Status launcher_leave(Cluster *cluster, Status own);
