// A stable counting sort by cell. The hash has counted each cell, and a scan has turned the counts
// into starts. Particles that were removed get no slot.
#include "lib/tickets.cl"
#include "neighbours/tags.cl"
#include "solids/mirror.cl"

// Lists each cell's particles, in the order in which they happened to arrive.
kernel void list_members(global Status *status, global const uint *restrict cell_start, uint last_cell,
                         global Ticket *tickets) {
    uint i = get_global_id(0);
    if (i == 0) status->count = cell_start[last_cell];
    if (i >= status->slots || tickets[i].cell == REMOVED) return;
    MEMBERS(tickets, status)[cell_start[tickets[i].cell] + tickets[i].arrival] = i;
}

kernel void reorder(const Params params, const Grid grid, global const Status *status, WORLD_ARGUMENTS,
                    global const uint *restrict cell_start, global const Ticket *restrict tickets,
                    global const float4 *restrict position, global const float4 *restrict velocity,
                    global const uint *restrict id, global float4 *restrict sorted_position,
                    global float4 *restrict sorted_velocity, global float4 *restrict surface,
                    global uchar *restrict nearest_solid, global uint *restrict tags) {
    uint i = get_global_id(0);
    if (i >= status->slots || tickets[i].cell == REMOVED) return;
    float4 point = (float4)(position[i].xyz, id_as_float(id[i])), motion = velocity[i];
    uint slot = sorted_slot(i, status, cell_start, tickets);
    sorted_position[slot] = point;
    sorted_velocity[slot] = motion;
    tags[slot] = tag_of(point.xyz, &grid);
#if OBJECTS
    const World world = WORLD;
    uchar nearest;
    surface[slot] = locate(point.xyz, false, &nearest, &world, &params);
    nearest_solid[slot] = nearest;
#endif
}
