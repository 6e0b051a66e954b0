// The sunlight that reaches the ground and the props: shadows and caustics, by tracing photons
// (Jensen 1996) into a map as the sun sees it. The map's first half has the light on the ground and
// the depth of the first prop; its second has the light on props, and the depth of the first liquid.
#include "picture/rays.cl"

// Photons along a side of a texel, and the whole number that one of them brings.
#define PHOTONS 2
#define PHOTON 4096.0f
#define MOST_SURFACES 6

// What a half float holds of a depth that is nowhere.
#define NO_DEPTH 1e4f

FUNCTION void deposit(float3 point, float3 light, global uint *sums, int side, Look look) {
    float2 place = seen_from_sun(point, look).xy * side - 0.5f, low = floor(place), share = place - low;
    if (!(low.x >= 0.0f && low.y >= 0.0f && low.x < side - 1 && low.y < side - 1)) return;
    for (int corner = 0; corner < 4; corner++) {
        float3 part = 0.5f + PHOTON * light * (corner & 1 ? share.x : 1.0f - share.x) * (corner & 2 ? share.y : 1.0f - share.y);
        global uint *sum = sums + 3 * ((int)low.x + (corner & 1) + side * ((int)low.y + corner / 2));
        atomic_add(sum, (uint)part.x);
        atomic_add(sum + 1, (uint)part.y);
        atomic_add(sum + 2, (uint)part.z);
    }
}

// The ray from the sun through a place in the map. `tilt` turns it to another part of the sun's disc.
FUNCTION Ray sun_ray(float2 place, float3 tilt, Look look) {
    float3 x = look.map_x.xyz, y = look.map_y.xyz, z = look.map_z.xyz, way = normalize(tilt - look.sun.xyz);
    float3 middle = (place.x - look.map_x.w) * x / dot(x, x) + (place.y - look.map_y.w) * y / dot(y, y) - look.map_z.w * z / dot(z, z);
    return (Ray){middle - 2.0f * look.extent * way, way, false};
}

kernel void trace_photons(SET_ARGUMENTS, const Vec3 tilt, uint side, global uint *sums) {
    uint i = get_global_id(0), across = PHOTONS * side;
    if (i >= across * across) return;
    Ray ray = sun_ray(((float2)(i % across, i / across) + 0.5f) / across, (float3)(tilt.x, tilt.y, tilt.z), look);
    float3 light = 1.0f;
    for (int surface = 0; surface < MOST_SURFACES; surface++) {
        Hit hit = first_hit(ray, PASS_SET);
        if (hit.kind == MEETS_SKY) return;
        if (ray.is_wet) light *= transmittance(hit.distance, absorption_along(ray, hit.distance, tints, look));
        if (hit.kind != MEETS_LIQUID) {
            if (hit.kind == MEETS_GROUND || surface > 0)
                deposit(ray.origin + hit.distance * ray.way, light, sums + (hit.kind == MEETS_PROP) * 3 * side * side, side, look);
            return;
        }
        Split parts = split(ray.way, hit.normal, ray.is_wet);
        bool reflects = parts.reflectance > 0.5f;
        light *= reflects ? parts.reflectance : 1.0f - parts.reflectance;
        ray = reflects ? reflected_ray(ray, hit, parts) : refracted_ray(ray, hit, parts);
    }
}

kernel void write_sunlight(SET_ARGUMENTS, uint side, global const uint *sums, global float4 *map, uint first) {
    int i = get_global_id(0), texels = side * side, x = i % side, y = i % texels / side;
    if (i >= 2 * texels) return;
    float3 light = 0.0f;
    for (int n = 0; n < 9; n++) {
        int2 near = clamp((int2)(x + n % 3 - 1, y + n / 3 - 1), (int2)(0), (int2)(side - 1));
        light += (n % 3 == 1 ? 0.6f : 0.2f) * (n / 3 == 1 ? 0.6f : 0.2f) *
                 convert_float3(vload3(i / texels * texels + near.x + side * near.y, sums));
    }
    Ray ray = sun_ray(((float2)(x, y) + 0.5f) / side, (float3)(0.0f), look);
    float distance = prop_count == 0 ? FAR
                     : i < texels    ? meet_props(ray.origin, ray.way, FAR, PASS_PROPS).distance
                                     : meet_liquid(ray, FAR, field, look).distance;
    map[first + i] = (float4)(min(light / (PHOTON * PHOTONS * PHOTONS), 8.0f),
                              distance < FAR ? seen_from_sun(ray.origin + distance * ray.way, look).z : NO_DEPTH);
}
