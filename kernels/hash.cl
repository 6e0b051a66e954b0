// Finds each particle's cell and counts the particles of each cell.
#include "integrate.cl"
#include "lib/grid.cl"

INLINE void hash(float3 point, global Ticket *ticket, global uint *cell_count, const Grid *grid) {
    uint cell = cell_of(point, grid);
    ticket->cell = cell;
    ticket->arrival = atomic_inc(&cell_count[cell]);
}

kernel void drift_and_hash(const Params params, const Grid grid, global const Status *status,
                           global float4 *restrict position, global float4 *restrict velocity,
                           global const uint *restrict id, global Ticket *restrict tickets,
                           global uint *restrict cell_count) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 before = velocity[i];
    float3 point = position[i].xyz, after = before.xyz;
    drift(&point, &after, id[i], status->drift, &params);
    position[i] = (float4)(point, 0.0f);
    if (after.x != before.x || after.y != before.y || after.z != before.z)
        velocity[i] = (float4)(after, before.w);
    hash(point, &tickets[i], cell_count, &grid);
}
