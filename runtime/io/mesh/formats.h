// The reader of each format fills a draft, and reports a failure through the scanner.
#pragma once

#include "runtime/io/mesh/draft.h"

bool read_obj_mesh(MeshScanner *scanner, MeshDraft *draft);
bool read_ply_mesh(MeshScanner *scanner, MeshDraft *draft);
bool read_stl_mesh(MeshScanner *scanner, MeshDraft *draft);
bool read_off_mesh(MeshScanner *scanner, MeshDraft *draft);
bool read_gmsh_mesh(MeshScanner *scanner, MeshDraft *draft);
