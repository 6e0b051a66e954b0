// Viscosity too strong for one explicit step. It is integrated over the step, together with the other
// forces, by Runge-Kutta-Legendre stages (Meyer, Balsara & Aslam 2014): s of them are stable for
// s (s + 1) / 2 explicit steps. Unlike an implicit solve, that needs no sums over all particles and leaves
// no residual. A pair's force acts along the line between them, so angular momentum is conserved.
#include "step/integrate.cl"
#include "lib/walls.cl"
#include "lib/phase.cl"
#include "neighbours/map.cl"
#include "solids/impulses.cl"
#include "solids/mirror.cl"

// This weight gives a cubic lattice, within 3%, the viscosity of disordered particles. The kernel's own
// slope over r² would give it a fifth less. `parting` is how fast the distance grows, times that distance.
INLINE lanes drag_per_length(lanes parting, lanes distance_squared, const Params *params) {
    lanes t = closeness(fast_sqrt(distance_squared), params);
    return -t * t * (parting * params->inverse_h) * params->inverse_h;
}

typedef struct {
    float3 liquid, tank, solid;
    float stickiness;
} Drag;

// On one image of particle `i`, before the scale.
INLINE void add_drag(Drag *drag, Image image, uint i, float4 own, float viscosity, bool is_beside,
                     float3 solid_velocity, float3 spin, float slip, NEIGHBOUR_ARGUMENTS, global const float4 *restrict position,
                     global const float4 *restrict speeds, global const float4 *phase,
                     global const float4 *restrict surface, const Params *params) {
    Lanes3 liquid = {0.0f, 0.0f, 0.0f}, solid = liquid;
    lanes stickiness = 0.0f;
    // Friction scales all of an image's velocity here. Scaling only the part along the wall would make
    // these forces, which couple the two parts, gain energy.
    float3 velocity = image.flip * own.xyz, by_wall = image.flip < 0.0f ? (float3)(1.0f - 2.0f * params->friction) : (float3)(1.0f);
    float grip = by_wall.x * by_wall.y * by_wall.z;
    FOR_EACH_NEIGHBOUR(i, position[afresh(i)].xyz, image.position, position, pair) {
        Lanes4 other = load_lanes(speeds, pair.index);
        Lanes3 relative = {velocity.x - grip * other.x, velocity.y - grip * other.y, velocity.z - grip * other.z};
        lanes weight = viscosity * pair_volumes(own.w, other.w, params);
        if (SEVERAL_LIQUIDS) {
            lanes theirs = load_lanes(phase, pair.index).y;
            weight *= 2.0f * theirs / (viscosity + theirs + 1e-30f);
        }
        if (is_beside) {
            float4 wall = (float4)(image.flip, 1.0f) * surface[i];
            Lanes4 other_wall = load_lanes(surface, pair.index);
            weight *= visibility_of(pair.offset, wall, other_wall, params).seen;
            // The drag goes by how fast the distance to a flat wall's image grows, and acts along that distance's gradient. It then only
            // ever takes energy, on any curve. Each velocity counts from the solid's at its own place.
            Lanes3 offset = flat_image_offset(pair, wall, other_wall), past = broadcast(velocity - image.flip * solid_velocity);
            Lanes3 from_other = add_scaled(pair.offset, -2.0f * wall.w, (Lanes3){other_wall.x, other_wall.y, other_wall.z});
            Lanes3 turning = times_each(image.flip, cross3(broadcast(spin), times_each(image.flip, pair.offset)));
            lanes parting = dot3(offset, past) - slip * dot3(from_other, add_scaled(add_scaled(past, -1.0f, relative), 1.0f, turning));
            lanes distance_squared = image_distance_squared(pair, wall, other_wall);
            solid = add_scaled(solid, weight * drag_per_length(parting, distance_squared, params), offset);
            stickiness -= weight * drag_per_length(distance_squared, distance_squared, params);
        }
        liquid = add_scaled(liquid, weight * drag_per_length(dot3(relative, pair.offset), pair.distance_squared, params), pair.offset);
    }
    if (is_mirrored(image)) drag->tank += image.flip * total3(liquid);
    else drag->liquid += total3(liquid);
    drag->solid += image.flip * total3(solid);
    drag->stickiness += total(stickiness);
}

#define ADD_DRAG(image, is_beside) \
    add_drag(&drag, image, i, own, mine.y, is_beside, solid_velocity, spin, slip, PASS_NEIGHBOURS, position, last, phase, surface, &params)

// `last` and `before_last` are the two stages before, or `sorted_velocity`. Each is a velocity and a density.
// This stage's forces have that `share` in the whole step's change of momentum.
// The last stage replaces `velocity`, which until then has had the kick of the other forces.
kernel void viscous_stage(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, WORLD_ARGUMENTS,
                          float scale, global const float4 *restrict position,
                          global const float4 *sorted_velocity, global float4 *restrict velocity,
                          global const float4 *restrict surface, global const uchar *restrict nearest_solid,
                          global const float4 *phase, uint stage, uint stages, float share, global const float4 *last,
                          global const float4 *before_last, global float4 *next) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    const World world = WORLD;
    float3 here = position[i].xyz, solid_velocity = 0.0f, spin = 0.0f;
    float4 own = last[i], mine = phase_of(i, phase, &params);
    float per_step = status->kick * scale, slip = 0.0f;
    Drag drag = {(float3)(0.0f), (float3)(0.0f), (float3)(0.0f), 0.0f};
    if (OBJECTS && nearest_solid[i] != NO_SOLID) {
        slip = slip_of(nearest_solid[i], &world, &params);
        spin = xyz(bodies[nearest_solid[i]].pose.spin);
        solid_velocity = surface_velocity(nearest_solid[i], here, (float4)(0.0f), &world, &params);
        FOR_ITSELF_AND_EACH_IMAGE(here, &params, image) ADD_DRAG(image, true);
        float sticky = stage == stages ? per_step * drag.stickiness : 0.0f;
        push_back(nearest_solid[i], i, here, share * per_step * drag.solid, surface[i].xyz, 0.0f, sticky, &world, &params);
    } else {
        ADD_DRAG(unmirrored(here), false);
        FOR_EACH_IMAGE(position[afresh(i)].xyz, &params, image) ADD_DRAG(image, false);
    }

    push_wall_back(OBJECTS ? nearest_solid[i] : NO_SOLID, i, here, share * per_step * drag.tank, &world, &params);

    float4 kicked = velocity[afresh(i)];
    float3 change = per_step * (drag.liquid + drag.tank + drag.solid) / mine.x + (kicked.xyz - sorted_velocity[i].xyz);
    float ahead = (2.0f * stage - 1.0f) / stage;
    float3 result = own.xyz + (ahead - 1.0f) * (own.xyz - before_last[i].xyz) + ahead * 2.0f / (stages * (stages + 1)) * change;
    if (stage < stages) next[i] = (float4)(result, own.w);
    else velocity[i].xyz = result;
}

// Apart from the stages, which get a fifth slower if they may write to the status.
kernel void check_pace(const Params params, global Status *status, global const float4 *position, global float4 *velocity) {
    uint i = get_global_id(0);
    if (i < status->count) velocity[i].xyz = kick(position[i].xyz, velocity[i].xyz, (float3)(0.0f), status, &params);
}
