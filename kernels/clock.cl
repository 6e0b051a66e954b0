// Chooses the time step from the state alone, so that a run never depends on what the host does.
#include "lib/base.cl"

INLINE void advance_clock(global Status *status, const Params *params) {
    float step = fmin(params->max_step, status->kick * MAX_STEP_GROWTH);
    float fastest = as_float(status->fastest);
    if (fastest * step > params->max_move) step = params->max_move / fastest;
    status->drift = status->kick = step;
    status->ticks += (ulong)(step * TICKS_PER_SECOND);
    status->fastest = 0;
}

// Empties the cell table for the hash in the same launch.
kernel void begin_step(const Params params, global Status *status, global uint4 *cell_start,
                       uint quads, uint advance) {
    uint i = get_global_id(0);
    if (i < quads) cell_start[i] = 0;
    if (i == 0 && advance) advance_clock(status, &params);
}
