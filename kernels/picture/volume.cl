// Makes the grid of `picture/field.cl` from points: x, y, z in the tank's frame, and the density.
#include "picture/field.cl"

// What one particle adds to the whole numbers that atomics can sum.
#define PARTICLE 2048.0f

// The least and, negated, the greatest cell that holds a point.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void bound_points(const Look look, global const float4 *points, uint count, global int *bounds) {
    local int of_team[6];
    for (uint side = get_local_id(0); side < 6; side += TEAM_SIZE) of_team[side] = INT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    int3 low = INT_MAX, high = INT_MAX;
    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
        if (!is_shown(points[i].xyz, look)) continue;
        int3 cell = between(points[i].xyz, look).low;
        low = min(low, cell), high = min(high, -cell);
    }
    int mine[6] = {low.x, low.y, low.z, high.x, high.y, high.z};
    for (int side = 0; side < 6; side++) atomic_min(&of_team[side], mine[side]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint side = get_local_id(0); side < 6; side += TEAM_SIZE) atomic_min(&bounds[side], of_team[side]);
}

kernel void spread_points(const Look look, global const float4 *points, uint count, float ro0, global uint *sums) {
    uint i = get_global_id(0);
    if (i >= count || !is_shown(points[i].xyz, look)) return;
    // A blur would thin drops, threads and sheets away. Their low density tells them apart.
    float weight = PARTICLE * clamp(pow(0.78f * ro0 / points[i].w, 1.7f), 1.0f, 6.0f);
    Between at = between(points[i].xyz, look);
    for (int corner = 0; corner < 8; corner++) atomic_add(&sums[corner_index(at, corner, look)], (uint)(weight * corner_share(at, corner) + 0.5f));
}

kernel void count_to_fullness(const Look look, global const uint *sums, global float *field, uint count) {
    float3 cell = cell_size(look) / look.spacing;
    if (get_global_id(0) < count) field[get_global_id(0)] = sums[get_global_id(0)] / (PARTICLE * cell.x * cell.y * cell.z);
}

// A Gaussian along the axis whose cells are `stride` apart. `width` is its deviation, in cells.
kernel void blur(global const float *restrict from, global float *restrict to, uint count, uint stride, uint size, float width) {
    uint i = get_global_id(0);
    if (i >= count) return;
    int here = i / stride % size, last = size - 1;
    float sum = from[i], weights = 1.0f, weight = 1.0f, decay = native_exp(-0.5f / (width * width)), ratio = decay;
    for (int far = 1; far < 2.6f * width; far++) {
        weight *= ratio;
        ratio *= decay * decay;
        int low = here - far, high = here + far;
        low = low < 0 ? min(-1 - low, last) : low;
        high = high > last ? max(2 * last + 1 - high, 0) : high;
        sum += weight * (from[i + (low - here) * stride] + from[i + (high - here) * stride]);
        weights += 2.0f * weight;
    }
    to[i] = sum / weights;
}

// The wide blur is the surface of bulk liquid, and the narrow one shows only where it is much the greater.
kernel void join_blurs(global const float *narrow, global const float *wide, global float *field, uint count) {
    uint i = get_global_id(0);
    if (i < count) field[i] = max(wide[i], narrow[i] - 0.4f * wide[i]);
}

// A smaller copy, four cells to a vertex, for the shaders.
kernel void write_coarse_field(const Look look, global const float *field, global float *vertices, uint first) {
    int3 size = (int3)((int)look.coarse.x, (int)look.coarse.y, (int)look.coarse.z);
    int i = get_global_id(0);
    if (i >= size.x * size.y * size.z) return;
    float3 cell = (look.high.xyz - look.low.xyz) / look.coarse.xyz, low = look.low.xyz + convert_float3(cell_at(i, size)) * cell;
    float sum = 0.0f;
    for (int corner = 0; corner < 8; corner++)
        sum += min(fullness(low + cell * (0.25f + 0.5f * convert_float3(cell_at(corner, (int3)(2)))), field, look), 1.0f);
    vertices[4 * (size_t)first + i] = sum / 8.0f;
}
