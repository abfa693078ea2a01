// Words for what is wrong or odd in a mesh. `origins` has the draft's cell for each triangle or tet.
#pragma once

#include "runtime/domain/mesh_topology.h"
#include "runtime/io/mesh/draft.h"

bool findings_refuse(const MeshDraft *draft, const MeshFindings *findings, const int32_t *origins,
                     Error *error);

// Gives false if memory runs out.
bool findings_note(const MeshDraft *draft, const Mesh *mesh, const MeshFindings *findings,
                   const int32_t *origins);
