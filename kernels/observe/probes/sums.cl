// The probes that sum over all particles. Each work-group leaves its part for `read_probes`.
#include "lib/phase.cl"
#include "lib/smoothing.cl"
#include "lib/team.cl"
#include "observe/probes/frame.cl"
#include "observe/sample.cl"
#include "solids/forms.cl"

// A flow is spread over this many spacings to each side of its plane.
#define FLOW_REACH 2.0f

// The front is of liquid within this many spacings of the floor, and denser than a lone drop there.
#define FRONT_HEIGHT 1.5f
#define FRONT_DENSITY 0.7f

// The Wendland kernel in a plane, 1/m², with the images in the tank's sides.
INLINE float column_weight(float3 point, float3 offset, float3 up, const Params *params) {
    lanes sum = 0.0f;
    FOR_ITSELF_AND_EACH_IMAGE(point, params, image) {
        float3 aside = offset + image.position - point;
        if (dot(image.flip * up, up) > 0.0f) sum += smoothing((lanes)(length_squared(aside - dot(aside, up) * up)), params);
    }
    return total(sum) / LANES * 7.0f / (M_PI_F * params->h * params->h);
}

// The share of a particle that lies within a surface this far away.
INLINE float3 share_within(float3 distance, const Params *params) { return clamp(0.5f - distance / params->spacing, 0.0f, 1.0f); }

__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void sum_probe(PROBE_ARGUMENTS, uint number, global const float4 *phase, const Moment moment) {
    local float4 shared[TEAM_SIZE];
    const World world = WORLD;
    global const Probe *probe = &probes[number];
    Pose frame = frame_of(probe, 0.0f, &world);
    float4 rotation = quaternion(frame.rotation);
    float volume = params.mass * params.inverse_ro0;
    float3 sum = 0.0f, more = 0.0f, down = xyz(params.gravity);
    float3 up = rotate_by(rotation, length_squared(down) > 0.0f ? -unit(down) : (float3)(0.0f, 1.0f, 0.0f));
    for (uint i = get_global_id(0); i < status->count; i += get_global_size(0)) {
        float4 here = position[i];
        float3 offset = here.xyz - xyz(frame.position);
        offset += periodic_laps(0.5f * (xyz(params.tank_min) + xyz(params.tank_max)) - offset, &params);
        float3 own = rotate_back(rotation, offset);
        if (probe->kind == PROBE_HEIGHT) {
            if (length_squared(offset - dot(offset, up) * up) < params.h * params.h)
                sum.x += column_weight(here.xyz, offset, up, &params) * params.mass / at_least(velocity[i].w, params.ro0);
        } else if (probe->kind == PROBE_VOLUME || probe->kind == PROBE_DYE) {
            float share = probe->kind == PROBE_VOLUME ? 1.0f : phase ? phase[i].w : 0.0f;
            sum.x += share * volume * share_within(surface_of(&probe->form, own, 0.0f, false, &world, &params).distance, &params).x;
        } else if (probe->kind == PROBE_FLOW) {
            float3 axis = xyz(probe->form.axis), within = share_within(fabs(own) - xyz(probe->form.half_size), &params);
            float reach = FLOW_REACH * params.spacing, near = 1.0f - fabs(dot(own, axis)) / reach;
            within = axis > 0.0f ? (float3)(near / reach) : within;
            if (near > 0.0f)
                sum.x += volume * within.x * within.y * within.z *
                         dot(rotate_back(rotation, velocity[i].xyz - velocity_at(frame, offset)), axis);
        } else if (probe->kind == PROBE_FRONT) {
            float along = here.x - params.tank_min.x;
            if (here.y < params.tank_min.y + FRONT_HEIGHT * params.spacing && along > 0.0f && velocity[i].w > FRONT_DENSITY * params.ro0)
                atomic_max(&front_bins[min((uint)(along / front_bin(&params)), FRONT_BINS - 1u)], as_uint(along));
        } else {
            Sample particle = SAMPLE(i);
            float mass = params.mass * phase_of(i, phase, &params).x;
            float3 speed = xyz(particle.velocity);
            sum += mass * (float3)(1.0f, speed.xy);
            more += mass * (float3)(speed.z, 0.5f * length_squared(speed), potential_of(particle, &params));
        }
    }
    sum = team_sum(sum, shared);
    more = team_sum(more, shared);
    parts += 2 * (number * get_num_groups(0) + get_group_id(0));
    if (get_local_id(0) == 0) parts[0] = (float4)(sum, 0.0f), parts[1] = (float4)(more, 0.0f);
}
