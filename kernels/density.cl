// Density by summation (Monaghan 2005, section 2) with the walls' share, and the pressure it gives.
// The search for the neighbours has their distances at hand, so the two share a launch.
#include "lib/smoothing.cl"
#include "lib/walls.cl"
#include "neighbours.cl"

// p = k (ρ − ro0), never a pull. Adding a share of this step's change of density is a bulk
// viscosity: it damps sound and leaves shear alone.
INLINE float pressure_of(float density, float last_density, const Params *params) {
    float squeeze = density - params->ro0 + params->sound_damping * (density - last_density);
    return params->k * at_least(squeeze, 0.0f);
}

kernel void map_and_density(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status,
                            global const float4 *restrict sorted_position,
                            global float4 *restrict sorted_velocity,
                            global float4 *restrict position, global uint *restrict id) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 record = sorted_position[i];
    float3 here = record.xyz;

    lanes sum = 0.0f;
    MAP_NEIGHBOURS(i, here, sorted_position, pair, sum += smoothing(pair.distance_squared, &params))

    FOR_EACH_IMAGE(here, &params, image) {
        FOR_EACH_NEIGHBOUR(i, here, image.position, sorted_position, pair) {
            sum += smoothing(pair.distance_squared, &params);
        }
    }

    float density = params.density_scale * total(sum);
    float4 motion = sorted_velocity[i];
    float pressure = pressure_of(density, motion.w, &params);
    sorted_velocity[i] = (float4)(motion.xyz, 1.0f / density);
    position[i] = (float4)(here, pressure / (density * density));
    id[i] = as_uint(record.w);
}
