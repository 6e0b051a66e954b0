// Spray, foam and bubbles (Ihmsen, Akinci, Akinci & Teschner 2012). They read the liquid and never
// write it. Each empty slot tries one particle of the liquid, so the budget fills evenly, with no
// atomics. Speeds are in the scene's fall speed and times in its own, so any scale looks alike.
#include "flow/drains.cl"
#include "lib/random.cl"
#include "lib/smoothing.cl"
#include "lib/walls.cl"
#include "neighbours/around.cl"
#include "solids/mirror.cl"
#include "step/tank.cl"

// The share of the rest density around it below which it is spray, and above which a bubble.
#define SPRAY_BELOW 0.12f
#define BUBBLE_ABOVE 0.8f

#define RISE_SPEED 0.07f
#define LONGEST_LIFE 11.0f
#define BIRTH_RATE 4.0f

INLINE float ramp(float value, float low, float high) { return saturated((value - low) / (high - low)); }

// How much air particle `i` takes in, from 0 on: where liquid runs into liquid, and at crests.
INLINE float aeration(uint i, NEIGHBOUR_ARGUMENTS, global const float4 *restrict position,
                      global const float4 *restrict velocity, const Params *params) {
    float3 here = position[i].xyz, own = velocity[i].xyz;
    float fall_speed = native_sqrt(2.0f * params->specific_energy), speed = native_sqrt(length_squared(own));
    float energy = ramp(speed / fall_speed, 0.12f, 0.5f);
    if (energy == 0.0f) return 0.0f;
    lanes clash = 0.0f, weights = 0.0f;
    Lanes3 outward = {0.0f, 0.0f, 0.0f};
    FOR_EACH_NEIGHBOUR(i, here, here, position, pair) {
        Lanes4 other = load_lanes(velocity, pair.index);
        Lanes3 relative = {own.x - other.x, own.y - other.y, own.z - other.z};
        lanes per_distance = fast_rsqrt(pair.distance_squared + 1e-30f), weight = closeness(pair.distance_squared * per_distance, params);
        clash += weight * (fast_sqrt(dot3(relative, relative)) - dot3(relative, pair.offset) * per_distance);
        outward = add_scaled(outward, weight * per_distance, pair.offset);
        weights += weight;
    }
    // Velocities differ less across finer particles, by the cube root (Kolmogorov 1941).
    float trapped = total(clash) / (total(weights) * fall_speed * cbrt(params->per_crossing));
    float leading = dot(total3(outward), own) / (total(weights) * speed);
    return energy * (ramp(trapped, 0.24f, 0.7f) + 0.6f * ramp(leading, 0.32f, 0.55f) * ramp(trapped, 0.12f, 0.3f));
}

// `place` is x, y, z and the life left, from 1 to 0; `motion` is the velocity and the share of liquid around.
// `ticks` holds the times of this call and the last, by turns.
kernel void move_foam(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, WORLD_ARGUMENTS,
                      global const float4 *restrict position, global const float4 *restrict velocity,
                      global float4 *restrict place, global float4 *restrict motion, uint slots, float amount,
                      uint turn, global ulong *ticks) {
    uint slot = get_global_id(0), seed = slot * 2654435769u + turn * 40503u;
    if (slot == 0) ticks[turn % 2] = status->ticks;
    if (slot >= slots) return;
    const World world = WORLD;
    float seconds = (float)(status->ticks - ticks[1 - turn % 2]) / TICKS_PER_SECOND, fall_speed = native_sqrt(2.0f * params.specific_energy);
    float elapsed = seconds * fall_speed * params.per_crossing / params.spacing, life = place[slot].w;
    float3 point = place[slot].xyz, speed = motion[slot].xyz;
    if (life > 0.0f) {
        point += seconds * speed;
    } else {
        if (status->count == 0) return;
        uint i = ((ulong)slot * status->count / slots + turn * 7919u) % status->count;
        if (random(&seed) >= amount * BIRTH_RATE * elapsed * aeration(i, PASS_NEIGHBOURS, position, velocity, &params)) return;
        float3 scatter = random_offset(&seed);
        point = position[i].xyz + 1.4f * params.spacing * scatter;
        speed = velocity[i].xyz + 0.06f * fall_speed * scatter;
        life = 0.15f + 0.85f * random(&seed) * random(&seed);
    }
    speed = collide(&point, speed, 0.2f * params.spacing, &params);

    lanes weights = 0.0f;
    Lanes3 flow = {0.0f, 0.0f, 0.0f}, outward = flow;
    FOR_EACH_NEAR(point, position, pair) {
        Lanes4 other = load_lanes(velocity, pair.index);
        FOR_ITSELF_AND_EACH_IMAGE(point, &params, image) {
            Lanes3 offset = add_scaled(pair.offset, 1.0f, broadcast(image.position - point));
            lanes weight = pair.distance_squared < grid.h_squared ? smoothing(dot3(offset, offset), &params) : (lanes)(0.0f);
            weights += weight;
            flow = add_scaled(flow, weight, (Lanes3){image.flip.x * other.x, image.flip.y * other.y, image.flip.z * other.z});
            outward = add_scaled(outward, weight, (Lanes3){image.flip.x * offset.x, image.flip.y * offset.y, image.flip.z * offset.z});
        }
    }
    float sum = total(weights), wetness = params.density_scale * sum * params.inverse_ro0;
    float3 gravity = apparent_gravity(point, speed, status);
    uchar nearest;
    float to_solid = OBJECTS ? locate(point, &nearest, &world, &params).w : MAXFLOAT;
    if (wetness < SPRAY_BELOW) {
        speed += seconds * gravity;
        life -= 3.0f * elapsed / LONGEST_LIFE;
        // Nothing holds spray back at a solid, or lets it rest on a wall.
        if (to_solid < params.h || walls_near(point, &params).axes & 2) life = 0.0f;
    } else {
        float depth = ramp(wetness, 0.5f, BUBBLE_ABOVE), pull = length_squared(gravity);
        float3 rise = pull > 0.0f ? -RISE_SPEED * fall_speed * native_rsqrt(pull) * gravity : gravity;
        // Foam that is lifting off is drawn back to the surface.
        float3 settling = ramp(wetness, 0.45f, SPRAY_BELOW) * total3(outward) / (sum * at_least(2.0f * seconds, params.max_step));
        speed = total3(flow) / sum + depth * (0.5f + random(&seed)) * rise - settling;
        life -= (1.0f - 0.6f * depth) * elapsed / LONGEST_LIFE;
    }
    if (to_solid < 0.1f * params.spacing || distance_to_exit(point, &world, &params) < 0.0f) life = 0.0f;
    place[slot] = (float4)(point, life);
    motion[slot] = (float4)(speed, wetness);
}

// Writes those that live and lie before `cut`, in any order, as seen from outside the tank. The fourth
// value's whole part is a random byte, and the rest is the life left.
kernel void write_foam(const Params params, global const Status *status, const Moment moment, const Vec3 cut,
                       global const float4 *place, global const float4 *motion, uint slots, uint turn,
                       global const ulong *ticks, global float4 *vertices, uint first, global uint *written) {
    uint slot = get_global_id(0);
    if (slot >= slots || place[slot].w <= 0.0f) return;
    float seconds = (float)(status->ticks - ticks[turn % 2]) / TICKS_PER_SECOND - moment.rewind;
    float3 point = into_tank(place[slot].xyz + seconds * motion[slot].xyz, 0.0f, &params);
    if (point.x > cut.x || point.y > cut.y || point.z > cut.z) return;
    vertices[first + atomic_inc(written)] = (float4)(to_outer(moment.tank, point), ((slot * 2654435769u) >> 24) + 0.99f * place[slot].w);
}
