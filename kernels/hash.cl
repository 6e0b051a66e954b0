// Finds each particle's cell and counts the particles of each cell.
#include "flow/drains.cl"
#include "integrate.cl"
#include "lib/grid.cl"

INLINE void hash(float3 point, global Ticket *ticket, global uint *cell_count, const Grid *grid) {
    uint cell = cell_of(point, grid);
    *(global uint2 *)ticket = (uint2)(cell, atomic_inc(&cell_count[cell]));
}

// `settled` is where the last step's `settle` would have each particle.
kernel void drift_and_hash(const Params params, const Grid grid, global const Status *status, WORLD_ARGUMENTS,
                           global float4 *restrict position, global float4 *restrict velocity,
                           global const uint *restrict id, global const float4 *restrict settled,
                           global const uchar *restrict nearest_solid,
                           global Ticket *restrict tickets, global uint *restrict cell_count) {
    uint i = get_global_id(0);
    if (i >= status->slots) return;
    const World world = WORLD;
    float4 place = position[i], before = velocity[i];
    float3 point = place.xyz, after = before.xyz;
    float3 target = is_settling(&params) && status->drift > 0.0f ? settled[i].xyz : point + status->drift * after;
    if (id[i] != REMOVED) drift(i, &point, target, &after, id[i], OBJECTS && nearest_solid[i] != NO_SOLID, &world, &params);
    if (id[i] == REMOVED || has_left(point, &world, &params)) {
        tickets[i].cell = REMOVED;
        return;
    }
    position[i] = (float4)(point, place.w);
    if (!is_settling(&params) && (after.x != before.x || after.y != before.y || after.z != before.z))
        velocity[i] = (float4)(after, before.w);
    hash(point, &tickets[i], cell_count, &grid);
}
