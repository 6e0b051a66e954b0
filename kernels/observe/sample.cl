// A particle at a moment within the last step. Steps are never shortened to meet an output's time.
#include "lib/walls.cl"
#include "solids/world.cl"

#define SAMPLE_ARGUMENTS                                                                       \
    const Params params, const Moment moment, global const Status *status,                     \
        global const float4 *restrict position, global const float4 *restrict sorted_velocity, \
        global const float4 *restrict velocity, global const float4 *restrict surface,         \
        global const uchar *restrict nearest_solid, global const Body *bodies

// A particle that has just bounced did not come the way that its velocity says. Going back no
// farther than the solid beside it keeps it on its own side.
INLINE float3 way_back(float3 point, float3 velocity, float seconds, float room, global const Body *body,
                       const Params *params) {
    float3 carried = velocity_at(body->pose, arm_to(point, body->pose.position, body, params));
    float3 own = seconds * (velocity - carried);
    return seconds * carried + own * fmin(0.7f * room * native_rsqrt(length_squared(own) + 1e-30f), 1.0f);
}

// As seen from outside the tank.
INLINE Sample sample_of(uint i, SAMPLE_ARGUMENTS) {
    float4 place = position[i], before_kick = sorted_velocity[i], after_kick = velocity[i];
    float3 back = moment.rewind * before_kick.xyz;
    if (OBJECTS && nearest_solid[i] != NO_SOLID)
        back = way_back(place.xyz, before_kick.xyz, moment.rewind, surface[i].w, &bodies[nearest_solid[i]], &params);
    float4 rotation = quaternion(moment.tank.rotation);
    float3 arm = rotate_by(rotation, into_tank(place.xyz - back, 0.0f, &params));
    // A particle that rests on a solid loses its kick to the stop in the next drift. It is given the velocity with which it last moved.
    bool may_rest = OBJECTS && surface[i].w < MOST_MARGIN * params.spacing;
    float3 motion = before_kick.xyz + (may_rest ? 0.0f : moment.share_of_kick) * (after_kick.xyz - before_kick.xyz);
    float density = after_kick.w;
    return (Sample){vec3(xyz(moment.tank.position) + arm), vec3(velocity_at(moment.tank, arm) + rotate_by(rotation, motion)),
                    density, place.w * density * density};
}

#define SAMPLE(i) \
    sample_of(i, params, moment, status, position, sorted_velocity, velocity, surface, nearest_solid, bodies)

// For each kg, from the tank's lowest corner at rest.
INLINE float potential_of(Sample particle, const Params *params) { return -dot(xyz(params->gravity), xyz(particle.position) - xyz(params->tank_min)); }
