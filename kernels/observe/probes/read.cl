// Makes one row of readings: a work-group to a probe, which has up to six numbers.
#include "observe/probes/forces.cl"
#include "observe/probes/point.cl"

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
    float3 value = 0.0f, more = 0.0f;
    for (uint team = get_local_id(0); team < teams; team += TEAM_SIZE)
        value += parts[2 * (number * teams + team)].xyz, more += parts[2 * (number * teams + team) + 1].xyz;
    value = team_sum(value, shared);
    more = team_sum(more, shared);
    global const Probe *probe = &probes[number];
    float3 point = xyz(frame_of(probe, probe->kind == PROBE_POSITION ? moment.rewind : 0.0f, &world).position);
    float4 liquid = LIQUID_AT(probe, point, moment.share_of_kick);
    if (get_local_id(0) > 0) return;

    float4 tank = quaternion(moment.tank.rotation);
    if (probe->kind == PROBE_PRESSURE) {
        // The gauge never quite forgets, but dry is 0.
        value.x = fabs(gauges[number].y) > 1e-6f * params.expected_pressure ? gauges[number].y : 0.0f;
    } else if (probe->kind == PROBE_VELOCITY) {
        bool is_dry = liquid.w == DRY;
        value = is_dry ? (float3)(0.0f) : velocity_at(moment.tank, rotate_by(tank, point)) + rotate_by(tank, liquid.xyz);
    } else if (probe->kind == PROBE_FRONT) {
        value.x = front_of(front_bins, &params);
    } else if (probe->kind == PROBE_POSITION) {
        value = to_outer(moment.tank, point);
    } else if (probe->kind == PROBE_FORCE || probe->kind == PROBE_TORQUE) {
        value = take_mean_load(loads + 2 * number, moment.rewind);
    }
    readings += 2 * (row * get_num_groups(0) + number);
    readings[0] = (float4)(value, 0.0f);
    readings[1] = (float4)(more, 0.0f);
}

kernel void clear_front(global uint *front_bins) {
    if (get_global_id(0) < FRONT_BINS) front_bins[get_global_id(0)] = 0;
}
