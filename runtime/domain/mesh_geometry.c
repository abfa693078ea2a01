#include "runtime/domain/mesh_geometry.h"

#include <float.h>

static double larger(double a, double b) {
    return a > b ? a : b;
}

static double square_of(Spot a) {
    return spot_dot(a, a);
}

double mesh_thickness(const Mesh *mesh, const Elements *elements, int64_t element) {
    const Spot a = mesh_spot(mesh, elements->ends[0][element]);
    const Spot ab = spot_minus(mesh_spot(mesh, elements->ends[1][element]), a);
    const Spot ac = spot_minus(mesh_spot(mesh, elements->ends[2][element]), a);
    const Spot normal = spot_cross(ab, ac);
    double longest = larger(square_of(ab), larger(square_of(ac), square_of(spot_minus(ac, ab))));
    double height;
    if (elements->ends[3]) {
        const Spot ad = spot_minus(mesh_spot(mesh, elements->ends[3][element]), a);
        const Spot bd = spot_minus(ad, ab), cd = spot_minus(ad, ac);
        longest = larger(larger(longest, square_of(ad)), larger(square_of(bd), square_of(cd)));
        const double widest = larger(larger(square_of(normal), square_of(spot_cross(ab, ad))),
                                     larger(square_of(spot_cross(ac, ad)), square_of(spot_cross(bd, cd))));
        // The corners of a needle may be in line, and its faces then as much noise as its volume.
        height = widest > 1e-20 * longest * longest ? spot_dot(normal, ad) / sqrt(widest) : 0;
    } else {
        height = longest > 0 ? sqrt(square_of(normal) / longest) : 0;
    }
    const double length = sqrt(longest);
    const double noise = 1e-12 * length + 4 * DBL_EPSILON * (fabs(a.x) + fabs(a.y) + fabs(a.z));
    return fabs(height) > noise && length >= MESH_LEAST_LENGTH ? height / length : 0;
}

double mesh_cone_volume(const Mesh *mesh, int64_t triangle, Spot tip) {
    Spot arms[3];
    for (int k = 0; k < 3; k++)
        arms[k] = spot_minus(mesh_spot(mesh, mesh->triangles.ends[k][triangle]), tip);
    return spot_dot(arms[0], spot_cross(arms[1], arms[2])) / 6;
}
