// The emitters' part of a step: move the jets on, hold the liquid in the nozzles to their speed, and put the
// layers that are due after the last particle. The next step takes them in.
#include "flow/nozzles.cl"
#include "generated/fields.cl"
#include "lib/phase.cl"
#include "lib/walls.cl"
#include "neighbours/around.cl"
#include "solids/forms.cl"

// In spacings: a site with another particle this near stays empty, since a birth there would burst.
#define ELBOW_ROOM 0.75f

kernel void advance_jets(const Params params, global Status *status, global const Emitter *emitters, global Nozzle *nozzles) {
    if (get_global_id(0) == 0) advance_nozzles(status, emitters, nozzles, &params);
}

kernel void guide_jets(const Params params, global const Status *status, global const Emitter *emitters, global Nozzle *nozzles,
                       global const float4 *restrict position, global float4 *restrict velocity, global float *restrict most_pressure) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 here = position[i], motion = velocity[i];
    velocity[i].xyz = through_nozzles(here.xyz, motion.xyz, here.w * motion.w * motion.w, emitters, nozzles, &params);
    most_pressure[i] = most_pressure_at(here.xyz, emitters, nozzles, &params);
}

// A work-item for each emitter and each of `sites`, which is a square lattice from the centre out.
kernel void emit(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, WORLD_ARGUMENTS, CARRIED_ARGUMENTS,
                 global const Emitter *emitters, global const Nozzle *nozzles, global const float2 *sites,
                 uint site_count, global const Liquid *liquids, global uchar *restrict nearest_solid) {
    uint n = get_global_id(0) / site_count, site = get_global_id(0) % site_count;
    uint slot = birth_slot(n, site, status, nozzles, &params);
    if (slot == NO_SLOT) return;
    Emitter emitter = emitters[n];
    float3 direction = xyz(emitter.direction), across = xyz(emitter.across);
    float3 point = xyz(emitter.at) + nozzles[n].ahead * direction +
                   params.spacing * (sites[site].x * across + sites[site].y * cross(direction, across));
    point -= periodic_laps(point, &params);

    float margin = 0.2f * params.spacing;
    float3 held = into_tank(point, margin, &params);
    bool is_blocked = length_squared(held - point) > 0.0f ||
                      is_occupied(held, ELBOW_ROOM * params.spacing, sorted_position, grid, cell_start);
#if OBJECTS
    const World world = WORLD;
    for (uint solid = 0; solid < params.solid_count; solid++)
        is_blocked |= surface_at(solid, point, 0.0f, false, &world, &params).distance < margin;
#endif

    CLEAR_FIELDS(slot)
    position[slot] = (float4)(point, 0.0f);
    velocity[slot] = (float4)(nozzles[n].speed * direction, params.ro0);
    most_pressure[slot] = most_pressure_at(point, emitters, nozzles, &params);
    if (phase) phase[slot] = new_phase(emitter.liquid, emitter.dye, liquids);
    // This makes the first drift look for solids. If there are none, it names a drain.
    if (OBJECTS) nearest_solid[slot] = 0;
    id[slot] = is_blocked ? REMOVED : nozzles[n].first_id + site;
}
