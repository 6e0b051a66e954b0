// A particle at a moment within the last step. Steps are never shortened to meet an output's time.
#include "lib/walls.cl"

#define SAMPLE_ARGUMENTS                                                                   \
    const Params params, const Moment moment, global const Status *status,                 \
        global const float4 *restrict position, global const float4 *restrict sorted_velocity, \
        global const float4 *restrict velocity

INLINE Sample sample_of(float4 place, float4 before_kick, float4 after_kick, Moment moment,
                        const Params *params) {
    float3 point = into_tank(place.xyz - moment.rewind * before_kick.xyz, 0.0f, params);
    float3 motion = before_kick.xyz + moment.share_of_kick * (after_kick.xyz - before_kick.xyz);
    float density = after_kick.w;
    return (Sample){{point.x, point.y, point.z}, {motion.x, motion.y, motion.z}, density,
                    place.w * density * density};
}

#define SAMPLE(i) sample_of(position[i], sorted_velocity[i], velocity[i], moment, &params)
