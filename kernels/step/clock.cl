// Chooses the time step from the state alone, so that a run never depends on what the host does.
#include "step/tank.cl"

INLINE void advance_clock(global Status *status, const Params *params) {
    float step = fmin(params->max_step, status->kick * MAX_STEP_GROWTH);
    float fastest = as_float(status->fastest);
    if (fastest * step > params->max_move) step = params->max_move / fastest;
    status->drift = status->kick = step;
    status->ticks += (ulong)(step * TICKS_PER_SECOND);
    status->fastest = 0;
}

// One work-item does all that there is only one of. The rest empty the cell table for the hash.
kernel void begin_step(const Params params, const Hand hand, const Motion tank_motion, global Status *status,
                       global const Knot *knots, global uint4 *cell_start, uint quads, uint advance) {
    uint i = get_global_id(0);
    if (i < quads) cell_start[i] = 0;
    if (i > 0) return;
    if (advance) advance_clock(status, &params);
    move_tank(status, tank_motion, knots, &hand, &params);
    status->slots = status->count + status->born;
    status->born = 0;
}
