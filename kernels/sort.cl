// A stable counting sort by cell. The hash has counted each cell, and a scan has turned the counts
// into starts.
#include "lib/base.cl"

// Lists each cell's particles, in the order in which they happened to arrive.
kernel void list_members(global const Status *status, global const uint *restrict cell_start,
                         global Ticket *tickets) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    tickets[cell_start[tickets[i].cell] + tickets[i].arrival].member = i;
}

// Arrival differs from run to run. Ranking a cell's particles by their old index does not, so every
// sum is taken in the same order and a run repeats bit for bit.
kernel void reorder(global const Status *status, global const uint *restrict cell_start,
                    global const Ticket *restrict tickets, global const float4 *restrict position,
                    global const float4 *restrict velocity, global const uint *restrict id,
                    global float4 *restrict sorted_position,
                    global float4 *restrict sorted_velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 point = (float4)(position[i].xyz, as_float(id[i])), motion = velocity[i];
    uint cell = tickets[i].cell;
    uint first = cell_start[cell], end = cell_start[cell + 1];
    uint slot = first;
    for (uint n = first; n < end; n++) slot += tickets[n].member < i;
    sorted_position[slot] = point;
    sorted_velocity[slot] = motion;
}
