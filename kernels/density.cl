// Density by summation (Monaghan 2005, section 2) with the walls' share, and the pressure it gives.
// The search for the neighbours has their distances at hand, so the two share a launch.
#include "flow/nozzles.cl"
#include "lib/smoothing.cl"
#include "lib/walls.cl"
#include "neighbours/search.cl"
#include "solids/mirror.cl"

// p = k (ρ − ro0), never a pull. Adding a share of this step's change of density is a bulk
// viscosity: it damps sound and leaves shear alone.
INLINE float pressure_of(float density, float last_density, const Params *params) {
    float squeeze = density - params->ro0 + params->sound_damping * (density - last_density);
    return params->k * at_least(squeeze, 0.0f);
}

// Beside a solid: each neighbour that no thin wall hides, and its image in the solid.
INLINE lanes sum_beside_solid(Image image, uint i, float3 here, NEIGHBOUR_ARGUMENTS,
                              global const float4 *restrict position, global const float4 *restrict surface,
                              const Params *params) {
    float4 own = (float4)(image.flip, 1.0f) * surface[i];
    lanes sum = 0.0f;
    FOR_EACH_NEIGHBOUR(i, here, image.position, position, pair) {
        Lanes4 other = load_lanes(surface, pair.index);
        sum += sight_of(pair.offset, own, other, params).seen * with_image(pair.distance_squared, own, other, params);
    }
    return sum;
}

kernel void map_and_density(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status,
                            global const float4 *restrict sorted_position,
                            global const uint *restrict tags, global float4 *restrict sorted_velocity, global float4 *restrict packed,
                            global float4 *restrict position, global uint *restrict id,
                            global const float4 *restrict surface, global const uchar *restrict nearest_solid,
                            global const Emitter *emitters, global const Nozzle *nozzles) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 record = sorted_position[i];
    float3 here = record.xyz;
    float4 motion = sorted_velocity[i];

    lanes sum = 0.0f;
    MAP_NEIGHBOURS(i, here, sorted_position, tags, pair, sum += smoothing(pair.distance_squared, &params))

    if (OBJECTS && nearest_solid[i] != NO_SOLID) {
        sum = 0.0f;
        FOR_ITSELF_AND_EACH_IMAGE(here, &params, image) {
            sum += sum_beside_solid(image, i, here, PASS_NEIGHBOURS, sorted_position, surface, &params);
        }
    } else {
        FOR_EACH_IMAGE(here, &params, image) {
            FOR_EACH_NEIGHBOUR(i, sorted_position[afresh(i)].xyz, image.position, sorted_position, pair) {
                sum += smoothing(pair.distance_squared, &params);
            }
        }
    }

    float density = params.density_scale * total(sum);
    float pressure = fmin(pressure_of(density, motion.w, &params), most_pressure_at(here, emitters, nozzles, &params));
    sorted_velocity[i] = (float4)(motion.xyz, 1.0f / density);
    float4 place = (float4)(here, pressure / (density * density));
    position[i] = place;
#if PACKED
    RECORDS(packed)[i] = pack(place, motion.xyz, density, &grid, &params);
#endif
    id[i] = float_as_id(record.w);
}
