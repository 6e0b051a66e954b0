// The acceleration by the neighbours, gravity, the mouse and the other models, and the kick that it gives.
#include "step/forces.cl"
#include "step/hand.cl"
#include "step/integrate.cl"
#include "step/suction.cl"

// `added` is the acceleration of the other models, if any of them has one.
kernel void accelerate_and_kick(const Params params, NEIGHBOUR_ARGUMENTS, global Status *status, const Hand hand, WORLD_ARGUMENTS,
                                global const float4 *restrict position, global const Sources *restrict sources,
                                global const float4 *restrict surface, global const uchar *restrict nearest_solid,
                                global const float4 *restrict phase, global float4 *restrict added, global float4 *restrict velocity,
                                global float4 *restrict jitter, global float *restrict least_pressure) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    const World world = WORLD;
    Sums sums = sum_forces(i, status->kick, relief_of(velocity[i].w, &params), PASS_FORCES, nearest_solid, phase, status, &world, &params);
    i = afresh(i);
    float4 here = position[i], motion = velocity[i];
    if (OBJECTS && nearest_solid[i] != NO_SOLID) note_compression(nearest_solid[i], i, motion.w * params.inverse_ro0 - 1.0f, &world, &params);
    float3 gravity = apparent_gravity(here.xyz, motion.xyz, status);
    float3 acceleration = acceleration_by(sums.push, i, phase, &params) + gravity + stir(here.xyz, motion.xyz, gravity, &hand);
    if (added) {
        acceleration += added[i].xyz;
        added[i] = 0.0f;
    }
    velocity[i] = (float4)(kick(here.xyz, motion.xyz, acceleration, status, &params), motion.w);

    // For the next step.
    jitter[i] = (float4)(-params.mean_scale * sums.closing, params.spacing * native_sqrt(params.slope_scale * params.inverse_ro0 * sums.agitation));
    least_pressure[i] = least_pressure_among(params.mean_scale * sums.at_air, &params);
}
