// The push of the neighbours on a particle, with the share of the walls and solids: pressure and its
// correction, viscosity, and the filter.
#include "lib/phase.cl"
#include "lib/smoothing.cl"
#include "lib/walls.cl"
#include "neighbours/sources.cl"
#include "solids/impulses.cl"
#include "solids/mirror.cl"
#include "step/tank.cl"

// Set by a program that pushes by the plain pressures in `position` alone. It needs no sources.
#ifndef PRESSURE_ONLY
#define PRESSURE_ONLY 0
#endif

#if PRESSURE_ONLY
#define PUSH_UNIT(params) 1.0f
#define OWN_SOURCE(i) ((OwnSource){position[i].w, (float3)(0.0f), NO_TENSOR, (float3)(0.0f)})
#define FOR_EACH_PUSHER(particle, centre, point, position, sources, pair, source) \
    Source source = NO_SOURCE;                                                    \
    FOR_EACH_NEIGHBOUR(particle, centre, point, position, pair) if (source.pressure = pair.w, true)
#else
#define PUSH_UNIT SOURCE_UNIT
#define OWN_SOURCE(i) own_source(i, sources, &grid)
#define FOR_EACH_PUSHER FOR_EACH_SOURCE
#endif

// Sums over a particle's neighbours, or over their images in a solid, each weighted by the kernel's slope.
// Whatever is linear in the particle's own values is added to the push after the loop.
typedef struct {
    Lanes3 push, offset, closing;
    lanes weight, at_air, agitation;
} LaneSums;

#define NO_SUMS ((LaneSums){{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}, 0.0f, 0.0f, 0.0f})

// Their totals, in the tank's own axes and before `slope_scale`.
typedef struct {
    float3 push;
    float3 closing;   // The particle's velocity less the neighbour's.
    float at_air;     // Of the neighbours that have exactly the air's pressure.
    float agitation;  // The square of the speed at which they part.
} Sums;

#define NO_TOTALS ((Sums){(float3)(0.0f), (float3)(0.0f), 0.0f, 0.0f})

// The solid beside a particle, and the sums that it gives.
typedef struct {
    float4 surface;
    float3 velocity, spin;
    float slip;       // From 1 (free slip) to −1 (no slip).
    float gradient;   // The hydrostatic rise of p/ρ² in each metre toward the solid.
    bool is_smooth;   // A mesh's curvature is too noisy to push by: it would pin particles to the wall.
    float push;       // Along its normal.
    float3 drag;      // The rest of its push.
    float3 by_normal; // The work to turn the particle's normal.
    float squeeze;    // How fast the particle's density rises as the solid comes closer.
    float stickiness; // How fast the drag rises with speed.
} Beside;

// The viscosity between a wall and the layer beside it. Where the boundary layer is thinner than
// that, this gives the stress of the law u⁺ = 8.3 y⁺^(1/7) (Werner & Wengle 1993).
INLINE float wall_viscosity(float3 sliding, float viscosity, const Params *params) {
    float inertia = 0.5f * params->spacing * params->ro0 * native_sqrt(length_squared(sliding));
    return at_least(0.0246f * native_sqrt(inertia * native_sqrt(inertia * viscosity)), viscosity);
}

// An image lies 2d beyond its original, and has the pressure of that depth (Adami, Hu & Adams 2012). Without that, the layer
// at a curved wall would bear a false pressure that changes along the wall, and still water would flow round it.
// Liquid that falls freely has no pressure to carry there, so it is at most the original's own.
INLINE lanes hydrostatic_rise(lanes pressure, lanes distance, const Beside *beside, const Params *params) {
    lanes most = fabs(pressure);
    return clamp(2.0f * beside->gradient / PUSH_UNIT(params) * distance, -most, most);
}

// Laminar viscosity (Morris, Fox & Zhu 1997) pushes by this times Σ slope · (vⱼ − vᵢ).
INLINE float shear_of(float viscosity, const Params *params) {
    return PRESSURE_ONLY ? 0.0f : 2.0f * viscosity * params->inverse_ro0 * params->inverse_ro0;
}

// Counts a pair into `sums`, and returns what it adds to their pressures: ρu² for a speed of approach u, as the
// quadratic part of Monaghan's (1997) viscosity does. That is for liquid under pressure only, so that spray keeps its speed.
INLINE lanes count_pair(LaneSums *sums, lanes slope, Lanes3 offset, lanes inverse_distance, Lanes3 closing, lanes pressure,
                        float relief, const Params *params) {
    if (PRESSURE_ONLY) return 0.0f;
    lanes parting = dot3(closing, offset) * inverse_distance, square = parting * parting;
    sums->offset = add_scaled(sums->offset, slope, offset);
    sums->closing = add_scaled(sums->closing, slope, closing);
    sums->weight += slope;
    sums->agitation += slope * square;
    return parting < 0.0f && pressure != 0.0f ? relief * params->inverse_ro0 / PUSH_UNIT(params) * square : (lanes)(0.0f);
}

// Adds them to `all` but for the push, which it returns with the particle's own stress and filter.
INLINE float3 add_up(Sums *all, LaneSums sums, float3 flip, OwnSource own, const Params *params) {
    float3 push = flip * total3(sums.push), offset = flip * total3(sums.offset);
    if (PRESSURE_ONLY) return push;
    all->closing += flip * total3(sums.closing);
    all->at_air += total(sums.at_air);
    all->agitation += total(sums.agitation);
    return PUSH_UNIT(params) * (push + applied(own.stress, offset) - total(sums.weight) * own.filter);
}

#define FORCE_ARGUMENTS                                                                                        \
    NEIGHBOUR_ARGUMENTS, global const float4 *restrict position, global const Sources *restrict sources, \
        global const float4 *restrict surface
#define PASS_FORCES PASS_NEIGHBOURS, position, sources, surface

// Adds the push of the neighbours on one image of particle `i`. With a solid `beside` it, their images in
// that solid push too.
INLINE void push_on(Sums *all, Image image, uint i, float viscosity, float relief, Beside *beside, FORCE_ARGUMENTS, const Params *params) {
    i = afresh(i);
    OwnSource own = OWN_SOURCE(i);
    float3 speed = image.flip * own.velocity, past_solid = beside ? speed - image.flip * beside->velocity : speed;
    float4 wall = beside ? (float4)(image.flip, 1.0f) * beside->surface : (float4)(0.0f);
    LaneSums direct = NO_SUMS, mirrored = NO_SUMS;
    Lanes3 by_normal = {0.0f, 0.0f, 0.0f}, closing_by_image = by_normal, normal = broadcast(unit(wall.xyz));
    lanes solid_push = 0.0f, squeeze = 0.0f;
    FOR_EACH_PUSHER(i, position[afresh(i)].xyz, image.position, position, sources, pair, other) {
        // Only laminar viscosity feels a wall's friction, so that drag depends on nothing else.
        Lanes3 closing = add_scaled(broadcast(speed), -1.0f, other.velocity);
        lanes pressure = own.pressure + other.pressure, inverse_distance = fast_rsqrt(pair.distance_squared);
        lanes slope = smoothing_slope(pair.distance_squared * inverse_distance, params);
        if (beside) {
            Lanes4 other_wall = load_lanes(surface, pair.index);
            Visibility visibility = visibility_of(pair.offset, wall, other_wall, params);
            slope *= visibility.seen;
            if (any_lane(visibility.seen < 1.0f)) {
                // Coming into sight raises the density, so it takes work like any other approach.
                lanes work = -SLOPE_PER_SMOOTHING(params) * pressure * with_image(pair, wall, other_wall, params);
                direct.push = add_scaled(direct.push, work, visibility.by_offset);
                by_normal = add_scaled(by_normal, work, visibility.by_normal);
            }

            Lanes3 offset = image_offset(pair, wall, other_wall);
            lanes distance_squared = image_distance_squared(pair, wall, other_wall), per_distance = fast_rsqrt(distance_squared);
            lanes image_slope = visibility.seen * smoothing_slope(distance_squared * per_distance, params);
            lanes impact = count_pair(&mirrored, image_slope, offset, per_distance, relative_to_image(past_solid, closing, normal), pressure, relief, params);
            // The pressure pushes along the gradient of that distance. What depends on the offset is between the two
            // particles, and the rest is the solid's.
            lanes load = image_slope * pressure, bulge = bulge_of(pair, wall, other_wall), depths = wall.w + other_wall.w;
            lanes bending = 0.5f * followed_of(pair, wall, other_wall) * load * depths;
            direct.push = add_scaled(add_scaled(direct.push, load, pair.offset), bending, normals_apart(wall, other_wall));
            if (beside->is_smooth) by_normal = add_scaled(by_normal, bending, pair.offset);
            solid_push += load * (2.0f * other_wall.w + 0.5f * bulge);
            squeeze += image_slope * 2.0f * (wall.w + other_wall.w);
            if (!PRESSURE_ONLY) {
                solid_push += image_slope * depths * hydrostatic_rise(other.pressure, other_wall.w, beside, params);
                Lanes3 rest = reflected(add_applied(other.filter, other.stress, reflected(offset, normal)), normal);
                mirrored.push = add_scaled(mirrored.push, image_slope, add_scaled(rest, impact, offset));
                mirrored.at_air += other.pressure == 0.0f ? image_slope : (lanes)(0.0f);
                closing_by_image = add_scaled(closing_by_image, image_slope, closing);
            }
        }
        direct.at_air += other.pressure == 0.0f ? slope : (lanes)(0.0f);
        // Monaghan 2005.
        pressure += count_pair(&direct, slope, pair.offset, inverse_distance, closing, pressure, relief, params);
        direct.push = PRESSURE_ONLY ? add_scaled(direct.push, slope * pressure, pair.offset)
                                    : add_scaled(direct.push, slope, add_applied(add_scaled(other.filter, pressure, pair.offset), other.stress, pair.offset));
    }

    own = OWN_SOURCE(afresh(i));
    // Σ slope · (vᵢ − slip · vⱼ)
    float3 closing = total3(direct.closing), sliding = closing + (1.0f - image.slip) * (total(direct.weight) * speed - closing);
    float at_wall = is_mirrored(image) && params->friction > 0.0f ? wall_viscosity(image.flip > 0.0f ? speed : (float3)(0.0f), viscosity, params) : viscosity;
    all->push += add_up(all, direct, image.flip, own, params) - relief * shear_of(at_wall, params) * image.flip * sliding;
    if (!beside) return;

    float weight = total(mirrored.weight);
    float shear = relief * shear_of(beside->slip < 1.0f ? wall_viscosity(cross(past_solid, wall.xyz), viscosity, params) : viscosity, params);
    // The neighbours' velocity past the solid, and what their images make of it.
    float3 others = weight * (past_solid - speed) + image.slip * (weight * speed - total3(closing_by_image));
    others = beside->slip * others - (1.0f + beside->slip) * dot(others, unit(wall.xyz)) * unit(wall.xyz);
    beside->drag += add_up(all, mirrored, image.flip, own, params) - shear * image.flip * (weight * past_solid - others);
    // The images turn with the solid, so that the filter finds no jitter in liquid that turns with it.
    all->closing += (0.5f - 0.5f * beside->slip) * cross(beside->spin, image.flip * total3(mirrored.offset));
    beside->push += PUSH_UNIT(params) * total(solid_push);
    beside->by_normal += PUSH_UNIT(params) * image.flip * total3(by_normal);
    beside->squeeze += total(squeeze);
    beside->stickiness += 2.0f * shear * weight;
}

INLINE float3 weight_of(uint i, global const float4 *restrict position, global const float4 *phase, global const Status *status,
                        const Params *params) {
    return phase_of(i, phase, params).x * apparent_gravity(position[i].xyz, (float3)(0.0f), status);
}

// `weight` is the particle's, over `Params.mass`.
INLINE Beside solid_beside(uint solid, float3 point, float4 surface, float3 weight, const World *world, const Params *params) {
    float3 velocity = surface_velocity(solid, point, surface, world, params);
    float toward = -dot(weight, surface.xyz) * params->inverse_ro0;
    bool is_smooth = world->solids[solid].form.kind != FORM_FIELD;
    return (Beside){surface, velocity, xyz(world->bodies[solid].pose.spin), slip_of(solid, world, params), toward, is_smooth, 0.0f, (float3)(0.0f), (float3)(0.0f), 0.0f, 0.0f};
}

// The solids' push on the particle, whose reaction they take. Between two, each takes the part along its own normal.
INLINE float3 exchange_push(uint solid, uint i, float3 point, Beside beside, float step, const World *world,
                            const Params *params) {
    Surround around = solids_around(point, true, world, params);
    float3 push = beside.push * around.surface.xyz + beside.drag + turn_of_normal(point, beside.surface.xyz, beside.by_normal, world, params);
    float per_step = step * params->slope_scale;
    // A longer step than sound allows is taken in iterations, none of which is stiffer than that one.
    float squeeze = fmin(step, params->sound_step) * params->slope_scale * params->inverse_ro0 * beside.squeeze, stiff = params->k * squeeze * squeeze;
    // The shift may have brought the particle nearer to the second.
    uint other = around.nearest == solid ? around.second : around.nearest;
    float3 part = other == NO_SOLID ? (float3)(0.0f) : other == around.second ? around.by_others : around.surface.xyz - around.by_others;
    if (length_squared(part) > 0.0f) push_back(other, i, point, per_step * beside.push * part, part, stiff, 0.0f, world, params);
    push_back(solid, i, point, per_step * (push - beside.push * part), beside.surface.xyz - part, stiff, per_step * beside.stickiness, world, params);
    return push;
}

// Over all neighbours, walls and solids. Walls and solids take the reaction of a `step` of the push.
INLINE Sums sum_forces(uint i, float step, float relief, FORCE_ARGUMENTS, global const uchar *restrict nearest_solid,
                       global const float4 *phase, global const Status *status, const World *world, const Params *params) {
    Sums all = NO_TOTALS;
    float viscosity = params->explicit_viscosity, per_step = step * params->slope_scale;
    if (OBJECTS && nearest_solid[i] != NO_SOLID) {
        Beside beside = solid_beside(nearest_solid[i], position[i].xyz, surface[i], weight_of(i, position, phase, status, params), world, params);
        float3 by_neighbours = 0.0f;
        FOR_ITSELF_AND_EACH_IMAGE(position[afresh(i)].xyz, params, image) {
            push_on(&all, image, i, viscosity, relief, &beside, PASS_FORCES, params);
            if (!is_mirrored(image)) by_neighbours = all.push;
        }
        push_wall_back(nearest_solid[i], i, position[afresh(i)].xyz, per_step * (all.push - by_neighbours), world, params);
        all.push += exchange_push(nearest_solid[i], i, position[afresh(i)].xyz, beside, step, world, params);
    } else {
        FOR_EACH_IMAGE(position[afresh(i)].xyz, params, image) push_on(&all, image, i, viscosity, relief, 0, PASS_FORCES, params);
        push_tank_back(i, position[afresh(i)].xyz, per_step * all.push, world, params);
        // Apart from the loop over the images, so that the compiler drops the mirroring from it.
        push_on(&all, unmirrored(position[afresh(i)].xyz), i, viscosity, relief, 0, PASS_FORCES, params);
    }
    return all;
}
