// Leapfrog integration (Monaghan 2005, section 5): a step drifts, finds the forces, then kicks.
// Each half shares the launch of the stage beside it, which saves a pass over the particles.
#include "lib/walls.cl"

INLINE void drift(float3 *position, float3 *velocity, uint id, float step, const Params *params) {
    *position += step * *velocity;
    *velocity = collide(position, *velocity, id, params);
}

// Notes the first particle that ran away. The host stops the run when it next reads the status.
INLINE void report_divergence(float3 position, global Status *status) {
    if (atomic_xchg(&status->diverged, 1) != 0) return;
    status->diverged_ticks = status->ticks;
    status->diverged_at = (Vec3){position.x, position.y, position.z};
}

INLINE float3 kick(float3 position, float3 velocity, float3 acceleration, global Status *status,
                   const Params *params) {
    float step = status->kick;
    velocity += step * acceleration;
    float speed = native_sqrt(length_squared(velocity));
    if (!is_finite(speed) || speed > params->runaway_speed) {
        report_divergence(position, status);
        // The state stays finite, so the steps already queued end as quickly as any others.
        return 0.0f;
    }
    // Only a particle that would shorten the next step reports. Positive floats order as integers.
    if (speed * step * MAX_STEP_GROWTH > params->max_move) atomic_max(&status->fastest, as_uint(speed));
    return velocity;
}
