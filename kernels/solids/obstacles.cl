// What a free body can meet: the tank's faces and the other solids. A team first marks the few that
// are near its body (the broad phase), so that the body's many points need not each ask about all.
#include "lib/team.cl"
#include "solids/forms.cl"

// The tank's faces come before the solids.
#define FACES 6

// A set of obstacles has a bit for each.
#define OBSTACLE_WORDS 8
#define NO_OBSTACLE (32 * OBSTACLE_WORDS)

INLINE Surface obstacle_at(uint obstacle, float3 point, const World *world, const Params *params) {
    if (obstacle >= FACES) return surface_at(obstacle - FACES, point, 0.0f, false, world, params);
    float3 axis = (float3)(obstacle % 3 == 0, obstacle % 3 == 1, obstacle % 3 == 2);
    return obstacle < 3 ? (Surface){axis, dot(axis, point - xyz(params->wall_min))}
                        : (Surface){-axis, dot(axis, xyz(params->wall_max) - point)};
}

// True wherever `is_in_reach` of the other holds for any point of the body `own`.
INLINE bool reaches_overlap(uint own, uint other, const World *world, const Params *params) {
    global const Body *a = &world->bodies[own], *b = &world->bodies[other];
    float3 apart = fabs(arm_to(xyz(a->middle), b->middle, b, params)), reach = xyz(a->reach) + xyz(b->reach);
    return apart.x < reach.x && apart.y < reach.y && apart.z < reach.z;
}

// The whole team must call it.
INLINE void mark_obstacles(uint own, local uint *marks, const World *world, const Params *params) {
    FOR_EACH_IN_TEAM(word, OBSTACLE_WORDS) marks[word] = word == 0 ? (1u << FACES) - 1 : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_TEAM(other, params->solid_count) {
        uint obstacle = FACES + other;
        if (other != own && reaches_overlap(own, other, world, params)) atomic_or(&marks[obstacle / 32], 1u << obstacle % 32);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint first_marked(uint from, local const uint *marks, const Params *params) {
    for (; from < FACES + params->solid_count; from = (from | 31) + 1) {
        uint bits = marks[from / 32] >> from % 32;
        if (bits != 0) return from + 31 - clz(bits & -bits);
    }
    return NO_OBSTACLE;
}

// In rising order.
#define FOR_EACH_OBSTACLE(obstacle, marks, params)                                 \
    for (uint obstacle = first_marked(0, marks, params); obstacle != NO_OBSTACLE; \
         obstacle = first_marked(obstacle + 1, marks, params))
