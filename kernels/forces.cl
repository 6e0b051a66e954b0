// The push of pressure and viscosity on a particle, with the share of the walls and solids.
#include "lib/smoothing.cl"
#include "lib/walls.cl"
#include "liquids/traits.cl"
#include "neighbours/packed.cl"
#include "solids/impulses.cl"
#include "solids/mirror.cl"

// A pair's push is `slope · ((pressure + resistance) · offset + shear · relative velocity)`.
typedef struct {
    lanes slope, pressure, resistance, shear;
} Terms;

// The viscous coefficients, times the particle's own 1/ρ.
typedef struct {
    float artificial, impact, shear;
} Viscosities;

INLINE Viscosities viscosities_of(float viscosity, float4 motion, const Params *params) {
    float volume = motion.w * VOLUME_UNIT(params) * VOLUME_UNIT(params);
    return (Viscosities){volume * params->artificial_viscosity, volume * params->impact_viscosity, -2.0f * volume * viscosity};
}

// `pressure` is the sum of the two particles' p/ρ², `closing` their relative velocity, and `volume` the neighbour's 1/ρ.
INLINE Terms terms_of(Lanes3 offset, lanes distance_squared, Lanes3 closing, lanes pressure, lanes volume, Viscosities own,
                      const Params *params) {
    lanes inverse_distance = fast_rsqrt(distance_squared);
    lanes parting = at_most(dot3(closing, offset), 0.0f) * inverse_distance;
    // A packed pressure of 0 has its last byte set.
    lanes impact = pressure > FLT_MIN ? parting : (lanes)(0.0f);
    return (Terms){
        smoothing_slope(distance_squared * inverse_distance, params),
        // Monaghan 2005.
        pressure,
        // Artificial viscosity (Monaghan 1997) resists pairs that approach, and keeps particles in order.
        // Its quadratic part is for liquid under pressure only, so that spray keeps its speed.
        PRESSURE_ONLY ? (lanes)(0.0f) : (own.impact * impact - own.artificial) * parting * volume,
        // Laminar viscosity (Morris, Fox & Zhu 1997).
        PRESSURE_ONLY ? (lanes)(0.0f) : own.shear * volume};
}

// The viscosity between a wall and the layer beside it. Where the boundary layer is thinner than
// that, this gives the stress of the law u⁺ = 8.3 y⁺^(1/7) (Werner & Wengle 1993).
INLINE float wall_viscosity(float3 sliding, const Params *params) {
    float inertia = 0.5f * params->spacing * params->ro0 * native_sqrt(length_squared(sliding));
    return at_least(0.0246f * native_sqrt(inertia * native_sqrt(inertia * params->viscosity)), params->viscosity);
}

INLINE Lanes3 add_push(Lanes3 push, Terms terms, Lanes3 offset, Lanes3 relative_velocity) {
    push = add_scaled(push, terms.slope * (terms.pressure + terms.resistance), offset);
    return PRESSURE_ONLY ? push : add_scaled(push, terms.slope * terms.shear, relative_velocity);
}

// The solid beside a particle, and the sums that it gives.
typedef struct {
    float4 surface;
    float3 velocity;
    float slip;       // From 1 (free slip) to −1 (no slip).
    float push;       // Along its normal.
    float3 drag;
    float3 by_normal; // The work to turn the particle's normal.
    float squeeze;    // How fast the particle's density rises as the solid comes closer.
    float stickiness; // How fast the drag rises with speed.
} Beside;

// The push of the neighbours on one image of particle `i`, before `slope_scale`. With a solid
// `beside` it, their images in that solid push too.
INLINE float3 push_on(Image image, uint i, Beside *beside, NEIGHBOUR_ARGUMENTS,
                      global const float4 *restrict position, global const float4 *restrict motions,
                      global const float4 *restrict surface, const Params *params) {
    i = afresh(i);
    float4 motion = motion_of(i, motions, params);
    float3 own = image.flip * motion.xyz;
    float pressure = PACKED ? motions[i].w : position[i].w;
    float viscosity = is_mirrored(image) && params->friction > 0.0f ? wall_viscosity(image.flip > 0.0f ? own : (float3)(0.0f), params) : params->viscosity;
    float3 past_solid = beside ? own - image.flip * beside->velocity : own;
    float solid_viscosity = params->viscosity;
    if (beside && beside->slip < 1.0f) solid_viscosity = wall_viscosity(cross(past_solid, image.flip * beside->surface.xyz), params);
    Viscosities of_liquid = viscosities_of(viscosity, motion, params), of_solid = viscosities_of(solid_viscosity, motion, params);
    Lanes3 push = {0.0f, 0.0f, 0.0f}, drag = push, by_normal = push;
    lanes solid_push = 0.0f, squeeze = 0.0f, stickiness = 0.0f;
    FOR_EACH_MOVING_NEIGHBOUR(i, position[afresh(i)].xyz, image.position, position, motions, params, pair, other) {
        Lanes3 relative = {own.x - image.slip.x * other.x, own.y - image.slip.y * other.y,
                           own.z - image.slip.z * other.z};
        // Artificial viscosity sees every wall as slippery, so that drag does not depend on the stiffness.
        Lanes3 closing = {own.x - other.x, own.y - other.y, own.z - other.z};
        Terms terms = terms_of(pair.offset, pair.distance_squared, closing, pressure + pair.w, other.w, of_liquid, params);
        if (beside) {
            float4 wall = (float4)(image.flip, 1.0f) * beside->surface;
            Lanes4 other_wall = load_lanes(surface, pair.index);
            Sight sight = sight_of(pair.offset, wall, other_wall, params);
            terms.slope *= sight.seen;
            if (any_lane(sight.seen < 1.0f)) {
                // Coming into sight raises the density, so it takes work like any other approach.
                lanes work = -SLOPE_PER_SMOOTHING(params) * terms.pressure *
                             with_image(pair.distance_squared, wall, other_wall, params);
                push = add_scaled(push, work, sight.by_offset);
                by_normal = add_scaled(by_normal, work, sight.by_normal);
            }

            Lanes3 normal = broadcast(wall.xyz);
            Lanes3 sliding = relative_to_image(past_solid, relative, normal, beside->slip);
            Terms mirrored = terms_of(add_scaled(pair.offset, 2.0f * other_wall.w, normal),
                                      image_distance_squared(pair.distance_squared, wall, other_wall),
                                      relative_to_image(past_solid, closing, normal, 1.0f), pressure + pair.w, other.w,
                                      of_solid, params);
            mirrored.slope *= sight.seen;
            // The pressure along the offset is between the two particles. The rest is the solid's.
            push = add_scaled(push, mirrored.slope * mirrored.pressure, pair.offset);
            solid_push += mirrored.slope * (mirrored.pressure + mirrored.resistance) * 2.0f * other_wall.w;
            mirrored.pressure = 0.0f;
            drag = add_push(drag, mirrored, pair.offset, sliding);
            squeeze += mirrored.slope * 2.0f * (wall.w + other_wall.w);
            stickiness -= 2.0f * mirrored.slope * mirrored.shear;
        }
        push = add_push(push, terms, pair.offset, relative);
    }
    if (beside) {
        beside->push += total(solid_push);
        beside->drag += image.flip * total3(drag);
        beside->by_normal += image.flip * total3(by_normal);
        beside->squeeze += total(squeeze);
        beside->stickiness += total(stickiness);
    }
    return image.flip * total3(push);
}

#define PUSH_ON(image, beside, params) \
    push_on(image, i, beside, PASS_NEIGHBOURS, position, motions, surface, params)

INLINE Beside solid_beside(uint solid, float3 point, float4 surface, const World *world, const Params *params) {
    float3 velocity = surface_velocity(solid, point, surface, world, params);
    return (Beside){surface, velocity, slip_of(solid, world, params), 0.0f, (float3)(0.0f), (float3)(0.0f), 0.0f, 0.0f};
}

INLINE float3 push_of_solid(float3 point, Beside beside, const World *world, const Params *params) {
    uchar nearest;
    return beside.push * locate(point, true, &nearest, world, params).xyz + beside.drag +
           turn_of_normal(point, beside.surface.xyz, beside.by_normal, world, params);
}

// The solid's push on the particle, whose reaction it takes.
INLINE float3 exchange_push(uint solid, uint i, float3 point, Beside beside, float step, const World *world,
                            const Params *params) {
    float3 push = push_of_solid(point, beside, world, params);
    float per_step = step * params->slope_scale;
    // A longer step than sound allows is taken in iterations, none of which is stiffer than that one.
    float squeeze = fmin(step, params->sound_step) * params->slope_scale * params->inverse_ro0 * beside.squeeze;
    push_back(solid, i, point, per_step * push, beside.surface.xyz, params->k * squeeze * squeeze,
              per_step * beside.stickiness, world, params);
    return push;
}

// By all neighbours, walls and solids. Free bodies take the reaction of a `step` of it.
INLINE float3 acceleration_of(uint i, float step, NEIGHBOUR_ARGUMENTS, global const float4 *restrict position,
                              global const float4 *motions, global const float4 *restrict surface,
                              global const uchar *restrict nearest_solid, global const float4 *traits, const World *world, const Params *params) {
    float3 push = 0.0f;
    if (OBJECTS && nearest_solid[i] != NO_SOLID) {
        Beside beside = solid_beside(nearest_solid[i], position[i].xyz, surface[i], world, params);
        FOR_ITSELF_AND_EACH_IMAGE(position[afresh(i)].xyz, params, image) push += PUSH_ON(image, &beside, params);
        push += exchange_push(nearest_solid[i], i, position[afresh(i)].xyz, beside, step, world, params);
    } else {
        // Apart from the loop over the images, so that the compiler drops the mirroring from it.
        push = PUSH_ON(unmirrored(position[i].xyz), 0, params);
        FOR_EACH_IMAGE(position[afresh(i)].xyz, params, image) push += PUSH_ON(image, 0, params);
    }
    return params->slope_scale / traits_of(i, traits, params).x * push;
}
