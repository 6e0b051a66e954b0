// Leapfrog integration (Monaghan 2005): a step drifts, finds the forces, then kicks. Each half
// shares the launch of the stage beside it, which saves a pass over the particles.
#include "lib/walls.cl"
#include "solids/collide.cl"

// Moves a particle to `target`, as far as the walls and solids let it. No step is long enough to
// reach a solid that the last one did not find near. `mass` is the particle's, over `Params.mass`.
INLINE void drift(uint i, float3 *position, float3 target, float3 *velocity, float mass, uint id, uint nearest_solid,
                  const World *world, const Params *params) {
    float margin = contact_margin(id, params);
    float3 unheld = target, before = *position, arriving = *velocity;
    *velocity = collide(&target, arriving, margin, params);
    push_wall_back(nearest_solid, i, target, mass * (*velocity - arriving), world, params);
#if OBJECTS
    before += PERIODIC ? target - unheld : (float3)(0.0f);
    if (nearest_solid != NO_SOLID) collide_with_solids(i, before, &target, velocity, mass, margin, world, params);
    // Between a solid and the tank, the tank's margin gives way.
    target = into_tank(target, 0.05f * margin, params);
#endif
    *position = target;
}

// Tells the clock of a speed that would shorten the next step. False for one that has run away: the
// first such place is noted, and the host stops the run when it next reads the status.
INLINE bool keeps_pace(float speed, float3 position, global Status *status, const Params *params) {
    if (!is_finite(speed) || speed > params->runaway_speed) {
        if (atomic_xchg(&status->diverged, 1) == 0) {
            status->diverged_ticks = status->ticks;
            status->diverged_at = vec3(position);
        }
        return false;
    }
    // Positive floats order as integers do.
    if (speed * status->kick * MAX_STEP_GROWTH > params->max_move) atomic_max(&status->fastest, as_uint(speed));
    return true;
}

INLINE float3 kick(float3 position, float3 velocity, float3 acceleration, global Status *status,
                   const Params *params) {
    velocity += status->kick * acceleration;
    // The state stays finite, so the steps already queued end as quickly as any others.
    return keeps_pace(native_sqrt(length_squared(velocity)), position, status, params) ? velocity : (float3)(0.0f);
}
