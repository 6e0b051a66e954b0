// Before the run, liquid that solids have cut comes to rest, by steps in which its motion is damped.
#include "step/forces.cl"
#include "step/suction.cl"

// The farthest move in a step, in spacings. The first pressures are far beyond those of a run.
#define FARTHEST_MOVE 0.2f

// In spacings, besides what the liquid's compression takes. It keeps liquid from draining through a hole, or spreading.
#define FARTHEST_WAY 0.75f

// A step loses the share `damping` of the speed. `resting` and `ways`, how far each particle has come, go by id.
// Gives each particle the velocity with which the next drift moves it.
kernel void settle(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, WORLD_ARGUMENTS, float damping,
                   global const uchar *restrict resting, global float4 *restrict ways,
                   global const float4 *restrict position, global const float4 *restrict surface,
                   global const uchar *restrict nearest_solid, global const float4 *restrict phase, global const uint *restrict id,
                   global const float *restrict airless, global const Sources *restrict sources, global float4 *restrict velocity,
                   global float *restrict least_pressure) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    const World world = WORLD;
    Sums sums = sum_forces(i, 0.0f, relief_of(velocity[i].w, &params), PASS_FORCES, nearest_solid, phase, status, &world, &params);
    least_pressure[i] = least_pressure_among(params.mean_scale * sums.at_air, &params);
    // Only liquid that rests on something has weight here: the rest would start its fall early.
    float3 gravity = resting[id[i]] ? apparent_gravity(position[i].xyz, (float3)(0.0f), status) : (float3)(0.0f);
    float3 speed = (1.0f - damping) * velocity[i].xyz +
                   pushing_time(status) * (acceleration_by(sums.push, i, phase, &params) + gravity);
    // A column that is about to collapse is held by its sides.
    if (resting[id[i]] && airless[i] == 0.0f && nearest_solid[i] == NO_SOLID) speed = dot(speed, unit(gravity)) * unit(gravity);
    float3 way = ways[id[i]].xyz, move = no_longer_than(params.sound_step * speed, FARTHEST_MOVE * params.spacing);
    move = no_longer_than(way + move, (FARTHEST_WAY + params.specific_energy / (params.k * params.per_crossing)) * params.spacing) - way;
    ways[id[i]].xyz = way + move;
    velocity[i].xyz = move / params.sound_step;
}

// Swaps each particle's velocity with the one that is kept under its id.
kernel void swap_velocities(global const Status *status, global const uint *restrict id, global float4 *restrict velocity,
                            global float4 *restrict kept) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 own = velocity[i];
    velocity[i] = (float4)(kept[id[i]].xyz, own.w);
    kept[id[i]] = own;
}
