// Before the run, liquid that solids have cut creeps downhill in energy, and gains no speed.
#define PRESSURE_ONLY 1
#include "step/forces.cl"

// The move is the acceleration times this share of the square of sound's step, and at most so many spacings.
#define SETTLING_SHARE 0.5f
#define FARTHEST_MOVE 0.2f

// Gives each particle the velocity with which the next drift makes that move.
kernel void settle(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, WORLD_ARGUMENTS,
                   global const float4 *restrict position, global const float4 *restrict surface,
                   global const uchar *restrict nearest_solid, global const float4 *restrict phase, global float4 *restrict velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    const World world = WORLD;
    Sums sums = sum_forces(i, 0.0f, 1.0f, PASS_NEIGHBOURS, position, 0, surface, nearest_solid, phase, status, &world, &params);
    float3 acceleration = acceleration_by(sums.push, i, phase, &params);
    // Only liquid that is carried has weight here: the rest would start its fall early.
    if (position[i].w > 0.0f) acceleration += apparent_gravity(position[i].xyz, (float3)(0.0f), status);
    float3 move = no_longer_than(SETTLING_SHARE * params.sound_step * params.sound_step * acceleration, FARTHEST_MOVE * params.spacing);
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
