// Real liquid seeps into a gap too narrow for particles, and presses there as it does around it.
// Without that film, a light body would stick to the floor or a wall like a suction cup.
#include "lib/smoothing.cl"
#include "lib/team.cl"
#include "lib/phase.cl"
#include "neighbours/around.cl"
#include "solids/mirror.cl"
#include "solids/obstacles.cl"

// A face with liquid all along it sees more than this share of the rest density.
#define WET_SHARE 0.33f

// The share of the pressure above a body that the film adds on the face that the body is pulled away from.
// Too little would leave it stuck there; on any other face it would shove it.
#define FILM_EXCESS 0.15f

// The cosine within which a face is that one.
#define TRAILING 0.5f

// The cosine beyond which liquid lies on the far face of a thin body.
#define FAR_FACE (-0.95f)

// In spacings. One layer of particles fits sooner, but comes in too slowly.
#define WIDEST_GAP 1.5f

#define PATCHES_EACH (SURFACE_PATCHES / TEAM_SIZE)

// The obstacle whose surface faces `point` from too near for particles to flow between.
INLINE uint across_gap(local const uint *marks, float3 point, float3 normal, const World *world, const Params *params) {
    FOR_EACH_OBSTACLE(obstacle, marks, params) {
        Surface other = obstacle_at(obstacle, point, world, params);
        if (other.distance < WIDEST_GAP * params->spacing && dot(other.normal, normal) < -0.5f) return obstacle;
    }
    return NO_OBSTACLE;
}

// Whether the body parts liquid at `point` from the obstacle, as a cup's floor does. It follows the line from the obstacle
// to the liquid, for as far as the body is from that line's start. If it is then on the body, that lies across the line.
INLINE bool is_parted(float3 point, uint body, uint obstacle, const World *world, const Params *params) {
    Surface other = obstacle_at(obstacle, point, world, params);
    float margin = LEAST_MARGIN * params->spacing, way = other.distance + margin;
    way -= surface_at(body, point - way * other.normal, 0.0f, false, world, params).distance;
    return way > 0.0f && surface_at(body, point - way * other.normal, 0.0f, false, world, params).distance < margin;
}

// A work-group to a body. Each of `patches` is a place in its body's frame, and its area.
// `onset` rises from 0 to 1 as a run starts.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void sense_film(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, WORLD_ARGUMENTS,
                       global const float4 *patches, global const float4 *restrict position,
                       global const float4 *restrict velocity, global const float4 *restrict surface, global const float4 *phase, float onset) {
    local float4 shared[TEAM_SIZE];
    local uint marks[OBSTACLE_WORDS];
    const World world = WORLD;
    uint body = get_group_id(0);
    mark_obstacles(body, marks, &world, &params);
    Pose pose = bodies[body].pose;
    float4 rotation = quaternion(pose.rotation);
    float3 gravity = xyz(status->tank.gravity);
    float4 dry[PATCHES_EACH];  // The dry area along its normal, and 1 if it faces the tank.
    patches += body * SURFACE_PATCHES + get_local_id(0);

    // Over the gap's patches: their soaked area and all of it; and by soaked area, the liquid's pressure taken
    // to the body's origin, and its density.
    float2 areas = 0.0f, liquid = 0.0f;
    for (uint n = 0; n < PATCHES_EACH; n++) {
        float4 patch = patches[n * TEAM_SIZE];
        dry[n] = 0.0f;
        if (patch.w == 0.0f) continue;
        float3 arm = rotate_by(rotation, patch.xyz), point = xyz(pose.position) + arm;
        float3 normal = unit(rotate_by(rotation, surface_of(&solids[body].form, patch.xyz, 0.0f, false, &world, &params).normal));
        uint obstacle = across_gap(marks, point, normal, &world, &params);
        if (obstacle == NO_OBSTACLE) continue;
        lanes weight = 0.0f, heeded = 0.0f, pressure = 0.0f, density = 0.0f, wet = 0.0f;
        Lanes3 toward = {0.0f, 0.0f, 0.0f};
        FOR_EACH_NEAR(point, position, pair) {
            Lanes4 wall = load_lanes(surface, pair.index);
            lanes alike = dot3(broadcast(normal), (Lanes3){wall.x, wall.y, wall.z}), facing = positive_part(alike);
            lanes share = alike > FAR_FACE ? smoothing(pair.distance_squared, &params) : (lanes)(0.0f);
            lanes own_density = params.ro0 * (SEVERAL_LIQUIDS ? load_lanes(phase, pair.index).x : (lanes)(1.0f));
            lanes summed = load_lanes(velocity, pair.index).w;
            lanes depth = dot3(pair.offset, broadcast(gravity)) - dot(gravity, arm);
            weight += share;
            toward = add_scaled(toward, -share, pair.offset);
            wet += share * facing * facing;
            // In a corner of the solids the density falls short, and the pressure with it.
            share *= IS_IN_CORNER(square_of((Lanes3){wall.x, wall.y, wall.z})) ? (lanes)(1e-4f) : (lanes)(1.0f);
            heeded += share;
            density += share * own_density;
            pressure += share * (summed * summed * pair.w + own_density * depth);
        }
        float per_weight = params.density_scale * params.inverse_ro0 / WET_SHARE;
        bool is_dry = total(weight) == 0.0f || is_parted(point + total3(toward) / total(weight), body, obstacle, &world, &params);
        float soaked = is_dry ? 0.0f : patch.w * fmin(per_weight * total(weight), 1.0f);
        float scale = soaked / at_least(total(heeded), 1e-13f);
        areas += (float2)(soaked, patch.w);
        liquid += scale * (float2)(total(pressure), total(density));
        dry[n] = (float4)(normal * patch.w * at_least(1.0f - per_weight * total(wet), 0.0f), obstacle < FACES ? 1.0f : 0.0f);
    }
    areas = team_sum((float3)(areas, 0.0f), shared).xy;
    liquid = team_sum((float3)(liquid, 0.0f), shared).xy / at_least(areas.x, 1e-20f);
    float soaked = areas.x, gap = areas.y, pressure = liquid.x, density = liquid.y;
    float top = dot(gravity, xyz(bodies[body].middle) - xyz(pose.position)) - dot(fabs(gravity), xyz(bodies[body].reach));
    float above = at_least(pressure + density * top, 0.0f);
    float3 sinking = unit(sign(solids[body].mass - density * solids[body].volume) * gravity);

    // A few drops make no film: it takes liquid along about half of the gap's rim.
    float rim = fmin(sqrt(gap) * params.spacing, 0.5f * gap);
    float strength = soaked > 0.0f ? onset * fmin(soaked / rim, 1.0f) : 0.0f;
    float3 force = 0.0f, torque = 0.0f, on_tank = 0.0f;
    for (uint n = 0; n < PATCHES_EACH && strength > 0.0f; n++) {
        float3 arm = rotate_by(rotation, patches[n * TEAM_SIZE].xyz);
        float excess = dot(unit(dry[n].xyz / gap), sinking) < -TRAILING ? FILM_EXCESS * above : 0.0f;
        float3 push = -strength * at_least(pressure + excess + density * dot(gravity, arm), 0.0f) * dry[n].xyz;
        force += push;
        torque += cross(arm, push);
        on_tank -= dry[n].w * push;
    }
    force = team_sum(force, shared);
    torque = team_sum(torque, shared);
    on_tank = team_sum(on_tank, shared);
    if (get_local_id(0) > 0) return;
    bodies[body].film_force = vec3(force);
    bodies[body].film_torque = vec3(torque);
    bodies[body].film_on_tank = vec3(on_tank);
}
