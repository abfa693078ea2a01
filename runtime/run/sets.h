// Builds a run's mesh, particles and links.
#pragma once

#include "runtime/run/run.h"

// Makes the mesh, and finds how many elements an array may need room for.
bool sets_measure(Run *run);

// Once there are buffers: gives them the mesh's shape, makes the links, and indexes all.
bool sets_join(Run *run);
