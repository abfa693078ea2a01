// The finer meshes of a built-in shape. Each cuts every edge of the model's own into so many parts: its
// splits.
#pragma once

#include "compiler/model/model.h"

// Whether the shape can be split that many times, with room for a mesh between.
bool meshes_can_split(const MeshPlan *mesh, double splits);

int meshes_at_least(const MeshPlan *mesh, double splits); // the next that the shape can take
int meshes_between(const MeshPlan *mesh, int splits);     // about half way from the model's own, by ratio

void meshes_split(Model *model, int splits);

const char *meshes_name(Arena *arena, const MeshPlan *mesh, int splits); // "8 x 4", or "sphere(3)"
