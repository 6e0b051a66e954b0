// The kick of the free bodies: the liquid, gravity and the mouse, then their contacts. It runs in
// every step, because forces that arrive late make a light body unstable.
#include "integrate.cl"
#include "solids/contacts.cl"
#include "solids/impulses.cl"

#define CONTACT_ROUNDS 6
#define CONTACT_FRICTION 0.5f

// Bodies rest this many spacings apart, so that a point never lies on a wall with no thickness.
#define CONTACT_GAP 0.05f

// The share of an overlap that one step undoes.
#define CONTACT_RECOVERY 0.2f

// A body lighter than the liquid's hold on it would overshoot in each step. While that lasts, it
// gets this many times that hold as its inertia. Its weight, and so its waterline, stay its own.
#define STABLE_INERTIA 1.25f

INLINE float3 summed(global int *sums, uint buckets) {
    long3 sum = 0;
    for (uint bucket = 0; bucket < buckets; bucket++, sums += IMPULSE_VALUES) {
        sum += (long3)(sums[0], sums[1], sums[2]);
        sums[0] = sums[1] = sums[2] = 0;
    }
    return (float3)((float)sum.x, (float)sum.y, (float)sum.z);
}

// The change of velocity and of spin that an impulse and a moment give.
INLINE void respond(uint body, float3 impulse, float3 moment, float3 *velocity, float3 *spin, const World *world) {
    float4 axes = principal_axes(body, world);
    *velocity = rotate_by(axes, xyz(world->bodies[body].inverse_mass) * rotate_back(axes, impulse));
    *spin = rotate_by(axes, xyz(world->bodies[body].inverse_inertia) * rotate_back(axes, moment));
}

INLINE void apply(uint body, float3 impulse, float3 moment, const World *world) {
    float3 velocity, spin;
    respond(body, impulse, moment, &velocity, &spin, world);
    global Pose *pose = &world->bodies[body].pose;
    pose->velocity = vec3(xyz(pose->velocity) + velocity);
    pose->spin = vec3(xyz(pose->spin) + spin);
}

// The change of speed along `direction` at `arm` for a unit impulse there.
INLINE float mobility(uint body, float3 arm, float3 direction, const World *world) {
    float3 velocity, spin;
    respond(body, direction, cross(arm, direction), &velocity, &spin, world);
    return dot(direction, velocity + cross(spin, arm));
}

INLINE void drag_by_hand(uint body, float step, const Hand *hand, const World *world) {
    global Pose *pose = &world->bodies[body].pose;
    float3 arm = rotate_by(quaternion(pose->rotation), xyz(hand->held_at));
    float3 wanted = hand->quickness * (xyz(hand->point) - xyz(pose->position) - arm);
    wanted *= fmin(hand->top_speed * rsqrt(length_squared(wanted) + 1e-30f), 1.0f);
    float3 lag = wanted - velocity_at(*pose, arm), direction = lag * rsqrt(length_squared(lag) + 1e-30f);
    float give = mobility(body, arm, direction, world), share = fmin(4.0f * hand->quickness * step, 1.0f);
    if (give > 0.0f) apply(body, share * lag / give, cross(arm, share * lag / give), world);
    pose->spin = vec3(xyz(pose->spin) * (1.0f - 0.05f * share));
}

INLINE void kick_body(uint body, global const Status *status, const Hand *hand, const World *world,
                      const Params *params) {
    global const Solid *solid = &world->solids[body];
    global Body *state = &world->bodies[body];
    global int *sums = bucket_of(body, 0, world, params);
    uint buckets = params->impulse_buckets;
    float step = status->kick, radius = solid->radius;
    float per_impulse = params->mass * sqrt(params->k) / IMPULSE_STEPS, per_mass = STABLE_INERTIA * params->mass / MASS_STEPS;

    // A hinge is an origin that cannot move, and a first axis that is the only one to turn about.
    float is_loose = solid->is_hinged ? 0.0f : 1.0f;
    float3 inertia = xyz(solid->inertia);
    state->inverse_mass = vec3(is_loose / fmax(per_mass * summed(sums + 6, buckets), solid->mass));
    state->inverse_inertia = vec3((float3)(1.0f, is_loose, is_loose) / fmax(per_mass * radius * radius * summed(sums + 9, buckets), inertia));

    Pose pose = state->pose;
    float4 axes = principal_axes(body, world);
    float3 arm = rotate_by(quaternion(pose.rotation), xyz(solid->mass_center));
    float3 weight = step * solid->mass * apparent_gravity(xyz(pose.position) + arm, velocity_at(pose, arm), status);
    // Euler's equations, for the spin as seen from outside the tank.
    float3 spin = rotate_back(axes, xyz(pose.spin) + xyz(status->tank.spin));
    float3 gyration = -step * (cross(spin, inertia * spin) + inertia * rotate_back(axes, xyz(status->tank.spin_rate)));
    float3 impulse = per_impulse * summed(sums, buckets), moment = per_impulse * radius * summed(sums + 3, buckets);
    apply(body, rotate_by(axes, impulse) + weight, rotate_by(axes, moment + gyration) + cross(arm, weight), world);
    if (hand->held == body + 1) drag_by_hand(body, step, hand, world);
}

INLINE Contact contact_from(uint key, uint body, global const float4 *points, float step, const World *world,
                            const Params *params) {
    Pose pose = world->bodies[body].pose;
    float3 arm = rotate_by(quaternion(pose.rotation), points[world->solids[body].first_point + point_of(key)].xyz);
    float3 point = xyz(pose.position) + arm;
    Surface surface = obstacle_at(obstacle_of(key), point, world, params);
    float3 normal = surface.normal * rsqrt(length_squared(surface.normal) + 1e-30f);
    float gap = surface.distance - CONTACT_GAP * params->spacing;
    global const Form *form = &world->solids[body].form;
    if (form->kind == FORM_SPHERE) {
        // A ball touches right below its centre, and so rolls straight.
        float3 below = rotate_by(quaternion(pose.rotation), xyz(form->middle)) - form->radius * normal;
        gap += dot(normal, below - arm);
        point += below - arm;
        arm = below;
    }
    Contact contact = {0};
    contact.arm = vec3(arm);
    contact.normal = vec3(normal);
    contact.least_speed = gap > 0.0f ? -gap / step : fmin(-CONTACT_RECOVERY * gap / step, params->parting_speed);
    contact.other = NO_SOLID;
    if (obstacle_of(key) >= FACES) {
        global const Body *other = &world->bodies[contact.other = obstacle_of(key) - FACES];
        contact.other_arm = vec3(arm_to(point, other->pose.position, other, params));
    }
    return contact;
}

INLINE bool is_free(uint solid, const World *world) { return solid != NO_SOLID && world->solids[solid].mass > 0.0f; }

INLINE float3 sliding(uint body, const Contact *contact, const World *world) {
    float3 velocity = velocity_at(world->bodies[body].pose, xyz(contact->arm));
    return contact->other == NO_SOLID ? velocity : velocity - velocity_at(world->bodies[contact->other].pose, xyz(contact->other_arm));
}

// The impulse along `direction` that changes the contact's speed along it by `change`.
INLINE float impulse_for(float change, float3 direction, uint body, const Contact *contact, const World *world) {
    float give = mobility(body, xyz(contact->arm), direction, world);
    if (is_free(contact->other, world)) give += mobility(contact->other, xyz(contact->other_arm), direction, world);
    // A push straight at a hinge moves nothing.
    return give * world->solids[body].mass > 1e-4f ? change / give : 0.0f;
}

INLINE void exchange(float3 impulse, uint body, const Contact *contact, const World *world) {
    apply(body, impulse, cross(xyz(contact->arm), impulse), world);
    if (is_free(contact->other, world)) apply(contact->other, -impulse, cross(impulse, xyz(contact->other_arm)), world);
}

// One round of sequential impulses (Catto 2005): the sums so far are what is held to their limits.
INLINE void resolve(uint body, global Contact *stored, const World *world) {
    Contact contact = *stored;
    float3 normal = xyz(contact.normal);
    float lacking = contact.least_speed - dot(sliding(body, &contact, world), normal);
    if (lacking <= 0.0f && contact.push == 0.0f) return;
    stored->push = at_least(contact.push + impulse_for(lacking, normal, body, &contact, world), 0.0f);
    exchange((stored->push - contact.push) * normal, body, &contact, world);

    float3 slide = sliding(body, &contact, world);
    slide -= dot(slide, normal) * normal;
    float speed = sqrt(length_squared(slide) + 1e-30f);
    float3 grip = xyz(contact.grip) + impulse_for(-speed, slide / speed, body, &contact, world) * slide / speed;
    grip *= fmin(CONTACT_FRICTION * stored->push * rsqrt(length_squared(grip) + 1e-30f), 1.0f);
    stored->grip = vec3(grip);
    exchange(grip - xyz(contact.grip), body, &contact, world);
}

// Those of a body's contacts that are with another free body, or those that are not.
INLINE void resolve_all(uint body, bool with_free, global Contact *contacts, const World *world) {
    for (uint n = 0; n < world->bodies[body].contacts; n++) {
        global Contact *contact = &contacts[body * CONTACT_SLOTS + n];
        if (is_free(contact->other, world) == with_free) resolve(body, contact, world);
    }
}

// One work-group. A work-item has a body to itself, except for contacts between two free bodies,
// which one work-item takes in turn.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void kick_bodies(const Params params, const Hand hand, global Status *status, WORLD_ARGUMENTS,
                        global const float4 *points, global uint *keys, global Contact *contacts) {
    const World world = WORLD;
    local uint bodies_meet;
    if (status->kick == 0.0f) return;
    uint me = get_local_id(0);
    if (me == 0) bodies_meet = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint body = me; body < params.solid_count; body += TEAM_SIZE) {
        if (!is_free(body, &world)) continue;
        uint count = 0;
        for (global uint *key = keys + body * CONTACT_SLOTS; key < keys + (body + 1) * CONTACT_SLOTS; *key++ = 0) {
            if (*key == 0) continue;
            Contact contact = contact_from(*key, body, points, status->kick, &world, &params);
            contacts[body * CONTACT_SLOTS + count++] = contact;
            if (is_free(contact.other, &world)) atomic_or(&bodies_meet, 1);
        }
        bodies[body].contacts = count;
        kick_body(body, status, &hand, &world, &params);
    }

    for (int round = 0; round < CONTACT_ROUNDS; round++) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (me == 0 && bodies_meet)
            for (uint body = 0; body < params.solid_count; body++) resolve_all(body, true, contacts, &world);
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (uint body = me; body < params.solid_count; body += TEAM_SIZE) resolve_all(body, false, contacts, &world);
    }

    for (uint body = me; body < params.solid_count; body += TEAM_SIZE) {
        if (!is_free(body, &world)) continue;
        global Pose *pose = &bodies[body].pose;
        float speed = sqrt(length_squared(xyz(pose->velocity))) + solids[body].radius * sqrt(length_squared(xyz(pose->spin)));
        if (!keeps_pace(speed, xyz(pose->position), status, &params)) pose->velocity = pose->spin = vec3((float3)(0.0f));
    }
}
