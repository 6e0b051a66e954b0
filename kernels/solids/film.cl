// Real liquid seeps into a gap too narrow for particles, and presses there as it does around it.
// Without that film, a light body would stick to the floor or a wall like a suction cup.
#include "lib/smoothing.cl"
#include "lib/team.cl"
#include "neighbours/around.cl"
#include "solids/contacts.cl"

// A face with liquid all along it sees more than this share of the rest density.
#define WET_SHARE 0.33f

// The film's share of the pressure around it, on a face with `normal`. It errs toward what the body does
// anyway: too little would leave a light body stuck to the floor, and too much would lift a heavy one.
INLINE float film_share(float3 normal, global const Solid *solid, float3 gravity, const Params *params) {
    float3 submerged_weight = (solid->mass - params->ro0 * solid->volume) * gravity;
    return dot(normal, unit(submerged_weight)) > 0.5f ? 1.0f : 1.1f;
}

#define PATCHES_EACH (SURFACE_PATCHES / TEAM_SIZE)

// Whether a surface that faces `point` is less than a spacing from it.
INLINE bool is_in_gap(uint own, float3 point, float3 normal, const World *world, const Params *params) {
    for (uint obstacle = 0; obstacle < FACES + params->solid_count; obstacle++) {
        if (obstacle == FACES + own) continue;
        Surface other = obstacle_at(obstacle, point, world, params);
        if (other.distance < params->spacing && dot(other.normal, normal) < -0.5f) return true;
    }
    return false;
}

// A work-group to a body. Each of `patches` is a place in its body's frame, and its area.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void sense_film(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, WORLD_ARGUMENTS,
                       global const float4 *patches, global const float4 *restrict position,
                       global const float4 *restrict surface) {
    local float4 shared[TEAM_SIZE];
    const World world = WORLD;
    uint body = get_group_id(0);
    Pose pose = bodies[body].pose;
    float4 rotation = quaternion(pose.rotation);
    float3 gradient = params.ro0 * xyz(status->tank.gravity), dry[PATCHES_EACH];
    patches += body * SURFACE_PATCHES + get_local_id(0);

    // Over the gap's patches: the liquid's pressure taken to the body's origin, their soaked area, and all of it.
    float4 sums = 0.0f;
    for (uint n = 0; n < PATCHES_EACH; n++) {
        float4 patch = patches[n * TEAM_SIZE];
        dry[n] = 0.0f;
        if (patch.w == 0.0f) continue;
        float3 arm = rotate_by(rotation, patch.xyz), point = xyz(pose.position) + arm;
        float3 normal = unit(rotate_by(rotation, surface_of(&solids[body].form, patch.xyz, 0.0f, false, &world, &params).normal));
        if (!is_in_gap(body, point, normal, &world, &params)) continue;
        lanes weight = 0.0f, pressure = 0.0f, wet = 0.0f;
        FOR_EACH_NEAR(point, position, pair) {
            lanes share = smoothing(pair.distance_squared, &params);
            Lanes4 wall = load_lanes(surface, pair.index);
            lanes facing = positive_part(dot3(broadcast(normal), (Lanes3){wall.x, wall.y, wall.z}));
            weight += share;
            pressure += share * (params.ro0 * params.ro0 * pair.w + dot3(pair.offset, broadcast(gradient)));
            wet += share * facing * facing;
        }
        float per_weight = params.density_scale * params.inverse_ro0 / WET_SHARE;
        float soaked = patch.w * fmin(per_weight * total(weight), 1.0f);
        sums += (float4)(soaked * (total(pressure) / at_least(total(weight), 1e-9f) - dot(gradient, arm)), soaked, patch.w, 0.0f);
        float dry_area = patch.w * at_least(1.0f - per_weight * total(wet), 0.0f);
        dry[n] = normal * dry_area * film_share(normal, &solids[body], xyz(status->tank.gravity), &params);
    }
    sums = team_sum(sums, shared);

    // A few drops make no film: it takes liquid along about half of the gap's rim.
    float rim = fmin(sqrt(sums.z) * params.spacing, 0.5f * sums.z);
    float strength = sums.y > 0.0f ? fmin(sums.y / rim, 1.0f) : 0.0f;
    float3 force = 0.0f, torque = 0.0f;
    for (uint n = 0; n < PATCHES_EACH && strength > 0.0f; n++) {
        float3 arm = rotate_by(rotation, patches[n * TEAM_SIZE].xyz);
        float3 push = -strength * at_least(sums.x / sums.y + dot(gradient, arm), 0.0f) * dry[n];
        force += push;
        torque += cross(arm, push);
    }
    force = team_sum((float4)(force, 0.0f), shared).xyz;
    torque = team_sum((float4)(torque, 0.0f), shared).xyz;
    if (get_local_id(0) == 0) bodies[body].film_force = vec3(force), bodies[body].film_torque = vec3(torque);
}
