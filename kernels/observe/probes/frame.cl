// What the probes' kernels share. They look at the state that a step has left, and change none of the liquid's or the bodies'.
#include "neighbours/around.cl"
#include "solids/world.cl"

#define PROBE_ARGUMENTS                                                                             \
    const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, WORLD_ARGUMENTS,         \
        global const float4 *restrict position, global const float4 *restrict sorted_velocity,      \
        global const float4 *restrict velocity, global const float4 *restrict surface,              \
        global const uchar *restrict nearest_solid, global const Probe *probes, global float4 *parts, \
        global uint *front_bins, global float2 *gauges, global float4 *loads

// Where the probe was in the tank `rewind` seconds ago, on the solid that carries it.
INLINE Pose frame_of(global const Probe *probe, float rewind, const World *world) {
    if (probe->solid == NO_SOLID) return pose_of(xyz(probe->at), NO_TURN, (float3)(0.0f), (float3)(0.0f));
    Pose pose = coast(world->bodies[probe->solid].pose, -rewind);
    float3 arm = rotate_by(quaternion(pose.rotation), xyz(probe->at));
    return pose_of(xyz(pose.position) + arm, quaternion(pose.rotation), velocity_at(pose, arm), xyz(pose.spin));
}

// The floor is cut into bins of this length. An empty one parts the liquid from the drops ahead of it.
INLINE float front_bin(const Params *params) { return at_least((params->tank_max.x - params->tank_min.x) / FRONT_BINS, params->h); }
