// The acceleration by the neighbours, gravity and the mouse, and the kick that it gives.
#include "flow/nozzles.cl"
#include "forces.cl"
#include "hand.cl"
#include "integrate.cl"
#include "tank.cl"

kernel void accelerate_and_kick(const Params params, NEIGHBOUR_ARGUMENTS, global Status *status, const Hand hand,
                                WORLD_ARGUMENTS, global const Emitter *emitters, global Nozzle *nozzles,
                                global const float4 *restrict position,
                                global const float4 *restrict sorted_velocity, global const float4 *restrict motions,
                                global float4 *restrict velocity,
                                global float4 *restrict settled, global const float4 *restrict surface,
                                global const uchar *restrict nearest_solid, global const float4 *traits) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    const World world = WORLD;
    float3 acceleration = acceleration_of(i, status->kick, PASS_NEIGHBOURS, position, motions, surface, nearest_solid, traits, &world, &params);
    i = afresh(i);
    float4 here = position[i], motion = sorted_velocity[i];
    float3 gravity = apparent_gravity(here.xyz, motion.xyz, status);
    float density = 1.0f / motion.w;
    if (is_settling(&params)) {
        // Only liquid that is carried has weight here: the rest would start its fall early.
        settled[i].xyz = settle(here.xyz, here.w > 0.0f ? acceleration + gravity : acceleration, &params);
    } else {
        acceleration += gravity + stir(here.xyz, motion.xyz, gravity, &hand);
        motion.xyz = kick(here.xyz, motion.xyz, acceleration, status, &params);
        motion.xyz = through_nozzles(here.xyz, motion.xyz, here.w * density * density, emitters, nozzles, &params);
    }
    velocity[i] = (float4)(motion.xyz, density);
}
