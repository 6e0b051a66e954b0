// Where there are several liquids or dye: a grid, as coarse as the shaders' one, of how the liquid absorbs.
#include "picture/field.cl"

// Of a weight, and of an absorption over the depth of clarity.
#define WEIGHT_STEPS 64.0f

FUNCTION Look as_coarse(Look look) {
    look.cells = look.coarse;
    return look;
}

FUNCTION float3 absorption_at(float3 point, global const float4 *tints, Look look) {
    Between at = between(point, as_coarse(look));
    float3 sum = 0.0f;
    for (int corner = 0; corner < 8; corner++) sum += corner_share(at, corner) * tints[corner_index(at, corner, as_coarse(look))].xyz;
    return sum;
}

// `palette` has the dye's absorption, then each liquid's.
kernel void spread_tints(const Look look, global const float4 *points, global const float4 *phase, uint count,
                         global const float4 *palette, global uint *sums) {
    uint i = get_global_id(0);
    if (i >= count || !is_shown(points[i].xyz, look)) return;
    float3 absorption = mix(palette[1 + (int)phase[i].z].xyz, palette[0].xyz, saturated(phase[i].w)) / look.turbidity;
    Between at = between(points[i].xyz, as_coarse(look));
    for (int corner = 0; corner < 8; corner++) {
        float weight = floor(WEIGHT_STEPS * corner_share(at, corner) + 0.5f);
        global uint *sum = sums + 4 * corner_index(at, corner, as_coarse(look));
        atomic_add(sum, (uint)(16.0f * weight * absorption.x));
        atomic_add(sum + 1, (uint)(16.0f * weight * absorption.y));
        atomic_add(sum + 2, (uint)(16.0f * weight * absorption.z));
        atomic_add(sum + 3, (uint)(16.0f * weight));
    }
}

// An empty cell takes after those around it.
kernel void write_tints(const Look look, global const uint4 *sums, global float4 *tints, uint first) {
    int3 size = grid_size(as_coarse(look));
    int i = get_global_id(0);
    if (i >= size.x * size.y * size.z) return;
    float4 sum = 1000.0f * convert_float4(sums[i]) + 1e-3f * (float4)(look.absorption.xyz / look.turbidity, 1.0f);
    for (int n = 0; n < 27; n++) sum += convert_float4(sums[index_of(clamp(cell_at(i, size) + cell_at(n, (int3)(3)) - 1, (int3)(0), size - 1), size)]);
    tints[first + i] = (float4)(look.turbidity * sum.xyz / sum.w, 0.0f);
}
