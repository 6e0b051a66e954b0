// How readily a free body gives way.
#include "solids/impulses.cl"
#include "solids/mover.cl"

// A body lighter than the mass that the liquid adds within a step would overshoot in each step. While that
// lasts, it gets this many times that mass as its inertia. Its weight, and so its waterline, stay its own.
#define STABLE_INERTIA 1.25f

INLINE void set_inertia(uint body, Load load, const World *world) {
    global const Solid *solid = &world->solids[body];
    float4 axes = principal_axes(body, world);
    // A hinge is an origin that cannot move, and a first axis that is the only one to turn about.
    float is_loose = solid->is_hinged ? 0.0f : 1.0f;
    world->bodies[body].inverse_mass = along_axes(axes, is_loose / fmax(STABLE_INERTIA * load.added_mass, solid->mass));
    world->bodies[body].inverse_inertia =
        along_axes(axes, (float3)(1.0f, is_loose, is_loose) / fmax(STABLE_INERTIA * load.added_inertia, xyz(solid->inertia)));
}
