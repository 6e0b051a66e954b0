// Counts the particles by one of their quantities.
#include "observe/field.cl"
#include "neighbours/map.cl"

// Values beyond the range go to the first or last bin. Each work-group has its own row of `bins`.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void count_in_bins(SAMPLE_ARGUMENTS, NEIGHBOUR_ARGUMENTS, uint quantity, float low, float width, global uint *bins) {
    local uint counts[HISTOGRAM_BINS];
    for (uint bin = get_local_id(0); bin < HISTOGRAM_BINS; bin += TEAM_SIZE) counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < status->count; i += get_global_size(0)) {
        float value = field_of(SAMPLE(i), quantity);
        if (quantity == BINNED_NEIGHBOURS) {
            lanes near = 0.0f;
            FOR_EACH_NEIGHBOUR(i, position[i].xyz, position[i].xyz, position, pair)
                near += pair.distance_squared < grid.h_squared ? (lanes)(1.0f) : (lanes)(0.0f);
            value = total(near) - 1.0f;
        }
        atomic_inc(&counts[(uint)fmin(at_least((value - low) / width, 0.0f), HISTOGRAM_BINS - 1.0f)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < HISTOGRAM_BINS; bin += TEAM_SIZE) bins[get_group_id(0) * HISTOGRAM_BINS + bin] = counts[bin];
}
