// Finds each particle's cell and counts the particles of each cell.
#include "flow/drains.cl"
#include "lib/grid.cl"
#include "lib/phase.cl"
#include "step/integrate.cl"

INLINE void hash(float3 point, global SortKey *key, global uint *cell_count, const Grid *grid) {
    uint cell = cell_of(point, grid);
    *(global uint2 *)key = (uint2)(cell, atomic_inc(&cell_count[cell]));
}

kernel void drift_and_hash(const Params params, const Grid grid, global const Status *status, WORLD_ARGUMENTS,
                           global float4 *restrict position, global float4 *restrict velocity,
                           global const uint *restrict id, global float *restrict airless, global const uchar *restrict nearest_solid,
                           global const float4 *restrict phase,
                           global SortKey *restrict keys, global uint *restrict cell_count) {
    uint i = get_global_id(0);
    if (i >= status->slots) return;
    const World world = WORLD;
    float4 place = position[i], before = velocity[i];
    float3 point = place.xyz, after = before.xyz;
    if (id[i] != REMOVED) drift(i, &point, point + status->drift * after, &after, phase_of(i, phase, &params).x, id[i],
                                OBJECTS ? nearest_solid[i] : NO_SOLID, &world, &params);
    float to_exit = distance_to_exit(point, &world, &params);
    if (to_exit < params.h) airless[i] = 0.0f;
    if (id[i] == REMOVED || to_exit < 0.0f) {
        keys[i].cell = REMOVED;
        return;
    }
    position[i] = (float4)(point, place.w);
    if (after.x != before.x || after.y != before.y || after.z != before.z) velocity[i] = (float4)(after, before.w);
    hash(point, &keys[i], cell_count, &grid);
}
