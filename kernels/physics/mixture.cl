// Keeps each particle's phase up to date with its liquid, and lets the dye diffuse.
#include "lib/phase.cl"
#include "lib/smoothing.cl"
#include "neighbours/map.cl"
#include "step/hand.cl"

// A pair trades equal amounts (Cleary & Monaghan 1999), so the dye is conserved.
kernel void spread_dye(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, const Hand hand,
                       global const Liquid *liquids, float diffusion, global const float4 *restrict position,
                       global const float4 *restrict velocity, global const float4 *restrict sorted_phase, global float4 *restrict phase) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 own = sorted_phase[i];
    float3 here = position[i].xyz;
    lanes gain = 0.0f;
    if (diffusion > 0.0f) {
        FOR_EACH_NEIGHBOUR(i, here, here, position, pair) {
            Lanes4 other = load_lanes(sorted_phase, pair.index);
            lanes volumes = pair_volumes(velocity[i].w, load_lanes(velocity, pair.index).w, &params);
            gain += other.z == own.z ? smoothing_slope(fast_sqrt(pair.distance_squared), &params) * volumes * (other.w - own.w) : (lanes)(0.0f);
        }
    }
    own.w += status->kick * 2.0f * diffusion * params.inverse_ro0 * params.slope_scale * total(gain);
    if (hand.dyes && grip_on(here, &hand) > 0.0f) own.w = 1.0f;
    phase[i] = new_phase(own.z, own.w, liquids);
}
