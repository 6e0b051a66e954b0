// An emitter is a short nozzle. Liquid in it moves at the jet's speed whatever presses on it, and
// liquid around it is kept out, so it delivers under water as it does in the air.
#include "lib/base.cl"

// Along the jet from the emitter's `at`, in spacings.
#define BIRTH_PLANE 0.5f
#define NOZZLE_END 2.0f
#define SENSOR_END 4.0f
#define NOZZLE_WALL 0.6f

// The jet slows as the pressure before it rises from the first to the second of these multiples of the
// highest pressure that the scene should reach.
#define SLOWS_AT 1.5f
#define STALLS_AT 2.5f
#define PRESSURE_STEPS 256.0f

// Liquid in the nozzle cannot make way, so this many times that pressure there is no sign of a blockage.
#define ALLOWED_IN_NOZZLE 7.0f

#define NO_SLOT 0xffffffffu

// Moves each jet on by the step's drift, and gives slots to the layers that are due.
INLINE void advance_nozzles(global Status *status, global const Emitter *emitters, global Nozzle *nozzles, const Params *params) {
    for (uint n = 0; n < params->emitter_count; n++) {
        Emitter emitter = emitters[n];
        Nozzle nozzle = nozzles[n];
        float spacing = params->spacing, area = M_PI_F * emitter.radius * emitter.radius;
        nozzle.sites = min((uint)(area / (spacing * spacing)) + 1, emitter.most_sites);
        nozzle.radius = spacing * (sqrt(nozzle.sites / M_PI_F) + 0.35f);
        // Layers are this far apart, so that the volume is π r² × speed however r fits the lattice.
        float layer = spacing * at_least(nozzle.sites * spacing * spacing / area, 1.0f);

        bool is_on = status->ticks >= emitter.start && status->ticks < emitter.stop &&
                     status->slots + status->born + nozzle.sites <= params->room;
        nozzle.to_empty = is_on ? NOZZLE_END * spacing : nozzle.to_empty - emitter.speed * status->drift;
        nozzle.layers += is_on ? nozzle.speed * status->drift / layer : 0.0f;
        nozzle.first_slot = NO_SLOT;
        if (nozzle.layers >= 1.0f) {
            nozzle.layers = fmin(nozzle.layers - 1.0f, 0.5f);
            nozzle.ahead = BIRTH_PLANE * spacing + nozzle.layers * layer;
            nozzle.first_slot = status->born;
            nozzle.first_id = status->next_id < LAST_ID - nozzle.sites ? status->next_id : 0;
            status->born += nozzle.sites;
            status->next_id = nozzle.first_id + nozzle.sites;
        }

        float back_pressure = nozzle.pressure_sum / (PRESSURE_STEPS * max(nozzle.sensed, 1u));
        nozzle.back_pressure += params->per_crossing * (back_pressure - nozzle.back_pressure);
        nozzle.speed = emitter.speed * clamp((STALLS_AT - nozzle.back_pressure) / (STALLS_AT - SLOWS_AT), 0.0f, 1.0f);
        nozzle.pressure_sum = nozzle.sensed = 0;
        nozzles[n] = nozzle;
    }
}

// Where the particle goes that emitter `n` has due at this site of its jet, if it has one.
INLINE uint birth_slot(uint n, uint site, global const Status *status, global const Nozzle *nozzles, const Params *params) {
    bool is_due = n < params->emitter_count && nozzles[n].first_slot != NO_SLOT && site < nozzles[n].sites;
    return is_due ? status->count + nozzles[n].first_slot + site : NO_SLOT;
}

// A birth squeezes the liquid around it at once, which a stiff liquid would take as a blast. Elsewhere it is 0, for no limit.
// It follows the measured pressure, or liquid under more than this would pour into the nozzle for ever.
INLINE float most_pressure_at(float3 position, global const Emitter *emitters, global const Nozzle *nozzles, const Params *params) {
    for (uint n = 0; n < params->emitter_count; n++) {
        float3 direction = xyz(emitters[n].direction), offset = position - xyz(emitters[n].at);
        float along = dot(offset, direction), reach = nozzles[n].radius + params->h;
        if (nozzles[n].to_empty > 0.0f && fabs(along - params->spacing) < params->h && length_squared(offset) - along * along < reach * reach)
            return (ALLOWED_IN_NOZZLE + 2.0f * STALLS_AT) * params->ro0 * params->specific_energy;
    }
    return 0.0f;
}

// The velocity that the nozzles leave a particle.
INLINE float3 through_nozzles(float3 position, float3 velocity, float pressure, global const Emitter *emitters,
                              global Nozzle *nozzles, const Params *params) {
    for (uint n = 0; n < params->emitter_count; n++) {
        global Nozzle *nozzle = &nozzles[n];
        float3 direction = xyz(emitters[n].direction), offset = position - xyz(emitters[n].at);
        float along = dot(offset, direction) / params->spacing;
        if (nozzle->to_empty <= 0.0f || along < -NOZZLE_WALL || along > SENSOR_END) continue;
        float3 aside = offset - dot(offset, direction) * direction;
        float radius = native_sqrt(length_squared(aside)), beyond = (radius - nozzle->radius) / params->spacing;
        if (beyond > NOZZLE_WALL) continue;

        if (beyond <= 0.0f && along >= 0.0f) {
            float allowed = along < NOZZLE_END ? ALLOWED_IN_NOZZLE * params->expected_pressure : 0.0f;
            float back_pressure = at_least(pressure - allowed, 0.0f) / (params->expected_pressure);
            if (along >= NOZZLE_END || back_pressure > 0.0f) {
                atomic_add(&nozzle->pressure_sum, (uint)(PRESSURE_STEPS * fmin(back_pressure, 4.0f * STALLS_AT)));
                atomic_inc(&nozzle->sensed);
            }
            if (along < NOZZLE_END) velocity = nozzle->speed * direction;
        } else if (along < NOZZLE_END) {
            float3 outward = beyond > -along ? aside / radius : -direction;
            float depth = 1.0f - fmax(beyond, -along) / NOZZLE_WALL;
            velocity += outward * at_least(0.25f * depth * nozzle->speed - dot(velocity, outward), 0.0f);
        }
    }
    return velocity;
}
