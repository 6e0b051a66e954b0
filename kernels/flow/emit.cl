// Puts the layers that are due after the last particle. The next step takes them in.
#include "flow/nozzles.cl"
#include "lib/walls.cl"
#include "neighbours/around.cl"
#include "solids/forms.cl"

// In spacings: a site with another particle this near stays empty, since a birth there would burst.
#define ELBOW_ROOM 0.75f

// A work-item for each emitter and each of `sites`, which is a square lattice from the centre out.
kernel void emit(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, WORLD_ARGUMENTS,
                 global const Emitter *emitters, global const Nozzle *nozzles, global const float2 *sites,
                 uint site_count, global float4 *position, global float4 *restrict velocity, global uint *restrict id,
                 global uchar *restrict nearest_solid) {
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
                      is_occupied(held, ELBOW_ROOM * params.spacing, position, grid, cell_start);
#if OBJECTS
    const World world = WORLD;
    for (uint solid = 0; solid < params.solid_count; solid++)
        is_blocked |= surface_at(solid, point, 0.0f, false, &world, &params).distance < margin;
#endif

    position[slot] = (float4)(point, 0.0f);
    velocity[slot] = (float4)(nozzles[n].speed * direction, params.ro0);
    // Any solid will do: it only makes the first drift look for them.
    if (OBJECTS) nearest_solid[slot] = 0;
    id[slot] = is_blocked ? REMOVED : nozzles[n].first_id + site;
}
