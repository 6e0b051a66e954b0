// Solids in the wall model of `lib/walls.cl`. In a flat wall, the image of a neighbour lies
// √(r² + 4 dᵢ dⱼ) from the particle, where d is each one's distance to the wall. That needs no plane,
// so it serves for any shape; and it is the same from both ends, so it conserves energy.
#include "lib/smoothing.cl"
#include "lib/walls.cl"
#include "neighbours/pairs.cl"
#include "solids/forms.cl"

// The solids around a point.
typedef struct {
    float4 surface;  // Their normal and their distance.
    uchar nearest, second;
    float3 by_others;  // The part of that normal which is not the nearest one's.
} Surround;

INLINE Surround solids_around(float3 point, bool exact, const World *world, const Params *params) {
    Surface all = NO_SURFACE;
    float least = params->h, next = params->h, rounding = CORNER_ROUNDING * params->spacing;
    Surround found = {(float4)((float3)(0.0f), 1e3f * params->h), NO_SOLID, NO_SOLID, (float3)(0.0f)};
    for (uint solid = 0; solid < params->solid_count; solid++) {
        Surface surface = surface_at(solid, point, rounding, exact, world, params);
        if (surface.distance >= params->h) continue;
        float kept = share_in_blend(all, surface, rounding);
        if (surface.distance < least) {
            found.by_others = kept * all.normal;
            found.second = found.nearest, next = least;
            found.nearest = solid, least = surface.distance;
        } else {
            found.by_others = kept * found.by_others + (1.0f - kept) * surface.normal;
            if (surface.distance < next) found.second = solid, next = surface.distance;
        }
        all = nearer(all, surface, rounding);
    }
    if (found.nearest == NO_SOLID) return found;
    // In a tight corner the distance may fall below 0. This keeps it positive, with no kink, and leaves the layer at an
    // open wall alone: a percent of error in that layer's distance would set still water flowing along the wall.
    float softened = LEAST_MARGIN * params->spacing, share = all.distance < softened ? softened / (2.0f * softened - all.distance) : 1.0f;
    found.surface = (float4)(share * share * all.normal, all.distance < softened ? share * softened : all.distance);
    found.by_others *= share * share;
    return found;
}

INLINE float4 locate(float3 point, uchar *nearest, const World *world, const Params *params) {
    Surround found = solids_around(point, false, world, params);
    *nearest = found.nearest;
    return found.surface;
}

// Where walls meet, the blend of their normals is shorter than 1.
#define IS_IN_CORNER(normal_squared) ((normal_squared) < 0.8f)

INLINE bool is_in_corner(float4 surface) { return IS_IN_CORNER(length_squared(surface.xyz)); }

// It is 0 with a neighbour that is beside no solid.
INLINE Lanes3 normals_apart(float4 own, Lanes4 other) {
    lanes has_normal = square_of((Lanes3){other.x, other.y, other.z}) > 1e-20f ? (lanes)(1.0f) : (lanes)(0.0f);
    return (Lanes3){has_normal * (own.x - other.x), has_normal * (own.y - other.y), has_normal * (own.z - other.z)};
}

// Twice the way by which the wall has curved away between two particles: t² / R, for a distance t along a radius R.
// It is negative in a hollow.
INLINE lanes curving_of(Pair pair, float4 own, Lanes4 other) { return dot3(pair.offset, normals_apart(own, other)); }

// How far a neighbour's image is from where it should be, in spacings. Images follow a hollow only roughly; and a bulge
// only while the two normals are nearly alike, which they are not round an edge or a rim.
INLINE lanes misfit_of(Pair pair, float4 own, Lanes4 other, const Params *params) {
    lanes turn = square_of(normals_apart(own, other));
    return positive_part(-curving_of(pair, own, other)) / params->spacing + turn * turn;
}

// The share of that curving which the images follow: all of a bulge, and of a hollow as far as it is gentle. In a corner,
// CORNER_ROUNDING stands for the second wall.
INLINE lanes followed_of(Pair pair, float4 own, Lanes4 other) {
    lanes shorter = at_most(square_of((Lanes3){other.x, other.y, other.z}), length_squared(own.xyz));
    lanes gentle = IS_IN_CORNER(shorter) ? (lanes)(0.0f) : positive_part(1.0f - square_of(normals_apart(own, other)));
    return curving_of(pair, own, other) > 0.0f ? (lanes)(1.0f) : gentle;
}

INLINE lanes bulge_of(Pair pair, float4 own, Lanes4 other) { return followed_of(pair, own, other) * curving_of(pair, own, other); }

// The images fill the solid if each lies as far below the wall as its original lies above, along the particle's own normal.
// That adds 2 dⱼ · bulge to the flat wall's square; this takes the mean of the pair's two ends.
INLINE lanes image_distance_squared(Pair pair, float4 own, Lanes4 other) {
    return pair.distance_squared + positive_part(4.0f * own.w * other.w + (own.w + other.w) * bulge_of(pair, own, other));
}

// From a neighbour's image in a flat wall to the particle.
INLINE Lanes3 flat_image_offset(Pair pair, float4 own, Lanes4 other) { return add_scaled(pair.offset, 2.0f * other.w, broadcast(own.xyz)); }

// Along a curved wall it is stretched as that distance is.
INLINE Lanes3 image_offset(Pair pair, float4 own, Lanes4 other) {
    lanes stretch = 0.5f * followed_of(pair, own, other) * (own.w + other.w);
    return add_scaled(flat_image_offset(pair, own, other), stretch, normals_apart(own, other));
}

INLINE Lanes3 reflected(Lanes3 v, Lanes3 normal) { return add_scaled(v, -2.0f * dot3(v, normal), normal); }

// What a neighbour and its image add to the density's sum.
INLINE lanes with_image(Pair pair, float4 own, Lanes4 other, const Params *params) {
    return smoothing(pair.distance_squared, params) + smoothing(image_distance_squared(pair, own, other), params);
}

// Whether a thin wall parts two particles. They then face opposite ways, each behind the other's wall.
typedef struct {
    lanes seen;  // From 0, parted, to 1. It fades, so that density does not jump as liquid rounds a rim.
    Lanes3 by_offset, by_normal;  // Its gradients with the offset and with the particle's own normal.
} Visibility;

// From 0 to 1 as `x` goes from 0 to 1, level at both ends.
INLINE lanes ease(lanes x, lanes *slope) {
    x = at_most(positive_part(x), 1.0f);
    *slope = 6.0f * x * (1.0f - x);
    return x * x * (3.0f - 2.0f * x);
}

INLINE Visibility visibility_of(Lanes3 offset, float4 own, Lanes4 other, const Params *params) {
    Lanes3 none = {0.0f, 0.0f, 0.0f}, normal = {other.x, other.y, other.z};
    lanes opposed = -dot3(broadcast(own.xyz), normal);
    if (!any_lane(opposed > 0.0f)) return (Visibility){1.0f, none, none};
    Lanes3 apart = add_scaled(broadcast(own.xyz), -1.0f, normal);
    float per_length = 0.6f / params->spacing;
    lanes opposed_slope, behind_slope, behind = ease(per_length * dot3(offset, apart), &behind_slope);
    opposed = ease(opposed, &opposed_slope);
    lanes by_behind = -per_length * opposed * behind_slope;
    return (Visibility){1.0f - opposed * behind, add_scaled(none, by_behind, apart),
                   add_scaled(add_scaled(none, by_behind, offset), opposed_slope * behind, normal)};
}

// How the normal at `point` changes along `way`.
INLINE float3 turn_of_normal(float3 point, float3 normal, float3 way, const World *world, const Params *params) {
    float length = native_sqrt(length_squared(way)), nudge = 0.02f * params->spacing;
    if (length == 0.0f) return 0.0f;
    uchar nearest;
    float3 there = locate(point + way * (nudge / length), &nearest, world, params).xyz;
    // A crease in a shape has no gradient.
    return length_squared(there - normal) < 0.04f ? (there - normal) * (length / nudge) : (float3)(0.0f);
}

// The particle's velocity less that of a neighbour's image. `own` is relative to the solid, and
// `relative` to the neighbour itself.
INLINE Lanes3 relative_to_image(float3 own, Lanes3 relative, Lanes3 normal) {
    Lanes3 other = add_scaled(broadcast(own), -1.0f, relative);
    return add_scaled(relative, 2.0f * dot3(other, normal), normal);
}

// Of the solid, at its surface beside `point`.
INLINE float3 surface_velocity(uint solid, float3 point, float4 surface, const World *world, const Params *params) {
    global const Body *body = &world->bodies[solid];
    return velocity_at(body->pose, arm_to(point, body->pose.position, body, params) - surface.w * surface.xyz);
}

// From 1 (free slip) to −1 (no slip).
INLINE float slip_of(uint solid, const World *world, const Params *params) {
    return 1.0f - 2.0f * (world->solids[solid].friction < 0.0f ? params->friction : world->solids[solid].friction);
}
