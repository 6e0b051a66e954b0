// Surface tension, as the gradient of an energy: each particle costs in proportion to its exposure,
// the share of its surroundings that is not its own liquid, to the power 3/2. That is nothing in the bulk,
// and the forces act between pairs, so momentum is conserved. The surroundings reach twice as far as h:
// with less, the energy feels single particles, and the surface becomes a stiff skin.
// A wall counts as liquid, which gives a contact angle of 90°; wetting adds an energy for each area of
// wall that is covered (Young 1805).
#include "integrate.cl"
#include "lib/walls.cl"
#include "liquids/traits.cl"
#include "neighbours/around.cl"
#include "solids/impulses.cl"
#include "solids/mirror.cl"

// The kernel is its cube.
INLINE lanes nearness(Pair pair, float liquid, global const float4 *traits, Tension tension) {
    lanes t = positive_part(1.0f - pair.distance_squared * tension.inverse_reach * tension.inverse_reach);
    return !SEVERAL_LIQUIDS ? t : load_lanes(traits, pair.index).z == liquid ? t : (lanes)(0.0f);
}

// The share of that kernel's volume between its middle and a plane `x` reaches from it.
INLINE float share_up_to(float x) {
    float y = x * x;
    return 315.0f / 256.0f * x * (1.0f - y * (4.0f / 3.0f - y * (1.2f - y * (4.0f / 7.0f - y / 9.0f))));
}

// The gradient and the share of it behind a flat wall. Walls are known only within h, so it ends there.
INLINE float4 behind_wall(float4 wall, Tension tension, const Params *params) {
    if (wall.w >= params->h) return 0.0f;
    float x = wall.w * tension.inverse_reach, rest = (1.0f - x * x) * (1.0f - x * x);
    float scale = 0.5f / share_up_to(params->h * tension.inverse_reach);
    return (float4)(-315.0f / 256.0f * scale * tension.inverse_reach * rest * rest * wall.xyz, 0.5f - scale * share_up_to(x));
}

// Two walls, which hide a part of each other.
INLINE float4 behind_either(float4 a, float4 b) { return (1.0f - b.w) * a + (float4)((1.0f - a.w) * b.xyz, b.w); }

INLINE float4 behind_tank(float3 point, Tension tension, const Params *params) {
    float3 away = 0.5f * (point - walls_near(point, params).beyond), side = sign(away);
    return behind_either(behind_either(behind_wall((float4)(side.x, 0.0f, 0.0f, fabs(away.x)), tension, params),
                                       behind_wall((float4)(0.0f, side.y, 0.0f, fabs(away.y)), tension, params)),
                         behind_wall((float4)(0.0f, 0.0f, side.z, fabs(away.z)), tension, params));
}

#define TENSION_ARGUMENTS                                                                                  \
    const Params params, NEIGHBOUR_ARGUMENTS, global Status *status, const Tension tension,                \
        global const float4 *restrict surface, global const uchar *restrict nearest_solid, global const float4 *traits

#define IS_BESIDE_SOLID (OBJECTS && nearest_solid[i] != NO_SOLID)

// `exposed` gets the position, and how the energy rises with the exposure.
kernel void find_exposure(TENSION_ARGUMENTS, global const float4 *restrict position, global float4 *restrict exposed) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float3 here = position[i].xyz;
    float liquid = traits_of(i, traits, &params).z;
    lanes sum = 0.0f;
    FOR_EACH_FAR(here, 1.0f / tension.inverse_reach, position, pair) {
        lanes t = nearness(pair, liquid, traits, tension);
        sum += t * t * t;
    }
    float4 walls = behind_tank(here, tension, &params);
    if (IS_BESIDE_SOLID) walls = behind_either(walls, behind_wall(surface[i], tension, &params));
    exposed[i] = (float4)(here, 1.5f * native_sqrt(at_least(tension.full - tension.weight * total(sum) - walls.w, 0.0f)));
}

kernel void pull_surface(TENSION_ARGUMENTS, WORLD_ARGUMENTS, global const float4 *liquids,
                         global const float4 *restrict exposed, global float4 *restrict velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 own = exposed[i], mine = traits_of(i, traits, &params);
    float strength = properties_of(mine.z, liquids, &params).z;
    Lanes3 toward = {0.0f, 0.0f, 0.0f};
    FOR_EACH_FAR(own.xyz, 1.0f / tension.inverse_reach, exposed, pair) {
        lanes t = nearness(pair, mine.z, traits, tension);
        toward = add_scaled(toward, -(own.w + pair.w) * t * t, pair.offset);
    }
    float3 pull = 6.0f * tension.cohesion * tension.weight * tension.inverse_reach * tension.inverse_reach * total3(toward);
    float to_walls = tension.cohesion * own.w + tension.adhesion;
    float4 tank = behind_tank(own.xyz, tension, &params), solid = 0.0f;
    if (IS_BESIDE_SOLID) {
        const World world = WORLD;
        solid = behind_wall(surface[i], tension, &params);
        float3 by_solid = to_walls * (1.0f - tank.w) * solid.xyz;
        push_back(nearest_solid[i], i, own.xyz, status->kick * strength * by_solid, surface[i].xyz, 0.0f, 0.0f, &world, &params);
    }
    pull += to_walls * behind_either(tank, solid).xyz;
    velocity[i].xyz = kick(own.xyz, velocity[i].xyz, strength / mine.x * pull, status, &params);
}
