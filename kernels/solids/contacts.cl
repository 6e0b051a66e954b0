// Where free bodies touch the tank and other solids. Points on a body's surface look up their
// distance to everything else, so any two shapes can meet, concave ones too.
#include "solids/forms.cl"

// The tank's faces come before the solids.
#define FACES 6

// In spacings. Contacts are taken up before they close, so that no step can jump a thin wall.
#define CONTACT_RANGE 1.5f

INLINE Surface obstacle_at(uint obstacle, float3 point, const World *world, const Params *params) {
    if (obstacle >= FACES) return surface_at(obstacle - FACES, point, 0.0f, false, world, params);
    float3 axis = (float3)(obstacle % 3 == 0, obstacle % 3 == 1, obstacle % 3 == 2);
    return obstacle < 3 ? (Surface){axis, dot(axis, point - xyz(params->wall_min))}
                        : (Surface){-axis, dot(axis, xyz(params->wall_max) - point)};
}

// A key holds depth, obstacle and point, in that order of rank; 0 is no contact.
INLINE uint contact_key(float gap, uint obstacle, uint point) {
    return (uint)(fmin((CONTACT_RANGE - gap) * 4096.0f, 16382.0f) + 1.0f) << 18 | obstacle << 10 | point;
}
INLINE uint obstacle_of(uint key) { return key >> 10 & 255; }
INLINE uint point_of(uint key) { return key & 1023; }

// Each of `points` is a place in its body's frame, and the body's number. A body keeps its deepest
// contact for each octant of its surface and each axis of the normal.
kernel void find_contacts(const Params params, WORLD_ARGUMENTS, global const float4 *points, uint count,
                          global uint *keys) {
    uint i = get_global_id(0);
    if (i >= count) return;
    const World world = WORLD;
    uint own = (uint)points[i].w;
    float3 point = to_outer(bodies[own].pose, points[i].xyz), side = points[i].xyz - xyz(solids[own].form.middle);
    uint octant = (side.x > 0.0f) + 2 * (side.y > 0.0f) + 4 * (side.z > 0.0f);
    for (uint obstacle = 0; obstacle < FACES + params.solid_count; obstacle++) {
        if (obstacle == FACES + own) continue;
        Surface surface = obstacle_at(obstacle, point, &world, &params);
        float gap = surface.distance / params.spacing;
        float3 lean = fabs(surface.normal);
        if (gap >= CONTACT_RANGE || length_squared(lean) < 0.01f) continue;
        uint axis = lean.x > lean.y && lean.x > lean.z ? 0 : lean.y > lean.z ? 1 : 2;
        atomic_max(&keys[own * CONTACT_SLOTS + 3 * octant + axis], contact_key(gap, obstacle, i - solids[own].first_point));
    }
}
