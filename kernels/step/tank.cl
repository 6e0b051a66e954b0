// The solver works in the tank's own frame, so walls and grid stand still. The tank's motion enters
// as the apparent forces of that frame.
#include "lib/motion.cl"

// Moves `value` toward `target` as a critically damped spring would.
INLINE void follow(Vec3 *value, Vec3 *rate, Vec3 target, float step, const Hand *hand) {
    float quick = fmin(hand->quickness, 0.3f / step);
    *rate = vec3(xyz(*rate) + step * quick * (quick * (xyz(target) - xyz(*value)) - 2.0f * xyz(*rate)));
    *value = vec3(xyz(*value) + step * xyz(*rate));
}

// `inner`, and then `outer`, which turns about `center`.
INLINE Pose carried(Pose inner, Pose outer, float3 center) {
    float4 rotation = quaternion(outer.rotation);
    float3 arm = rotate_by(rotation, xyz(inner.position) - center);
    return pose_of(xyz(outer.position) + arm, compose(rotation, quaternion(inner.rotation)),
                   velocity_at(outer, arm) + rotate_by(rotation, xyz(inner.velocity)),
                   xyz(outer.spin) + rotate_by(rotation, xyz(inner.spin)));
}

INLINE void move_tank(global Status *status, Motion motion, global const Knot *knots, const Hand *hand,
                      const Params *params) {
    TankFrame tank = status->tank;
    float3 none = 0.0f, middle = 0.5f * (xyz(params->tank_min) + xyz(params->tank_max));
    if (status->drift > 0.0f) {
        follow(&tank.shift, &tank.shift_rate, hand->tank_shift, status->drift, hand);
        follow(&tank.tilt, &tank.tilt_rate, hand->tank_tilt, status->drift, hand);
    }
    Pose in_hand = pose_of(middle + xyz(tank.shift), turn_of(xyz(tank.tilt)), xyz(tank.shift_rate), xyz(tank.tilt_rate));
    Pose pose = carried(pose_of(none, NO_TURN, none, none), pose_at(status->ticks, motion, knots), xyz(motion.center));
    pose = carried(pose, in_hand, middle);
    // The liquid starts with its tank, so there is no change of speed before the first kick.
    bool has_started = status->kick > 0.0f;

    // Differences, not derivatives: they also hold where the velocity jumps, as at a table's rows.
    float per_second = has_started ? 1.0f / status->kick : 0.0f;
    float4 rotation = quaternion(pose.rotation);
    float3 acceleration = per_second * (xyz(pose.velocity) - xyz(tank.pose.velocity));
    tank.gravity = vec3(rotate_back(rotation, xyz(params->gravity) - acceleration));
    tank.spin = vec3(rotate_back(rotation, xyz(pose.spin)));
    tank.spin_rate = vec3(rotate_back(rotation, per_second * (xyz(pose.spin) - xyz(tank.pose.spin))));
    tank.last_pose = tank.pose;
    tank.pose = pose;
    status->tank = tank;
}

// Gravity, and the Euler, Coriolis and centrifugal accelerations.
INLINE float3 apparent_gravity(float3 position, float3 velocity, global const Status *status) {
    float3 spin = xyz(status->tank.spin);
    // The velocity in the middle of the kick: with that at its start, Coriolis would add energy.
    float3 midway = velocity - status->kick * cross(spin, velocity);
    return xyz(status->tank.gravity) - cross(xyz(status->tank.spin_rate), position) -
           cross(spin, 2.0f * midway + cross(spin, position));
}
