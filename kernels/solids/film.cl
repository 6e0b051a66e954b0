// Real liquid seeps into a gap too narrow for particles, and presses there as it does around it.
// Without that film, a light body would stick to the floor or a wall like a suction cup.
#include "lib/smoothing.cl"
#include "lib/team.cl"
#include "liquids/traits.cl"
#include "neighbours/around.cl"
#include "solids/contacts.cl"

// A face with liquid all along it sees more than this share of the rest density.
#define WET_SHARE 0.33f

// Too much only opens the gap until particles come in; too little would leave a light body stuck.
#define FILM_EXCESS 1.1f

// The cosine within which a face looks the way that its body sinks. An excess there would lift a heavy body.
#define UNDERSIDE 0.5f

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
                       global const float4 *restrict surface, global const float4 *traits) {
    local float4 shared[TEAM_SIZE];
    const World world = WORLD;
    uint body = get_group_id(0);
    Pose pose = bodies[body].pose;
    float4 rotation = quaternion(pose.rotation);
    float3 gravity = xyz(status->tank.gravity), dry[PATCHES_EACH];
    patches += body * SURFACE_PATCHES + get_local_id(0);

    // Over the gap's patches: the liquid's pressure taken to the body's origin, their soaked area, all of it,
    // and the liquid's density.
    float4 sums = 0.0f;
    for (uint n = 0; n < PATCHES_EACH; n++) {
        float4 patch = patches[n * TEAM_SIZE];
        dry[n] = 0.0f;
        if (patch.w == 0.0f) continue;
        float3 arm = rotate_by(rotation, patch.xyz), point = xyz(pose.position) + arm;
        float3 normal = unit(rotate_by(rotation, surface_of(&solids[body].form, patch.xyz, 0.0f, false, &world, &params).normal));
        if (!is_in_gap(body, point, normal, &world, &params)) continue;
        lanes weight = 0.0f, pressure = 0.0f, density = 0.0f, wet = 0.0f;
        FOR_EACH_NEAR(point, position, pair) {
            lanes share = smoothing(pair.distance_squared, &params);
            Lanes4 wall = load_lanes(surface, pair.index);
            lanes facing = positive_part(dot3(broadcast(normal), (Lanes3){wall.x, wall.y, wall.z}));
            lanes own_density = params.ro0 * (SEVERAL_LIQUIDS ? load_lanes(traits, pair.index).x : (lanes)(1.0f));
            lanes depth = dot3(pair.offset, broadcast(gravity)) - dot(gravity, arm);
            weight += share;
            density += share * own_density;
            pressure += share * (params.ro0 * params.ro0 * pair.w + own_density * depth);
            wet += share * facing * facing;
        }
        float per_weight = params.density_scale * params.inverse_ro0 / WET_SHARE;
        float soaked = patch.w * fmin(per_weight * total(weight), 1.0f);
        float scale = soaked / at_least(total(weight), 1e-9f);
        sums += (float4)(scale * total(pressure), soaked, patch.w, scale * total(density));
        dry[n] = normal * patch.w * at_least(1.0f - per_weight * total(wet), 0.0f);
    }
    sums = team_sum(sums, shared);

    // A few drops make no film: it takes liquid along about half of the gap's rim.
    float rim = fmin(sqrt(sums.z) * params.spacing, 0.5f * sums.z);
    float strength = sums.y > 0.0f ? fmin(sums.y / rim, 1.0f) : 0.0f;
    float3 force = 0.0f, torque = 0.0f;
    for (uint n = 0; n < PATCHES_EACH && strength > 0.0f; n++) {
        float3 arm = rotate_by(rotation, patches[n * TEAM_SIZE].xyz);
        float3 sinking = unit((solids[body].mass / solids[body].volume - sums.w / sums.y) * gravity);
        float excess = dot(unit(dry[n] / sums.z), sinking) > UNDERSIDE ? 1.0f : FILM_EXCESS;
        float3 push = -excess * strength * at_least((sums.x + sums.w * dot(gravity, arm)) / sums.y, 0.0f) * dry[n];
        force += push;
        torque += cross(arm, push);
    }
    force = team_sum((float4)(force, 0.0f), shared).xyz;
    torque = team_sum((float4)(torque, 0.0f), shared).xyz;
    if (get_local_id(0) == 0) bodies[body].film_force = vec3(force), bodies[body].film_torque = vec3(torque);
}
