// Sums over a work-group of TEAM_SIZE, in a fixed order.
#include "lib/base.cl"

#define FOR_EACH_IN_TEAM(index, count) for (uint index = get_local_id(0); index < (count); index += TEAM_SIZE)

// The sums of x, y and z and the greatest w.
INLINE float4 combine(float4 a, float4 b) { return (float4)(a.xyz + b.xyz, at_least(a.w, b.w)); }

// Combines what each work-item brings. All must call it, and all get the result.
INLINE float4 team_combine(float4 mine, local float4 *shared) {
    uint me = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[me] = mine;
    for (uint stride = TEAM_SIZE / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < stride) shared[me] = combine(shared[me], shared[me + stride]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared[0];
}

INLINE float3 team_sum(float3 mine, local float4 *shared) { return team_combine((float4)(mine, 0.0f), shared).xyz; }
