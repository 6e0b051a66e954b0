// Surface tension, as the gradient of an energy: each particle costs in proportion to its exposure,
// the share of its surroundings that is not its own liquid, to the power 3/2. That is nothing in the bulk,
// and the forces act between pairs, so momentum is conserved. The surroundings reach twice as far as h:
// with less, the energy feels single particles, and the surface becomes a stiff skin.
// A wall counts as liquid, which gives a contact angle of 90°; wetting adds an energy for each area of
// wall that is covered (Young 1805).
#include "lib/walls.cl"
#include "lib/phase.cl"
#include "neighbours/around.cl"
#include "solids/impulses.cl"
#include "solids/mirror.cl"

// The kernel is its cube.
INLINE lanes nearness(Pair pair, Tension tension) {
    return positive_part(1.0f - pair.distance_squared * tension.inverse_reach * tension.inverse_reach);
}

// How far each liquid counts as a particle's own.
typedef struct {
    float of[LIQUID_COUNT];
} Kinship;

// It leaves an interface the difference of the two tensions (Antonow 1907), in place of their sum.
INLINE Kinship kinship_of(float liquid, global const Liquid *liquids) {
    Kinship kinship;
    float own = liquids[(int)liquid].surface_tension;
    _Pragma("unroll") for (int n = 0; n < LIQUID_COUNT; n++) {
        float other = liquids[n].surface_tension, share = cbrt(fabs(own - other) / (own + other + 1e-30f));
        kinship.of[n] = 1.0f - share * share;
    }
    return kinship;
}

INLINE lanes kinship_with(Pair pair, const Kinship *kinship, global const float4 *phase) {
    lanes share = 1.0f, liquid = SEVERAL_LIQUIDS ? load_lanes(phase, pair.index).z : share;
    _Pragma("unroll") for (int n = 0; n < LIQUID_COUNT * SEVERAL_LIQUIDS; n++) share = liquid == (float)n ? (lanes)(kinship->of[n]) : share;
    return share;
}

// The share of that kernel's volume between its middle and a plane `x` reaches from it.
INLINE float share_up_to(float x) {
    float y = x * x;
    return 315.0f / 256.0f * x * (1.0f - y * (4.0f / 3.0f - y * (1.2f - y * (4.0f / 7.0f - y / 9.0f))));
}

// The gradient and the share of it behind a flat wall, scaled so that it ends at the distance `known`.
INLINE float4 behind_wall(float4 wall, float known, Tension tension) {
    if (wall.w >= known) return 0.0f;
    float x = wall.w * tension.inverse_reach, rest = (1.0f - x * x) * (1.0f - x * x);
    float scale = 0.5f / share_up_to(known * tension.inverse_reach);
    return (float4)(-315.0f / 256.0f * scale * tension.inverse_reach * rest * rest * wall.xyz, 0.5f - scale * share_up_to(x));
}

// Two walls, which hide a part of each other.
INLINE float4 behind_either(float4 a, float4 b) { return (1.0f - b.w) * a + (float4)((1.0f - a.w) * b.xyz, b.w); }

// The two faces across `axis`.
INLINE float4 behind_faces(float3 axis, float3 point, float known, Tension tension, const Params *params) {
    return behind_wall((float4)(axis, dot(axis, point - xyz(params->wall_min))), known, tension) +
           behind_wall((float4)(-axis, dot(axis, xyz(params->wall_max) - point)), known, tension);
}

// With the `solid` beside the particle, which is known only within h.
INLINE float4 behind_walls(float3 point, float known, float4 solid, Tension tension, const Params *params) {
    solid = behind_either(solid, behind_faces((float3)(1.0f, 0.0f, 0.0f), point, known, tension, params));
    solid = behind_either(solid, behind_faces((float3)(0.0f, 1.0f, 0.0f), point, known, tension, params));
    return behind_either(solid, behind_faces((float3)(0.0f, 0.0f, 1.0f), point, known, tension, params));
}

#define TENSION_ARGUMENTS                                                                                  \
    const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, const Tension tension,                \
        global const float4 *restrict surface, global const uchar *restrict nearest_solid, global const float4 *phase, \
        global const Liquid *liquids

#define IS_BESIDE_SOLID (OBJECTS && nearest_solid[i] != NO_SOLID)
#define BEHIND_SOLID (IS_BESIDE_SOLID ? behind_wall(surface[i], params.h, tension) : (float4)(0.0f))

// `exposed` gets the position, and how the energy rises with the exposure.
kernel void find_exposure(TENSION_ARGUMENTS, global const float4 *restrict position, global float4 *restrict exposed) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float3 here = position[i].xyz;
    float liquid = phase_of(i, phase, &params).z;
    Kinship kinship = kinship_of(liquid, liquids);
    lanes sum = 0.0f;
    FOR_EACH_FAR(here, 1.0f / tension.inverse_reach, position, pair) {
        lanes t = nearness(pair, tension);
        sum += t * t * t * kinship_with(pair, &kinship, phase);
    }
    float4 walls = behind_walls(here, 1.0f / tension.inverse_reach, BEHIND_SOLID, tension, &params);
    float exposure = at_least(tension.full - tension.weight * total(sum) - walls.w, 0.0f);
    exposed[i] = (float4)(here, 1.5f * liquids[(int)liquid].surface_tension * native_sqrt(exposure));
}

kernel void pull_surface(TENSION_ARGUMENTS, WORLD_ARGUMENTS, global const float4 *restrict exposed, global float4 *restrict acceleration) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 own = exposed[i], mine = phase_of(i, phase, &params);
    Kinship kinship = kinship_of(mine.z, liquids);
    Lanes3 toward = {0.0f, 0.0f, 0.0f};
    FOR_EACH_FAR(own.xyz, 1.0f / tension.inverse_reach, exposed, pair) {
        lanes t = nearness(pair, tension);
        toward = add_scaled(toward, -(own.w + pair.w) * t * t * kinship_with(pair, &kinship, phase), pair.offset);
    }
    float3 pull = 6.0f * tension.cohesion * tension.weight * tension.inverse_reach * tension.inverse_reach * total3(toward);
    float cohesion = tension.cohesion * own.w, adhesion = tension.adhesion * liquids[(int)mine.z].surface_tension;
    float4 solid = BEHIND_SOLID;
    float3 by_walls = cohesion * behind_walls(own.xyz, 1.0f / tension.inverse_reach, solid, tension, &params).xyz +
                      adhesion * behind_walls(own.xyz, params.h, solid, tension, &params).xyz;
    float3 by_solid = (cohesion + adhesion) * solid.xyz;
    const World world = WORLD;
    if (IS_BESIDE_SOLID) push_back(nearest_solid[i], i, own.xyz, status->kick * by_solid, surface[i].xyz, 0.0f, 0.0f, &world, &params);
    push_tank_back(i, own.xyz, status->kick * (by_walls - by_solid), &world, &params);
    pull += by_walls;
    acceleration[i].xyz += pull / mine.x;
}
