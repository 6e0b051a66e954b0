// An exclusive prefix sum in place, in two launches. Each work-group owns one stretch of the
// values, which come in eights.

#define TEAM __attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))

// Returns the sum of `value` over the earlier work-items, and the whole group's sum in `total`
// (Hillis & Steele 1986).
static uint sum_before(uint value, uint *total, local uint *shared) {
    uint me = get_local_id(0), sum = value;
    for (uint stride = 1; stride < TEAM_SIZE; stride *= 2) {
        shared[me] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= stride) sum += shared[me - stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    shared[me] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = shared[TEAM_SIZE - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum - value;
}

static uint sum_of_eight(uint8 v) {
    uint4 four = v.lo + v.hi;
    return four.x + four.y + four.z + four.w;
}

TEAM kernel void sum_stretches(global const uint8 *values, uint eights, uint stretch,
                               global uint *sums) {
    local uint shared[TEAM_SIZE];
    uint first = get_group_id(0) * stretch, end = min(first + stretch, eights);
    uint8 mine = 0;
    for (uint i = first + get_local_id(0); i < end; i += TEAM_SIZE) mine += values[i];
    uint total;
    sum_before(sum_of_eight(mine), &total, shared);
    if (get_local_id(0) == 0) sums[get_group_id(0)] = total;
}

TEAM kernel void scan_stretches(global uint8 *values, uint eights, uint stretch,
                                global const uint *sums) {
    local uint shared[TEAM_SIZE];
    uint earlier = 0, carry;
    for (uint group = get_local_id(0); group < get_group_id(0); group += TEAM_SIZE)
        earlier += sums[group];
    sum_before(earlier, &carry, shared);

    for (uint done = 0; done < stretch; done += TEAM_SIZE) {
        uint i = get_group_id(0) * stretch + done + get_local_id(0), total;
        uint8 own = i < eights ? values[i] : (uint8)(0);
        uint8 sum = own + (uint8)(0, own.s0123, own.s456);
        sum += (uint8)(0, 0, sum.s0123, sum.s45);
        sum += (uint8)((uint4)(0), sum.lo);
        uint before = carry + sum_before(sum.s7, &total, shared);
        if (i < eights) values[i] = sum - own + before;
        carry += total;
    }
}
