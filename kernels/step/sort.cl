// A stable counting sort by cell, of every field that particles carry. The hash has counted each cell,
// and a scan has turned the counts into starts. Particles that were removed get no slot.
#include "generated/fields.cl"
#include "neighbours/tags.cl"
#include "solids/mirror.cl"

// Lists each cell's particles, in the order in which they happened to arrive.
kernel void list_members(global Status *status, global const uint *restrict cell_start, uint last_cell,
                         global const SortKey *restrict keys, global uint *restrict members) {
    uint i = get_global_id(0);
    if (i == 0) status->count = cell_start[last_cell];
    if (i >= status->slots || keys[i].cell == REMOVED) return;
    members[cell_start[keys[i].cell] + keys[i].arrival] = i;
}

// Arrival differs from run to run. Ranking a cell's particles by their old index does not, so every
// sum is taken in the same order and a run repeats bit for bit.
INLINE uint sorted_slot(uint i, uint cell, global const uint *restrict cell_start, global const uint *restrict members) {
    uint first = cell_start[cell], end = cell_start[cell + 1], slot = first;
    _Pragma("unroll 4") for (uint n = first; n < end; n++) slot += members[n] < i;
    return slot;
}

kernel void reorder(const Params params, const Grid grid, global const Status *status, WORLD_ARGUMENTS, CARRIED_ARGUMENTS,
                    global const uint *restrict cell_start, global const SortKey *restrict keys, global const uint *restrict members,
                    global float4 *restrict surface, global uchar *restrict nearest_solid, global uint *restrict tags) {
    uint i = get_global_id(0);
    if (i >= status->slots || keys[i].cell == REMOVED) return;
    uint slot = sorted_slot(i, keys[i].cell, cell_start, members);
    SORT_FIELDS(i, slot)
    tags[slot] = tag_of(position[i].xyz, &grid);
#if OBJECTS
    const World world = WORLD;
    uchar nearest;
    surface[slot] = locate(position[i].xyz, &nearest, &world, &params);
    nearest_solid[slot] = nearest;
#endif
}
