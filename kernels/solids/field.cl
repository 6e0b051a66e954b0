// Meshes and terrain, from the sparse grid that `src/geometry/field.rs` makes.
#include "solids/world.cl"

#define BRICK_SIDE (BRICK_CELLS + 2)

// A node has its full weight one over this many cells in front of its surface.
#define FADE_RATE 0.6f

// Particles lie along a wall in layers, about 0.86 spacings apart. Round a bulge each layer then has more room than the
// slab that it stands for, by the midpoint rule's error, and the solid would displace too little. So the wall that the
// liquid feels lies out by this many square spacings, times the sum of its two curvatures.
#define LAYERING (0.86f * 0.86f / 24.0f)

// The first of the 27 nodes around the cell that holds `point`, or BRICK_OUTSIDE or BRICK_INSIDE.
INLINE int node_before(float3 point, global const Form *form, const World *world, const Params *params,
                       float3 *in_cell) {
    float3 scaled = (point - xyz(form->field_origin)) * params->inverse_field_cell;
    float3 end = (float3)(form->bricks_x, form->bricks_y, form->bricks_z) * BRICK_CELLS;
    if (!(scaled.x >= 0.0f && scaled.y >= 0.0f && scaled.z >= 0.0f && scaled.x < end.x &&
          scaled.y < end.y && scaled.z < end.z))
        return BRICK_OUTSIDE;
    int3 cell = (int3)((int)scaled.x, (int)scaled.y, (int)scaled.z), brick = cell / BRICK_CELLS;
    *in_cell = scaled - (float3)(cell.x, cell.y, cell.z);
    int number = world->bricks[form->first_brick + brick.x + form->bricks_x * (brick.y + form->bricks_y * brick.z)];
    cell -= brick * BRICK_CELLS;
    return number < 0 ? number : ((number * BRICK_SIDE + cell.z) * BRICK_SIDE + cell.y) * BRICK_SIDE + cell.x;
}

// A node's share in the blend at a point, with its gradient. Lengths are in cells.
typedef struct {
    float4 node;
    float3 offset;  // From the node to the point.
    float weight;
    float3 slope;
} Share;

// The weight is a quadratic B-spline. Nodes beyond a thin wall would blur its two sides together, so
// it fades out as the point gets behind the surface that the node names.
INLINE Share share_of(int3 step, int first, float3 in_cell, const World *world, const Params *params) {
    float4 node = world->nodes[first + step.x + BRICK_SIDE * (step.y + BRICK_SIDE * step.z)];
    node.w *= params->inverse_field_cell;
    float3 offset = in_cell + 0.5f - (float3)(step.x, step.y, step.z), tail = 1.5f - (step == 0 ? offset : -offset);
    float3 spline = step == 1 ? 0.75f - offset * offset : 0.5f * tail * tail;
    float3 rise = step == 1 ? -2.0f * offset : step == 0 ? -tail : tail;
    // In a hollow a node's normal is short, and rounding has taken at most that shortfall off its distance.
    float rounded_off = 1.0f - length_squared(node.xyz);
    float in_front = saturated(FADE_RATE * (node.w + rounded_off + dot(node.xyz, offset)));
    // Never quite nothing, so that a point inside the solid blends them all.
    float fade = 1e-4f + in_front * in_front * (3.0f - 2.0f * in_front), weight = spline.x * spline.y * spline.z;
    return (Share){node, offset, weight * fade,
                   fade * rise * spline.yzx * spline.zxy + weight * 6.0f * FADE_RATE * in_front * (1.0f - in_front) * node.xyz};
}

#define FOR_EACH_SHARE(share, visit)                                                \
    for (int row = 0; row < 9; row++) {                                             \
        _Pragma("unroll") for (int x = 0; x < 3; x++) {                             \
            Share share = share_of((int3)(x, row % 3, row / 3), first, in_cell, world, params); \
            visit                                                                   \
        }                                                                           \
    }

// The blend of the nodes' distances, carried on to the point along the blend of their normals. An `exact`
// normal is that distance's gradient, which forces need: with any other, walls pump energy into still
// water. Otherwise it is the blend, which is smoother and half the work.
INLINE Surface field_surface(float3 point, bool exact, global const Form *form, const World *world, const Params *params) {
    float3 in_cell;
    int first = node_before(point, form, world, params, &in_cell);
    if (first < 0) return (Surface){(float3)(0.0f), first == BRICK_INSIDE ? -NO_SURFACE.distance : NO_SURFACE.distance};
    float4 blend = 0.0f, off_centre = 0.0f;
    float carried = 0.0f;
    FOR_EACH_SHARE(share, blend += share.weight * share.node; off_centre += share.weight * (float4)(share.offset, 1.0f);
                   carried += share.weight * dot(share.node.xyz, share.offset);)
    float per_weight = 1.0f / off_centre.w;
    blend *= per_weight;
    off_centre *= per_weight;
    float plain = blend.w + dot(blend.xyz, off_centre.xyz);
    // The spline's variance is a quarter, so this is a quarter of the curvatures' sum. The blend wears a bulge down by half of it.
    float bulge = dot(blend.xyz, off_centre.xyz) - per_weight * carried, spacing = params->spacing * params->inverse_field_cell;
    float restored = bulge > 0.0f ? 0.5f + 4.0f * LAYERING * spacing * spacing : 0.0f, distance = plain - restored * bulge;
    float3 bend = 0.0f;
    if (exact) {
        FOR_EACH_SHARE(share, bend += share.slope * (share.node.w + dot(blend.xyz, share.offset) - plain + dot(share.node.xyz - blend.xyz, off_centre.xyz) +
                                                     restored * (dot(share.node.xyz - blend.xyz, share.offset - off_centre.xyz) + bulge));)
    }
    return (Surface){blend.xyz + per_weight * bend, distance / params->inverse_field_cell};
}

INLINE float3 from_segment(float3 from_start, float3 edge) {
    float share = dot(from_start, edge) / at_least(length_squared(edge), 1e-30f);
    return from_start - fmin(at_least(share, 0.0f), 1.0f) * edge;
}

INLINE float3 shorter(float3 a, float3 b) { return length_squared(a) < length_squared(b) ? a : b; }

// From the nearest point of the triangle to `point`, unless that is certainly longer than `best`.
INLINE float3 from_triangle(float3 point, global const Vec3 *corners, float3 best) {
    float3 a = point - xyz(corners[0]), b = point - xyz(corners[1]), c = point - xyz(corners[2]);
    float3 normal = cross(a - b, a - c);
    normal *= native_rsqrt(at_least(length_squared(normal), 1e-36f));
    float height = dot(a, normal);
    if (height * height >= length_squared(best)) return best;
    if (dot(cross(a - b, a), normal) > 0.0f && dot(cross(b - c, b), normal) > 0.0f && dot(cross(c - a, c), normal) > 0.0f)
        return height * normal;
    return shorter(shorter(best, from_segment(a, a - b)), shorter(from_segment(b, b - c), from_segment(c, c - a)));
}

// The exact distance to the triangles, from either side, up to `field_reach`; beyond, no normal.
INLINE Surface nearest_triangle(float3 point, global const Form *form, const World *world, const Params *params) {
    float3 in_cell, away = (float3)(params->field_reach, 0.0f, 0.0f);
    int node = node_before(point, form, world, params, &in_cell);
    if (node >= 0)
        for (uint n = world->list_starts[node]; n < world->list_starts[node + 1]; n++)
            away = from_triangle(point, world->triangles + 3 * world->lists[n], away);
    float distance = native_sqrt(length_squared(away));
    bool found = distance < 0.999f * params->field_reach;
    return (Surface){found ? away / at_least(distance, 1e-20f) : (float3)(0.0f), distance};
}
