// The books: every impulse that the liquid takes from a solid or from the tank is entered here against it. Free bodies
// and force probes read them, so action equals reaction. They are in fixed point: integer sums do not depend on their
// order, so runs still repeat bit for bit.
#include "lib/team.cl"
#include "lib/walls.cl"
#include "solids/forms.cl"

// Steps in one particle's mass at the speed of sound, and in one particle's mass.
#define IMPULSE_STEPS 0x1p19f
#define MASS_STEPS 0x1p10f

// Steps in a compression of 1.
#define COMPRESSION_STEPS 0x1p15f

// A bucket holds the impulse, its moment, and the liquid's added mass along and about each principal axis.
// Then come the sum of the compressions of the particles beside the body, their count, and the added mass across the axes.
INLINE global int *bucket_of(uint solid, uint bucket, const World *world, const Params *params) {
    return world->impulses + (solid * params->impulse_buckets + bucket) * IMPULSE_VALUES;
}

INLINE void add_rounded(global int *sums, float3 values) {
    float3 nudged = values + (values < 0.0f ? (float3)(-0.5f) : (float3)(0.5f));
    atomic_add(sums, (int)nudged.x);
    atomic_add(sums + 1, (int)nudged.y);
    atomic_add(sums + 2, (int)nudged.z);
}

// Enters the reaction of a `change` of a particle's momentum, over `Params.mass`. `arm` is at most about 1 long.
INLINE global int *enter(uint book, uint particle, float3 arm, float3 change, const World *world, const Params *params) {
    global int *sums = bucket_of(book, particle % params->impulse_buckets, world, params);
    float3 impulse = change * (-IMPULSE_STEPS * native_rsqrt(params->k));
    add_rounded(sums, impulse);
    add_rounded(sums + 3, cross(arm, impulse));
    return sums;
}

// The tank's book follows those of the solids. Its moment is about the model's origin.
INLINE float tank_radius(const Params *params) { return native_sqrt(length_squared(fmax(-xyz(params->tank_min), xyz(params->tank_max)))); }

INLINE void push_tank_back(uint particle, float3 point, float3 change, const World *world, const Params *params) {
    if (params->keeps_books && length_squared(change) > 0.0f) enter(params->solid_count, particle, point / tank_radius(params), change, world, params);
}

// An upper bound on the diagonal form of v vᵀ (Gershgorin).
INLINE float3 row_sums(float3 v) { return fabs(v) * (fabs(v.x) + fabs(v.y) + fabs(v.z)); }

INLINE float4 principal_axes(uint solid, const World *world) {
    return compose(quaternion(world->bodies[solid].pose.rotation), quaternion(world->solids[solid].principal));
}

// The solid has changed a particle's momentum by `change`, over `Params.mass`, and takes the reaction.
// Within one step the
// particle adds this many of its masses to the solid's: `stiff` along `normal`, `sticky` in all directions.
INLINE void push_back(uint solid, uint particle, float3 point, float3 change, float3 normal, float stiff,
                      float sticky, const World *world, const Params *params) {
    global const Solid *constant_part = &world->solids[solid];
    if (constant_part->mass == 0.0f && !params->keeps_books) return;
    global const Body *body = &world->bodies[solid];
    float4 axes = principal_axes(solid, world);
    float3 arm = rotate_back(axes, arm_to(point, body->pose.position, body, params)) / constant_part->radius;
    global int *sums = enter(solid, particle, arm, rotate_back(axes, change), world, params);
    if (constant_part->mass == 0.0f || stiff + sticky == 0.0f) return;
    normal = rotate_back(axes, normal);
    add_rounded(sums + 6, MASS_STEPS * (stiff * normal * normal + sticky));
    add_rounded(sums + 14, MASS_STEPS * stiff * normal.yzx * normal.zxy);
    add_rounded(sums + 9, MASS_STEPS * (stiff * row_sums(cross(arm, normal)) + sticky * length_squared(arm)));
}

// The tank's walls have changed the momentum of a particle that is beside a `solid`, or NO_SOLID. Where that solid covers
// the nearest wall, as the floor of a thin cup does, it takes the reaction.
INLINE void push_wall_back(uint solid, uint particle, float3 point, float3 change, const World *world, const Params *params) {
    if (OBJECTS && solid < params->solid_count && length_squared(change) > 0.0f && (params->keeps_books || world->solids[solid].mass > 0.0f)) {
        float3 way = 0.5f * (walls_near(point, params).beyond - point), size = fabs(way);
        float3 on_wall = point + (size <= fmin(size.yzx, size.zxy) ? way : (float3)(0.0f));
        if (surface_at(solid, on_wall, 0.0f, false, world, params).distance < 0.5f * LEAST_MARGIN * params->spacing) {
            push_back(solid, particle, point, change, (float3)(0.0f), 0.0f, 0.0f, world, params);
            return;
        }
    }
    push_tank_back(particle, point, change, world, params);
}

INLINE void note_compression(uint solid, uint particle, float compression, const World *world, const Params *params) {
    if (world->solids[solid].mass == 0.0f) return;
    global int *sums = bucket_of(solid, particle % params->impulse_buckets, world, params);
    atomic_add(sums + 12, (int)(COMPRESSION_STEPS * saturated(compression) + 0.5f));
    atomic_inc(sums + 13);
}

// Sums one value of one solid over its buckets into the first, as a float's bits, and empties the rest.
INLINE void gather_buckets(uint value, const World *world, const Params *params) {
    global int *first = bucket_of(value / IMPULSE_VALUES, 0, world, params) + value % IMPULSE_VALUES;
    long sum = 0;
    // Two loops: with a store between them, each load would wait for the one before.
    _Pragma("unroll 8") for (uint bucket = 0; bucket < params->impulse_buckets; bucket++) sum += first[bucket * IMPULSE_VALUES];
    for (uint bucket = 1; bucket < params->impulse_buckets; bucket++) first[bucket * IMPULSE_VALUES] = 0;
    *first = as_int((float)sum);
}

// The whole team gathers the first `count` books: those of the free bodies, or else the others.
INLINE void gather_books(uint count, bool of_free, const World *world, const Params *params) {
    FOR_EACH_IN_TEAM(value, count * IMPULSE_VALUES) {
        uint book = value / IMPULSE_VALUES;
        if (of_free == (book < params->solid_count && world->solids[book].mass > 0.0f)) gather_buckets(value, world, params);
    }
}

// What the liquid did to a body in a step, in SI units along its principal axes.
typedef struct {
    float3 impulse, moment, added_mass, added_inertia;
    float excess_density;  // Of the liquid beside it, as a share of ro0.
} Load;

// Takes the sums that `gather_buckets` left in a book whose arms count in `radius`.
INLINE Load empty_book(uint book, float radius, const World *world, const Params *params) {
    global int *sums = bucket_of(book, 0, world, params);
    float per_impulse = params->mass * sqrt(params->k) / IMPULSE_STEPS, per_mass = params->mass / MASS_STEPS;
    // The same bound, but after the sum: on a round body the parts across the axes cancel.
    float3 across = fabs(as_float3(vload3(0, sums + 14))), added_mass = as_float3(vload3(2, sums)) + across.yzx + across.zxy;
    Load load = {per_impulse * as_float3(vload3(0, sums)), per_impulse * radius * as_float3(vload3(1, sums)),
                 per_mass * added_mass, per_mass * radius * radius * as_float3(vload3(3, sums)),
                 as_float(sums[13]) > 0.0f ? params->packing + as_float(sums[12]) / (COMPRESSION_STEPS * as_float(sums[13])) : 0.0f};
    for (int value = 0; value < IMPULSE_VALUES; value++) sums[value] = 0;
    return load;
}

// The same of a solid. It also adds them to what the solid has taken in this step, for the probes.
INLINE Load take_load(uint solid, const World *world, const Params *params) {
    Load load = empty_book(solid, world->solids[solid].radius, world, params);
    if (!params->keeps_books) return load;
    global Body *body = &world->bodies[solid];
    float4 axes = principal_axes(solid, world);
    body->impulse = vec3(xyz(body->impulse) + rotate_by(axes, load.impulse));
    body->moment = vec3(xyz(body->moment) + rotate_by(axes, load.moment));
    return load;
}
