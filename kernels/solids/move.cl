// Takes each solid to where it is at the step's time.
#include "lib/motion.cl"
#include "solids/world.cl"

// A body that has left through an open face is parked this many tank sizes away.
#define FARTHEST 4.0f

INLINE Pose coast_in_tank(Pose pose, float step, const Params *params) {
    pose = coast(pose, step);
    float3 size = xyz(params->tank_max) - xyz(params->tank_min);
    float3 from_middle = xyz(pose.position) - xyz(params->tank_min) - 0.5f * size;
    if (length_squared(from_middle) > FARTHEST * FARTHEST * length_squared(size)) pose.velocity = vec3((float3)(0.0f));
    return pose;
}

kernel void move_solids(const Params params, global const Status *status, global const Knot *knots,
                        WORLD_ARGUMENTS) {
    uint i = get_global_id(0);
    if (i >= params.solid_count + params.drain_count) return;
    global const Solid *solid = &solids[i];
    Pose last = bodies[i].pose;
    float step = status->kick > 0.0f ? status->drift : 0.0f;
    Pose pose = solid->mass > 0.0f ? coast_in_tank(last, step, &params) : pose_at(status->ticks, solid->motion, knots);
    if (step == 0.0f) last = pose;
    float3 move = xyz(pose.position) - xyz(last.position), middle = to_outer(pose, xyz(solid->form.middle));

    // A motion knows nothing of periodic faces, so it may be any number of laps from the last pose.
    float3 period = xyz(params.tank_max) - xyz(params.tank_min), none = 0.0f;
    float3 laps = PERIODIC ? period * floor((middle - xyz(params.tank_min)) / period) : none;
    move -= PERIODIC ? period * round(move / period) : none;
    pose.position = vec3(xyz(pose.position) - laps);

    float4 rotation = quaternion(pose.rotation);
    float3 size = xyz(solid->form.half_size);
    float3 reach = fabs(rotate_by(rotation, (float3)(size.x, 0.0f, 0.0f))) +
                   fabs(rotate_by(rotation, (float3)(0.0f, size.y, 0.0f))) +
                   fabs(rotate_by(rotation, (float3)(0.0f, 0.0f, size.z))) + params.h;
    bodies[i].pose = pose;
    bodies[i].last_move = vec3(move);
    bodies[i].last_rotation = last.rotation;
    bodies[i].middle = vec3(middle - laps);
    bodies[i].reach = vec3(reach);
}
