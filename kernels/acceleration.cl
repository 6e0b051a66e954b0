// The acceleration by pressure, viscosity and gravity, with the share of the walls and solids.
#include "flow/nozzles.cl"
#include "hand.cl"
#include "integrate.cl"
#include "lib/smoothing.cl"
#include "lib/walls.cl"
#include "neighbours.cl"
#include "solids/mirror.cl"
#include "tank.cl"

// Keeps 1/r finite for a particle paired with itself, m².
#define TINY_AREA 1e-30f

// A pair's push is `slope · ((pressure + resistance) · offset + shear · relative velocity)`.
typedef struct {
    lanes slope, pressure, resistance, shear;
} Terms;

// `own` and `other` are p/ρ² and 1/ρ of the two particles.
INLINE Terms terms_of(Lanes3 offset, lanes distance_squared, Lanes3 relative_velocity, float2 own,
                      lanes other_pressure, lanes other_volume, const Params *params) {
    lanes inverse_distance = fast_rsqrt(distance_squared + TINY_AREA);
    lanes approach = positive_part(-dot3(relative_velocity, offset)) * inverse_distance;
    // The summed density falls short at a free surface, where the liquid is no thinner.
    float most_volume = params->inverse_ro0;
    return (Terms){
        smoothing_slope(distance_squared * inverse_distance, params),
        // Monaghan 2005.
        own.x + other_pressure,
        // Artificial viscosity (Monaghan 1997) resists pairs that approach, and keeps particles in order.
        params->artificial_viscosity * approach,
        // Laminar viscosity (Morris, Fox & Zhu 1997).
        -2.0f * params->viscosity * fmin(own.y, most_volume) * at_most(other_volume, most_volume)};
}

INLINE Lanes3 add_push(Lanes3 push, Terms terms, Lanes3 offset, Lanes3 relative_velocity) {
    push = add_scaled(push, terms.slope * (terms.pressure + terms.resistance), offset);
    return add_scaled(push, terms.slope * terms.shear, relative_velocity);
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
INLINE float3 push_on(Image image, uint i, float4 here, float4 motion, Beside *beside, NEIGHBOUR_ARGUMENTS,
                      global const float4 *restrict position, global const float4 *restrict sorted_velocity,
                      global const float4 *restrict surface, const Params *params) {
    float3 own = image.flip * motion.xyz;
    float2 state = (float2)(here.w, motion.w);
    Lanes3 push = {0.0f, 0.0f, 0.0f}, drag = push, by_normal = push;
    lanes solid_push = 0.0f, squeeze = 0.0f, stickiness = 0.0f;
    FOR_EACH_NEIGHBOUR(i, here.xyz, image.position, position, pair) {
        Lanes4 other = load_lanes(sorted_velocity, pair.index);
        Lanes3 relative = {own.x - image.slip.x * other.x, own.y - image.slip.y * other.y,
                           own.z - image.slip.z * other.z};
        Terms terms = terms_of(pair.offset, pair.distance_squared, relative, state, pair.w, other.w, params);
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
            Lanes3 sliding = relative_to_image(own - image.flip * beside->velocity, relative, normal, beside->slip);
            Terms mirrored = terms_of(add_scaled(pair.offset, 2.0f * other_wall.w, normal),
                                      image_distance_squared(pair.distance_squared, wall, other_wall), sliding,
                                      state, pair.w, other.w, params);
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

#define PUSH_ON(image, beside) \
    push_on(image, i, here, motion, beside, PASS_NEIGHBOURS, position, sorted_velocity, surface, &params)

INLINE Beside solid_beside(uint solid, float3 point, float4 surface, const World *world, const Params *params) {
    global const Body *body = &world->bodies[solid];
    float friction = world->solids[solid].friction < 0.0f ? params->friction : world->solids[solid].friction;
    float3 velocity = velocity_at(body->pose, arm_to(point, body->pose.position, body, params) - surface.w * surface.xyz);
    return (Beside){surface, velocity, 1.0f - 2.0f * friction, 0.0f, (float3)(0.0f), (float3)(0.0f), 0.0f, 0.0f};
}

// The solid's push on the particle, whose reaction it takes.
INLINE float3 exchange_push(uint solid, uint i, float3 point, Beside beside, float step, const World *world,
                            const Params *params) {
    uchar nearest;
    float3 push = beside.push * locate(point, true, &nearest, world, params).xyz + beside.drag +
                  turn_of_normal(point, beside.surface.xyz, beside.by_normal, world, params);
    float per_step = step * params->slope_scale, squeeze = per_step * params->inverse_ro0 * beside.squeeze;
    push_back(solid, i, point, per_step * push, beside.surface.xyz, params->k * squeeze * squeeze,
              per_step * beside.stickiness, world, params);
    return push;
}

kernel void accelerate_and_kick(const Params params, NEIGHBOUR_ARGUMENTS, global Status *status, const Hand hand,
                                WORLD_ARGUMENTS, global const Emitter *emitters, global Nozzle *nozzles,
                                global const float4 *restrict position,
                                global const float4 *restrict sorted_velocity, global float4 *restrict velocity,
                                global float4 *restrict settled, global const float4 *restrict surface,
                                global const uchar *restrict nearest_solid) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 here = position[i], motion = sorted_velocity[i];

    float3 push = 0.0f;
    if (OBJECTS && nearest_solid[i] != NO_SOLID) {
        const World world = WORLD;
        Beside beside = solid_beside(nearest_solid[i], here.xyz, surface[i], &world, &params);
        FOR_ITSELF_AND_EACH_IMAGE(here.xyz, &params, image) push += PUSH_ON(image, &beside);
        push += exchange_push(nearest_solid[i], i, here.xyz, beside, status->kick, &world, &params);
    } else {
        // Apart from the loop over the images, so that the compiler drops the mirroring from it.
        push = PUSH_ON(unmirrored(here.xyz), 0);
        FOR_EACH_IMAGE(here.xyz, &params, image) push += PUSH_ON(image, 0);
    }

    float3 gravity = apparent_gravity(here.xyz, motion.xyz, status), acceleration = params.slope_scale * push;
    float density = 1.0f / motion.w;
    if (is_settling(&params)) {
        // Only liquid that is carried has weight here: the rest would start its fall early.
        settled[i].xyz = settle(here.xyz, here.w > 0.0f ? acceleration + gravity : acceleration, &params);
    } else {
        acceleration += gravity + stir(here.xyz, motion.xyz, gravity, &hand);
        motion.xyz = kick(here.xyz, motion.xyz, acceleration, status, &params);
        motion.xyz = through_nozzles(here.xyz, motion.xyz, here.w * density * density, emitters, nozzles, &params);
    }
    velocity[i] = (float4)(motion.xyz, density);
}
