#include "lib/base.cl"

// The particle that has arrived at each slot. The list follows the tickets in their buffer.
#define MEMBERS(tickets, status) ((global uint *)((tickets) + (status)->slots))

// Arrival differs from run to run. Ranking a cell's particles by their old index does not, so every
// sum is taken in the same order and a run repeats bit for bit.
INLINE uint sorted_slot(uint i, global const Status *status, global const uint *restrict cell_start, global const Ticket *restrict tickets) {
    uint cell = tickets[i].cell, first = cell_start[cell], end = cell_start[cell + 1], slot = first;
    _Pragma("unroll 4") for (uint n = first; n < end; n++) slot += MEMBERS(tickets, status)[n] < i;
    return slot;
}
