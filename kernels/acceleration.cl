// The acceleration by pressure, viscosity and gravity, with the walls' share.
#include "integrate.cl"
#include "lib/smoothing.cl"
#include "lib/walls.cl"
#include "neighbours.cl"

// Keeps 1/r finite for a particle paired with itself, m².
#define TINY_AREA 1e-30f

// Resists pairs that approach, in step with their speed along the line between them
// (Monaghan 1997). It keeps the particles in order.
INLINE lanes artificial_viscosity(Pair pair, lanes inverse_distance, Lanes3 relative_velocity,
                                  const Params *params) {
    lanes approach = positive_part(-dot3(relative_velocity, pair.offset)) * inverse_distance;
    return params->artificial_viscosity * approach;
}

// The push of the neighbours on one image of particle `i`, before `slope_scale`.
INLINE float3 push_on(Image image, uint i, float4 here, float4 motion, NEIGHBOUR_ARGUMENTS,
                      global const float4 *restrict position,
                      global const float4 *restrict sorted_velocity, const Params *params) {
    // The summed density falls short at a free surface, where the liquid is no thinner.
    float most_volume = params->inverse_ro0;
    float shear = -2.0f * params->viscosity * fmin(motion.w, most_volume);
    float3 own = image.flip * motion.xyz;
    Lanes3 push = {0.0f, 0.0f, 0.0f};
    FOR_EACH_NEIGHBOUR(i, here.xyz, image.position, position, pair) {
        Lanes4 other = load_lanes(sorted_velocity, pair.index);
        Lanes3 relative = {own.x - image.slip.x * other.x, own.y - image.slip.y * other.y,
                           own.z - image.slip.z * other.z};
        lanes inverse_distance = fast_rsqrt(pair.distance_squared + TINY_AREA);
        lanes slope = smoothing_slope(pair.distance_squared * inverse_distance, params);
        // p/ρ² of both particles (Monaghan 2005).
        lanes pressure = here.w + pair.w + artificial_viscosity(pair, inverse_distance, relative, params);
        push = add_scaled(push, slope * pressure, pair.offset);
        // Laminar viscosity (Morris, Fox & Zhu 1997).
        push = add_scaled(push, slope * shear * at_most(other.w, most_volume), relative);
    }
    return image.flip * total3(push);
}

kernel void accelerate_and_kick(const Params params, NEIGHBOUR_ARGUMENTS, global Status *status,
                                global const float4 *restrict position,
                                global const float4 *restrict sorted_velocity,
                                global float4 *restrict velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 here = position[i], motion = sorted_velocity[i];

    // Apart from the loop over the images, so that the compiler drops the mirroring from it.
    float3 push = push_on(unmirrored(here.xyz), i, here, motion, PASS_NEIGHBOURS, position,
                          sorted_velocity, &params);
    FOR_EACH_IMAGE(here.xyz, &params, image) {
        push += push_on(image, i, here, motion, PASS_NEIGHBOURS, position, sorted_velocity, &params);
    }

    float3 acceleration = params.slope_scale * push + xyz(params.gravity);
    velocity[i] = (float4)(kick(here.xyz, motion.xyz, acceleration, status, &params), 1.0f / motion.w);
}
