// What the liquid does to free bodies, summed in fixed point: integer sums do not depend on their
// order, so runs still repeat bit for bit.
#include "solids/world.cl"

// Steps in one particle's mass at the speed of sound, and in one particle's mass.
#define IMPULSE_STEPS 0x1p19f
#define MASS_STEPS 0x1p10f

// A bucket holds the impulse, its moment, and the liquid's hold along and about each principal axis.
INLINE global int *bucket_of(uint solid, uint bucket, const World *world, const Params *params) {
    return world->impulses + (solid * params->impulse_buckets + bucket) * IMPULSE_VALUES;
}

INLINE void add_rounded(global int *sums, float3 values) {
    float3 nudged = values + (values < 0.0f ? (float3)(-0.5f) : (float3)(0.5f));
    atomic_add(sums, (int)nudged.x);
    atomic_add(sums + 1, (int)nudged.y);
    atomic_add(sums + 2, (int)nudged.z);
}

// An upper bound on the diagonal form of v vᵀ (Gershgorin).
INLINE float3 row_sums(float3 v) { return fabs(v) * (fabs(v.x) + fabs(v.y) + fabs(v.z)); }

INLINE float4 principal_axes(uint solid, const World *world) {
    return compose(quaternion(world->bodies[solid].pose.rotation), quaternion(world->solids[solid].principal));
}

// The solid has changed a particle's velocity by `change`, and takes the reaction. In one step the
// particle holds the solid like this many particle masses: `stiff` along `normal`, `sticky` in all
// directions.
INLINE void push_back(uint solid, uint particle, float3 point, float3 change, float3 normal, float stiff,
                      float sticky, const World *world, const Params *params) {
    global const Solid *constant_part = &world->solids[solid];
    if (constant_part->mass == 0.0f || is_settling(params)) return;
    global const Body *body = &world->bodies[solid];
    float4 axes = principal_axes(solid, world);
    float3 arm = rotate_back(axes, arm_to(point, body->pose.position, body, params)) / constant_part->radius;
    float3 impulse = rotate_back(axes, change) * (-IMPULSE_STEPS * native_rsqrt(params->k));
    normal = rotate_back(axes, normal);
    global int *sums = bucket_of(solid, particle % params->impulse_buckets, world, params);
    add_rounded(sums, impulse);
    add_rounded(sums + 3, cross(arm, impulse));
    add_rounded(sums + 6, MASS_STEPS * (stiff * row_sums(normal) + sticky));
    add_rounded(sums + 9, MASS_STEPS * (stiff * row_sums(cross(arm, normal)) + sticky * length_squared(arm)));
}
