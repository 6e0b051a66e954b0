// The kick of the free bodies: the liquid, gravity, applied loads, springs and the mouse, then their contacts. It runs in
// every step, because forces that arrive late make a light body unstable.
#include "step/integrate.cl"
#include "lib/team.cl"
#include "solids/contacts.cl"
#include "solids/added_mass.cl"
#include "step/tank.cl"

#define CONTACT_ROUNDS 4

INLINE void drag_by_hand(Mover *mover, Pose pose, float step, const Hand *hand) {
    float3 arm = rotate_by(quaternion(pose.rotation), xyz(hand->held_at));
    float3 wanted = no_longer_than(hand->quickness * (xyz(hand->point) - xyz(pose.position) - arm), hand->top_speed);
    float3 lag = wanted - speed_at(mover, arm);
    float give = mobility(mover, arm, unit(lag)), share = fmin(4.0f * hand->quickness * step, 1.0f);
    if (give > 0.0f) apply(mover, share * lag / give, cross(arm, share * lag / give));
    mover->spin *= 1.0f - 0.05f * share;
}

// All springs pull by the pose and the speed that the step began with.
INLINE void pull_by_springs(Mover *mover, uint body, Pose pose, float step, global const Spring *springs, uint count, const World *world,
                            const Params *params) {
    for (global const Spring *spring = springs; spring < springs + count; spring++) {
        if (spring->solid != body) continue;
        float3 arm = rotate_by(quaternion(pose.rotation), xyz(spring->at));
        float3 span = arm_to(xyz(spring->anchor), pose.position, &world->bodies[body], params) - arm, way = unit(span);
        float tension = spring->stiffness * (dot(span, way) - spring->length) - spring->damping * dot(velocity_at(pose, arm), way);
        apply(mover, step * tension * way, cross(arm, step * tension * way));
    }
}

INLINE void kick_body(uint body, global const Status *status, const Hand *hand, global const Spring *springs, uint spring_count, const World *world,
                      const Params *params) {
    global const Solid *solid = &world->solids[body];
    Load load = take_load(body, world, params);
    Pose pose = world->bodies[body].pose;
    float4 axes = principal_axes(body, world);
    float3 inertia = xyz(solid->inertia), arm = rotate_by(quaternion(pose.rotation), xyz(solid->mass_center));
    float step = status->kick;

    set_inertia(body, load, world);
    // Liquid that is a percent denser than real liquid would buoy it a percent more, which is all that a
    // body of nearly its density has to go by. It weighs that much more.
    float mass = solid->mass + load.excess_density * fmin(solid->mass, params->ro0 * solid->volume);
    float3 weight = step * mass * apparent_gravity(xyz(pose.position) + arm, velocity_at(pose, arm), status);
    // Euler's equations, for the spin as seen from outside the tank.
    float3 spin = rotate_back(axes, xyz(pose.spin) + xyz(status->tank.spin));
    float3 gyration = -step * (cross(spin, inertia * spin) + inertia * rotate_back(axes, xyz(status->tank.spin_rate)));
    Mover mover = mover_of(body, world);
    apply(&mover, step * xyz(world->bodies[body].film_force), step * xyz(world->bodies[body].film_torque));
    apply(&mover, rotate_by(axes, load.impulse) + weight, rotate_by(axes, load.moment + gyration) + cross(arm, weight));
    apply(&mover, step * xyz(solid->force), step * (xyz(solid->torque) + cross(arm, xyz(solid->force))));
    pull_by_springs(&mover, body, pose, step, springs, spring_count, world, params);
    if (hand->held == body + 1) drag_by_hand(&mover, pose, step, hand);
    store(&mover, body, world);
}

// `slots` has a bit for each of the body's contacts to resolve.
INLINE void resolve_all(uint body, uint slots, bool with_free, global Contact *contacts, const World *world) {
    if (slots == 0) return;
    Mover own = mover_of(body, world);
    for (; slots != 0; slots &= slots - 1) {
        global Contact *contact = &contacts[body * CONTACT_SLOTS + 31 - clz(slots & -slots)];
        Mover other = mover_of(contact->other, world);
        resolve(contact, &own, &other, world->solids[body].mass);
        if (with_free) store(&other, contact->other, world);
    }
    store(&own, body, world);
}

// One work-group. A work-item has a body to itself, except for contacts between two free bodies,
// which one work-item takes in turn.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void kick_bodies(const Params params, const Hand hand, global Status *status, WORLD_ARGUMENTS,
                        global const float4 *points, global uint *keys, global Contact *contacts,
                        global const Spring *springs, uint spring_count, uint contacts_only) {
    const World world = WORLD;
    local uint with_fixed[NO_SOLID], with_free[NO_SOLID];
    // The steps before the first kick leave the bodies alone.
    uint count = status->kick > 0.0f ? params.solid_count : 0;
    FOR_EACH_IN_TEAM(body, count) with_fixed[body] = with_free[body] = 0;
    gather_books(contacts_only ? 0 : count, true, &world, &params);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    FOR_EACH_IN_TEAM(slot, params.solid_count * CONTACT_SLOTS) {
        uint key = keys[slot], body = slot / CONTACT_SLOTS;
        keys[slot] = 0;
        if (key == 0 || count == 0) continue;
        Contact contact = contact_from(key, body, points, status->kick, &world, &params);
        contacts[slot] = contact;
        atomic_or(is_free(contact.other, &world) ? &with_free[body] : &with_fixed[body], 1u << slot % CONTACT_SLOTS);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_IN_TEAM(body, count) if (is_free(body, &world) && !contacts_only) kick_body(body, status, &hand, springs, spring_count, &world, &params);

    for (int round = 0; round < CONTACT_ROUNDS; round++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (uint body = 0; body < count && get_local_id(0) == 0; body++)
            resolve_all(body, with_free[body], true, contacts, &world);
        barrier(CLK_GLOBAL_MEM_FENCE);
        FOR_EACH_IN_TEAM(body, count) resolve_all(body, with_fixed[body], false, contacts, &world);
    }

    FOR_EACH_IN_TEAM(body, count) {
        if (!is_free(body, &world)) continue;
        global Pose *pose = &bodies[body].pose;
        float speed = sqrt(length_squared(xyz(pose->velocity))) + solids[body].radius * sqrt(length_squared(xyz(pose->spin)));
        if (!keeps_pace(speed, xyz(pose->position), status, &params)) pose->velocity = pose->spin = vec3((float3)(0.0f));
    }
}
