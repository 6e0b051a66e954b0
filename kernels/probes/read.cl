// Makes one row of readings: a work-group to a probe.
#include "lib/smoothing.cl"
#include "lib/team.cl"
#include "lib/walls.cl"
#include "probes/frame.cl"
#include "solids/mirror.cl"
#include "tank.cl"

// A point that sees less than this share of the rest density is partly dry.
#define WET_AT 0.25f

// Solids have no images here, so liquid beside one is sampled this many spacings off it.
#define STAND_OFF 1.0f

// The velocity and pressure at `point`, as Shepard means. Each particle's pressure is carried to the
// point along the hydrostatic gradient (Adami, Hu & Adams 2012), so a wall reads its own pressure.
// The pressure is negative where there is no liquid.
INLINE float4 liquid_at(float3 wanted, float share_of_kick, NEIGHBOUR_ARGUMENTS, global const Status *status,
                        global const float4 *restrict position, global const float4 *restrict sorted_velocity,
                        global const float4 *restrict velocity, global const float4 *restrict surface,
                        const World *world, const Params *params) {
    uchar solid = NO_SOLID;
    float4 wall = OBJECTS ? locate(wanted, false, &solid, world, params) : (float4)(0.0f);
    wall.xyz *= native_rsqrt(length_squared(wall.xyz) + 1e-12f);
    float3 shift = wall.xyz * at_least(STAND_OFF * params->spacing - wall.w, 0.0f), point = into_tank(wanted + shift, 0.0f, params);
    float3 gradient = params->ro0 * apparent_gravity(point, (float3)(0.0f), status);
    lanes weight = 0.0f, pressure = 0.0f;
    Lanes3 speed = {0.0f, 0.0f, 0.0f};
    FOR_ITSELF_AND_EACH_IMAGE(point, params, image) {
        FOR_EACH_NEAR(point, position, pair) {
            Lanes3 offset = add_scaled(pair.offset, 1.0f, broadcast(image.position - point));
            lanes share = pair.distance_squared < grid.h_squared ? smoothing(dot3(offset, offset), params) : (lanes)(0.0f);
            if (solid != NO_SOLID) share *= sight_of(pair.offset, wall, load_lanes(surface, pair.index), params).seen;
            Lanes4 before = load_lanes(sorted_velocity, pair.index), other = load_lanes(velocity, pair.index);
            float3 scale = image.flip * image.slip;
            weight += share;
            pressure += share * (pair.w * other.w * other.w + dot3(pair.offset, broadcast(gradient)));
            speed = add_scaled(speed, share * share_of_kick, (Lanes3){scale.x * other.x, scale.y * other.y, scale.z * other.z});
            speed = add_scaled(speed, share * (1.0f - share_of_kick), (Lanes3){scale.x * before.x, scale.y * before.y, scale.z * before.z});
        }
    }
    float sum = total(weight), wet = fmin(params->density_scale * sum * params->inverse_ro0 / WET_AT, 1.0f);
    return sum > 0.0f ? (float4)(total3(speed), wet * at_least(total(pressure) - sum * dot(shift, gradient), 0.0f)) / sum : (float4)(-1.0f);
}

// The end of the longest unbroken stretch of wet floor.
INLINE float front_of(global const uint *bins, const Params *params) {
    uint count = min((uint)((params->tank_max.x - params->tank_min.x) / front_bin(params)) + 1, (uint)FRONT_BINS);
    float front = 0.0f;
    for (uint bin = 0, stretch = 0, longest = 0; bin < count; bin++) {
        stretch = bins[bin] != 0 ? stretch + 1 : 0;
        if (stretch > longest) longest = stretch, front = as_float(bins[bin]) + 0.5f * params->spacing;
    }
    return fmin(params->tank_min.x + front, params->tank_max.x);
}

// Vectors are as seen from outside the tank. Places count from the model's origin.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void read_probes(PROBE_ARGUMENTS, const Moment moment, uint teams, uint row, global float4 *readings) {
    local float4 shared[TEAM_SIZE];
    const World world = WORLD;
    uint number = get_group_id(0);
    float4 part = 0.0f;
    for (uint team = get_local_id(0); team < teams; team += TEAM_SIZE) part += parts[number * teams + team];
    float3 value = team_sum(part, shared).xyz;
    if (get_local_id(0) > 0) return;

    global const Probe *probe = &probes[number];
    float3 point = xyz(frame_of(probe, probe->kind == PROBE_POSITION ? moment.rewind : 0.0f, &world).position);
    float4 tank = quaternion(moment.tank.rotation);
    if (probe->kind == PROBE_PRESSURE || probe->kind == PROBE_VELOCITY) {
        float4 liquid = liquid_at(into_tank(point, 0.0f, &params), moment.share_of_kick, PASS_NEIGHBOURS, status,
                                  position, sorted_velocity, velocity, surface, &world, &params);
        bool is_dry = liquid.w < 0.0f;
        float3 seen = velocity_at(moment.tank, rotate_by(tank, point)) + rotate_by(tank, liquid.xyz);
        value = probe->kind == PROBE_PRESSURE || is_dry ? (float3)(at_least(liquid.w, 0.0f)) : seen;
    } else if (probe->kind == PROBE_FRONT) {
        value.x = front_of(front_bins, &params);
    } else if (probe->kind == PROBE_POSITION) {
        value = to_outer(moment.tank, point);
    } else if (probe->kind == PROBE_FORCE || probe->kind == PROBE_TORQUE) {
        if (probe->solid != NO_SOLID) value += xyz(probe->kind == PROBE_FORCE ? bodies[probe->solid].film_force : bodies[probe->solid].film_torque);
        value = rotate_by(tank, value);
    }
    readings[row * get_num_groups(0) + number] = (float4)(value, 0.0f);
}

kernel void clear_front(global uint *front_bins) {
    if (get_global_id(0) < FRONT_BINS) front_bins[get_global_id(0)] = 0;
}
