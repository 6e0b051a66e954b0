// Density by summation (Monaghan 2005, section 2) with the walls' share, and the stress that it gives.
// The search for the neighbours has their distances at hand, so the two share a launch.
#include "generated/fields.cl"
#include "lib/phase.cl"
#include "lib/smoothing.cl"
#include "lib/walls.cl"
#include "neighbours/search.cl"
#include "solids/mirror.cl"
#include "step/suction.cl"

// p = k (ρ − ro0). Adding a share of this step's change of density is a bulk viscosity: it damps sound and
// leaves shear alone.
INLINE float pressure_of(float density, float last_density, const Params *params) {
    return params->k * (density - params->ro0 + params->sound_damping * (density - last_density));
}

// Σ W, Σ slope · r and Σ slope · r ⊗ r, before their scales; and by slope, the misfit of the images in a solid.
typedef struct {
    lanes weight;
    Lanes3 offset;
    TensorLanes moment;
    lanes misfit;
} Surroundings;

#define NO_SURROUNDINGS ((Surroundings){0.0f, {0.0f, 0.0f, 0.0f}, {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}}, 0.0f})

INLINE void count_in(Surroundings *sums, lanes share, Lanes3 offset, lanes distance_squared, const Params *params) {
    sums->weight += share * smoothing(distance_squared, params);
    lanes slope = share * smoothing_slope(fast_sqrt(distance_squared), params);
    sums->offset = add_scaled(sums->offset, slope, offset);
    sums->moment = add_outer(sums->moment, slope, offset);
}

// Beside a solid: each neighbour that no thin wall hides, and its image in the solid.
INLINE void count_beside_solid(Surroundings *sums, Image image, uint i, float3 here, NEIGHBOUR_ARGUMENTS,
                               global const float4 *restrict position, global const float4 *restrict surface,
                               const Params *params) {
    float4 own = (float4)(image.flip, 1.0f) * surface[i];
    FOR_EACH_NEIGHBOUR(i, here, image.position, position, pair) {
        Lanes4 other = load_lanes(surface, pair.index);
        lanes seen = visibility_of(pair.offset, own, other, params).seen;
        sums->misfit += seen * smoothing_slope(fast_sqrt(pair.distance_squared), params) * misfit_of(pair, own, other, params);
        count_in(sums, seen, times_each(image.flip, pair.offset), pair.distance_squared, params);
        count_in(sums, seen, times_each(image.flip, image_offset(pair, own, other)),
                 image_distance_squared(pair, own, other), params);
    }
}

// With `keeps_pressure` a solve finds the pressure later in the step, and this passes on the last one.
kernel void map_and_density(const Params params, NEIGHBOUR_ARGUMENTS, global Status *status, WORLD_ARGUMENTS, CARRIED_ARGUMENTS,
                            global const uint *restrict tags, global const float4 *restrict surface,
                            global const uchar *restrict nearest_solid, global Sources *restrict sources,
                            global float2 *restrict pressure_range, uint keeps_pressure) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float3 here = sorted_position[i].xyz;
    Surroundings sums = NO_SURROUNDINGS;
    MAP_NEIGHBOURS(i, here, sorted_position, tags, pair, count_in(&sums, 1.0f, pair.offset, pair.distance_squared, &params))

    bool is_beside_solid = OBJECTS && nearest_solid[i] != NO_SOLID;
    if (is_beside_solid) {
        sums = NO_SURROUNDINGS;
        FOR_ITSELF_AND_EACH_IMAGE(here, &params, image) {
            count_beside_solid(&sums, image, i, here, PASS_NEIGHBOURS, sorted_position, surface, &params);
        }
    } else {
        FOR_EACH_IMAGE(here, &params, image) {
            FOR_EACH_NEIGHBOUR(i, sorted_position[afresh(i)].xyz, image.position, sorted_position, pair) {
                count_in(&sums, 1.0f, times_each(image.flip, pair.offset), pair.distance_squared, &params);
            }
        }
    }

    i = afresh(i);
    float4 motion = sorted_velocity[i], last_jitter = sorted_jitter[i];
    float density = params.density_scale * total(sums.weight);
    // At a free surface the sum falls short, where the liquid is no thinner.
    Tensor moment = scaled((Tensor){total3(sums.moment.diagonal), total3(sums.moment.across)}, params.slope_scale / at_least(density, params.ro0));
    bool is_cornered = is_beside_solid && is_in_corner(surface[i]);
    float trust = is_beside_solid ? trust_in_images(total(sums.misfit), is_cornered, &params) : 1.0f;
    bool is_poor = trust < POOR_IMAGES;
    float3 offsets = total3(sums.offset);
    bool is_exposed = is_at_free_surface(moment, density, is_cornered, &params);
    bool is_at_gap = false;
    if (is_beside_solid && status->first_pass) status->starts_beside_solid = 1;
    if (OBJECTS && is_exposed && status->ticks == 0) {
        is_at_gap = is_beside_solid && lies_against_solid(offsets, density, surface[i], &params);
        if (!is_at_gap && status->first_pass) status->starts_open = 1;
    }
    bool is_airless = !is_exposed || (is_at_gap && !status->first_pass && status->starts_open) ||
                      stays_airless(i, is_beside_solid, PASS_NEIGHBOURS, sorted_position, surface, sorted_airless, &params);
    float most = sorted_most_pressure ? sorted_most_pressure[i] : 0.0f;
    const World world = WORLD;
    bool holds_suction = is_airless && most == 0.0f && !(is_beside_solid && is_in_crevice(here, surface[i], nearest_solid[i], &world, &params));
    float least = holds_suction ? sorted_least_pressure[i] : 0.0f;
    float most_suction = is_poor && least < 0.0f ? most_suction_with_poor_images(i, PASS_NEIGHBOURS, sorted_position, surface, &params) : params.air_pressure;
    float2 range = (float2)(at_least(least, -most_suction), most > 0.0f ? most : MAXFLOAT);
    float pressure = keeps_pressure ? sorted_position[i].w * motion.w * motion.w : pressure_of(density, motion.w, &params);
    pressure = fmin(at_least(pressure, range.x), range.y);

    float depth = depth_of(least, &params);
    Ordering ordering = ordering_of(pressure, is_poor ? -range.x : 0.0f, depth, is_beside_solid || (OBJECTS && is_exposed), keeps_pressure, &params);
    float3 shifted = here + shift_of(offsets, last_jitter.w, ordering.is_at_vacuum ? 0.0f : trust * depth, status->drift, &params);
    if (map_holds_at(shifted, here, map_extent[i], &grid)) here = shifted;

    // Suction does not count over the density that it has thinned: a vacuum would then hold the liquid up as a foam.
    float per_square = pressure < 0.0f ? params.inverse_ro0 * params.inverse_ro0 : 1.0f / (density * density);
    Tensor stress = scaled(correction_of(moment, pressure + ordering.gauge, last_jitter.w, keeps_pressure, &params), trust * per_square);
    float filtered = is_poor && range.x < 0.0f ? FILTER_WITH_POOR_IMAGES : bulk_of(moment, &params);
    float3 filter = params.filter_scale * filtered * relief_of(density, &params) * last_jitter.xyz;
    float3 push = 2.0f * ordering.pressure * per_square * offsets;
    // The forces share the reaction of these out over the neighbours.
    float3 own_push = filter + ordering.shared * params.mean_scale * push;
    store_source(i, (float4)(here, pressure * per_square), motion.xyz, stress, -own_push, sources, &grid, &params);
    if (pushing_time(status) > 0.0f) motion.xyz += pushing_time(status) * acceleration_by((1.0f - ordering.shared) * push, i, sorted_phase, &params);
    if (is_poor && pressure < 0.0f) motion.xyz = gripped(motion.xyz, i, phase_of(i, sorted_phase, &params).x, here, surface[i], nearest_solid[i], status->kick, &world, &params);
    position[i] = (float4)(here, pressure / (density * density));
    velocity[i] = (float4)(motion.xyz, density);
    airless[i] = is_airless;
    if (pressure_range) pressure_range[i] = range;
    KEEP_FIXED_FIELDS(i)
}
