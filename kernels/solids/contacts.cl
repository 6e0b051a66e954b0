// Where free bodies touch the tank and other solids. Points on a body's surface look up their
// distance to everything else, so any two shapes can meet, concave ones too.
#include "solids/mover.cl"
#include "solids/obstacles.cl"

// In spacings. Contacts are taken up before they close, so that no step can jump a thin wall.
#define CONTACT_RANGE 1.5f

#define CONTACT_FRICTION 0.5f

// A body rests this many spacings from a solid, so that a point never lies on a wall with no thickness.
#define CONTACT_GAP 0.05f

// The share of an overlap that one step undoes.
#define CONTACT_RECOVERY 0.2f

// A key holds depth, obstacle and point, in that order of rank; 0 is no contact.
INLINE uint contact_key(float gap, uint obstacle, uint point) {
    return (uint)(fmin((CONTACT_RANGE - gap) * 4096.0f, 16382.0f) + 1.0f) << 18 | obstacle << 10 | point;
}
INLINE uint obstacle_of(uint key) { return key >> 10 & 255; }
INLINE uint point_of(uint key) { return key & 1023; }

// A body keeps its deepest contact for each octant of its surface and each axis of the normal.
INLINE void touch_obstacles(uint own, uint number, float3 place, local const uint *marks, global uint *keys,
                            const World *world, const Params *params) {
    float3 point = to_outer(world->bodies[own].pose, place), side = place - xyz(world->solids[own].form.middle);
    uint octant = (side.x > 0.0f) + 2 * (side.y > 0.0f) + 4 * (side.z > 0.0f);
    FOR_EACH_OBSTACLE(obstacle, marks, params) {
        Surface surface = obstacle_at(obstacle, point, world, params);
        float gap = surface.distance / params->spacing;
        float3 lean = fabs(surface.normal);
        if (gap >= CONTACT_RANGE || length_squared(lean) < 0.01f) continue;
        uint axis = lean.x > lean.y && lean.x > lean.z ? 0 : lean.y > lean.z ? 1 : 2;
        atomic_max(&keys[own * CONTACT_SLOTS + 3 * octant + axis], contact_key(gap, obstacle, number));
    }
}

// CONTACT_TEAMS work-groups to a solid. Each of `points` is a place in its body's frame, and the body's number.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void find_contacts(const Params params, WORLD_ARGUMENTS, global const float4 *points, uint count,
                          global uint *keys) {
    local uint marks[OBSTACLE_WORDS];
    const World world = WORLD;
    uint own = get_group_id(0) / CONTACT_TEAMS, share = CONTACT_POINTS / CONTACT_TEAMS;
    mark_obstacles(own, marks, &world, &params);
    FOR_EACH_IN_TEAM(index, share) {
        uint number = get_group_id(0) % CONTACT_TEAMS * share + index, i = solids[own].first_point + number;
        if (i >= count || (uint)points[i].w != own) break;
        touch_obstacles(own, number, points[i].xyz, marks, keys, &world, &params);
    }
}

INLINE Contact contact_from(uint key, uint body, global const float4 *points, float step, const World *world,
                            const Params *params) {
    Pose pose = world->bodies[body].pose;
    float3 arm = rotate_by(quaternion(pose.rotation), points[world->solids[body].first_point + point_of(key)].xyz);
    float3 point = xyz(pose.position) + arm;
    Surface surface = obstacle_at(obstacle_of(key), point, world, params);
    float3 normal = unit(surface.normal);
    float gap = surface.distance - (obstacle_of(key) < FACES ? 0.0f : CONTACT_GAP * params->spacing);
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

// The impulse along `direction` that changes the contact's speed along it by `change`.
INLINE float impulse_for(float change, float3 direction, const Mover *own, const Mover *other, const Contact *contact,
                         float mass) {
    float give = mobility(own, xyz(contact->arm), direction) + mobility(other, xyz(contact->other_arm), direction);
    // A push straight at a hinge moves nothing.
    return give * mass > 1e-4f ? native_divide(change, give) : 0.0f;
}

INLINE void exchange(float3 impulse, Mover *own, Mover *other, const Contact *contact) {
    apply(own, impulse, cross(xyz(contact->arm), impulse));
    apply(other, -impulse, cross(impulse, xyz(contact->other_arm)));
}

// One round of sequential impulses (Catto 2005): the sums so far are what is held to their limits.
INLINE void resolve(global Contact *stored, Mover *own, Mover *other, float mass) {
    Contact contact = *stored;
    float3 normal = xyz(contact.normal), arm = xyz(contact.arm), other_arm = xyz(contact.other_arm);
    float lacking = contact.least_speed - dot(speed_at(own, arm) - speed_at(other, other_arm), normal);
    if (lacking <= 0.0f && contact.push == 0.0f) return;
    float push = at_least(contact.push + impulse_for(lacking, normal, own, other, &contact, mass), 0.0f);
    exchange((push - contact.push) * normal, own, other, &contact);

    float3 slide = speed_at(own, arm) - speed_at(other, other_arm), way = unit(slide - dot(slide, normal) * normal);
    float3 grip = xyz(contact.grip) + impulse_for(-dot(slide, way), way, own, other, &contact, mass) * way;
    grip = no_longer_than(grip, CONTACT_FRICTION * push);
    exchange(grip - xyz(contact.grip), own, other, &contact);
    stored->push = push;
    stored->grip = vec3(grip);
}
