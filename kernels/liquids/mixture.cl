// Takes the traits through the sort and the emitters, and lets the dye diffuse.
#include "flow/nozzles.cl"
#include "hand.cl"
#include "lib/smoothing.cl"
#include "lib/tickets.cl"
#include "liquids/traits.cl"
#include "neighbours/map.cl"

kernel void sort_traits(global const Status *status, global const uint *restrict cell_start, global const Ticket *restrict tickets,
                        global const float4 *restrict traits, global float4 *restrict sorted_traits) {
    uint i = get_global_id(0);
    if (i < status->slots && tickets[i].cell != REMOVED) sorted_traits[sorted_slot(i, status, cell_start, tickets)] = traits[i];
}

// A pair trades equal amounts (Cleary & Monaghan 1999), so the dye is conserved.
kernel void spread_dye(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, const Hand hand,
                       global const float4 *liquids, global const float4 *restrict position,
                       global const float4 *restrict sorted_velocity, global const float4 *restrict sorted_traits,
                       global float4 *restrict traits) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 own = sorted_traits[i];
    float3 here = position[i].xyz;
    lanes gain = 0.0f;
    if (params.dye_diffusion > 0.0f) {
        FOR_EACH_NEIGHBOUR(i, here, here, position, pair) {
            Lanes4 other = load_lanes(sorted_traits, pair.index);
            lanes volumes = pair_volumes(sorted_velocity[i].w, load_lanes(sorted_velocity, pair.index).w, &params);
            gain += other.z == own.z ? smoothing_slope(fast_sqrt(pair.distance_squared), &params) * volumes * (other.w - own.w) : (lanes)(0.0f);
        }
    }
    own.w += status->kick * 2.0f * params.dye_diffusion * params.ro0 * params.slope_scale * total(gain);
    if (hand.dyes && grip_on(here, &hand) > 0.0f) own.w = 1.0f;
    traits[i] = (float4)(properties_of(own.z, liquids, &params).xy, own.zw);
}

kernel void emit_traits(const Params params, global const Status *status, global const Emitter *emitters,
                        global const Nozzle *nozzles, uint site_count, global float4 *traits) {
    uint n = get_global_id(0) / site_count, slot = birth_slot(n, get_global_id(0) % site_count, status, nozzles, &params);
    if (slot != NO_SLOT) traits[slot] = (float4)(0.0f, 0.0f, emitters[n].liquid, emitters[n].dye);
}
