// A body's velocity and how impulses change it, in registers while it is worked on.
#include "solids/world.cl"

typedef struct {
    float3 velocity, spin;
    float3 inverse_mass[3], inverse_inertia[3];  // Symmetric, in the tank's axes.
} Mover;

INLINE bool is_free(uint solid, const World *world) { return solid != NO_SOLID && world->solids[solid].mass > 0.0f; }

// The tank, or any solid. One that is not free has no inverse mass, so nothing moves it.
INLINE Mover mover_of(uint solid, const World *world) {
    Mover mover = {0};
    if (solid == NO_SOLID) return mover;
    global const Body *body = &world->bodies[solid];
    return (Mover){xyz(body->pose.velocity), xyz(body->pose.spin),
                   {xyz(body->inverse_mass.x), xyz(body->inverse_mass.y), xyz(body->inverse_mass.z)},
                   {xyz(body->inverse_inertia.x), xyz(body->inverse_inertia.y), xyz(body->inverse_inertia.z)}};
}

INLINE void store(const Mover *mover, uint body, const World *world) {
    world->bodies[body].pose.velocity = vec3(mover->velocity);
    world->bodies[body].pose.spin = vec3(mover->spin);
}

// The matrix that scales each of `axes` by its part of `scale`.
INLINE Matrix along_axes(float4 axes, float3 scale) {
    return (Matrix){vec3(rotate_by(axes, scale * rotate_back(axes, (float3)(1.0f, 0.0f, 0.0f)))),
                    vec3(rotate_by(axes, scale * rotate_back(axes, (float3)(0.0f, 1.0f, 0.0f)))),
                    vec3(rotate_by(axes, scale * rotate_back(axes, (float3)(0.0f, 0.0f, 1.0f))))};
}

INLINE float3 times(const float3 *matrix, float3 v) { return v.x * matrix[0] + v.y * matrix[1] + v.z * matrix[2]; }

INLINE float3 speed_at(const Mover *mover, float3 arm) { return mover->velocity + cross(mover->spin, arm); }

INLINE void apply(Mover *mover, float3 impulse, float3 moment) {
    mover->velocity += times(mover->inverse_mass, impulse);
    mover->spin += times(mover->inverse_inertia, moment);
}

// The change of speed along `direction` at `arm` for a unit impulse there.
INLINE float mobility(const Mover *mover, float3 arm, float3 direction) {
    float3 lever = cross(arm, direction);
    return dot(direction, times(mover->inverse_mass, direction)) + dot(lever, times(mover->inverse_inertia, lever));
}
