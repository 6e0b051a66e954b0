// How readily a free body gives way.
#include "solids/impulses.cl"
#include "solids/mover.cl"

// A body lighter than the mass that the liquid adds within a step would overshoot in each step. While that
// lasts, it gets this many times that mass as its inertia. Its weight, and so its waterline, stay its own.
#define STABLE_INERTIA 1.25f

// What is left of an inverse mass or inertia when the tank's axes with a bit in `locked` are held: each of them
// takes the reaction that cancels the motion along it.
INLINE Matrix held(Matrix inverse, uint locked) {
    float3 rows[3] = {xyz(inverse.x), xyz(inverse.y), xyz(inverse.z)};
    for (int axis = 0; axis < 3; axis++) {
        if ((locked >> axis & 1) == 0) continue;
        float3 along = (float3)(axis == 0, axis == 1, axis == 2), row = rows[axis];
        float give = dot(row, along);
        // A hinge may have left it no give but rounding.
        float3 share = give > 1e-6f * (rows[0].x + rows[1].y + rows[2].z) ? row / give : (float3)(0.0f);
        rows[0] -= share.x * row, rows[1] -= share.y * row, rows[2] -= share.z * row;
        for (int other = 0; other < 3; other++) rows[other] *= other == axis ? (float3)(0.0f) : 1.0f - along;
    }
    return (Matrix){vec3(rows[0]), vec3(rows[1]), vec3(rows[2])};
}

INLINE void set_inertia(uint body, Load load, const World *world) {
    global const Solid *solid = &world->solids[body];
    float4 axes = principal_axes(body, world);
    // A hinge is an origin that cannot move, and a first axis that is the only one to turn about.
    float is_loose = solid->is_hinged ? 0.0f : 1.0f;
    world->bodies[body].inverse_mass = held(along_axes(axes, is_loose / fmax(STABLE_INERTIA * load.added_mass, solid->mass)), solid->locked);
    world->bodies[body].inverse_inertia =
        held(along_axes(axes, (float3)(1.0f, is_loose, is_loose) / fmax(STABLE_INERTIA * load.added_inertia, xyz(solid->inertia))), solid->locked >> 3);
}
