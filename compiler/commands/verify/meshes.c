#include "compiler/commands/verify/meshes.h"

#include <math.h>

static const double most_splits = 0x1p20;

static bool is_sphere(const MeshPlan *mesh) {
    return mesh->kind == COURANT_MESH_SPHERE;
}

int meshes_at_least(const MeshPlan *mesh, double splits) {
    const double wanted = fmin(splits, most_splits);
    return (int)(is_sphere(mesh) ? exp2(ceil(log2(wanted))) : ceil(wanted));
}

bool meshes_can_split(const MeshPlan *mesh, double splits) {
    return splits >= 3 && meshes_at_least(mesh, splits) == splits;
}

int meshes_between(const MeshPlan *mesh, int splits) {
    return meshes_at_least(mesh, round(sqrt(splits)));
}

// A rectangle's or a box's sizes are its lengths, and then as many counts.
static int rank_of(const MeshPlan *mesh) {
    return mesh->is_solid ? 3 : 2;
}

static double level_of(const MeshPlan *sphere, int splits) {
    return sphere->sizes[0]->value + log2(splits);
}

void meshes_split(Model *model, int splits) {
    MeshPlan *mesh = &model->mesh;
    if (is_sphere(mesh))
        mesh->sizes[0] = term_number(&model->terms, level_of(mesh, splits));
    else
        for (int i = rank_of(mesh); i < 2 * rank_of(mesh); i++)
            mesh->sizes[i] = term_number(&model->terms, mesh->sizes[i]->value * splits);
}

const char *meshes_name(Arena *arena, const MeshPlan *mesh, int splits) {
    if (is_sphere(mesh))
        return arena_format(arena, "sphere(%.0f)", level_of(mesh, splits));
    const char *text = "";
    for (int i = rank_of(mesh); i < 2 * rank_of(mesh); i++)
        text = arena_format(arena, "%s%s%.0f", text, *text ? " x " : "", mesh->sizes[i]->value * splits);
    return text;
}
