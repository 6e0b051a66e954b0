// Prescribed motion, of a solid or of the whole tank.
#include "lib/pose.cl"

// The last of a table's knots that is not after `ticks`. The first is at 0.
INLINE Knot knot_before(ulong ticks, global const Knot *knots, uint count) {
    uint first = 0;
    while (count > 1) {
        uint skipped = count / 2;
        if (knots[first + skipped].ticks <= ticks) first += skipped;
        count -= skipped;
    }
    return knots[first];
}

INLINE Pose sped_up(Pose pose, Knot knot, float seconds) {
    pose.velocity = vec3(xyz(pose.velocity) + seconds * xyz(knot.acceleration));
    pose.spin = vec3(xyz(pose.spin) + seconds * xyz(knot.spin_rate));
    return pose;
}

// Where `motion` has taken its centre at this time, and how it has turned about it.
INLINE Pose pose_at(ulong ticks, Motion motion, global const Knot *knots) {
    // Whole cycles overflow out of the product, so the phase is as exact after a day as at the start.
    ulong cycles = ticks * upsample(motion.rate_high, motion.rate_low);
    float phase = (float)(uint)(cycles >> 32) * (2.0f * M_PI_F * 0x1p-32f);
    float3 center = xyz(motion.center), vector = xyz(motion.vector), none = 0.0f;
    switch (motion.kind) {
    case MOTION_SPIN:
        return pose_of(center, turn_of(phase * vector), none, motion.angular_speed * vector);
    case MOTION_SWAY:
        return pose_of(center + sin(phase) * vector, NO_TURN, motion.angular_speed * cos(phase) * vector, none);
    case MOTION_TABLE: {
        Knot knot = knot_before(ticks, knots + motion.first_knot, motion.knots);
        float seconds = (float)(ticks - knot.ticks) / TICKS_PER_SECOND;
        return sped_up(coast(sped_up(knot.pose, knot, 0.5f * seconds), seconds), knot, 0.5f * seconds);
    }
    default:
        return pose_of(center, NO_TURN, none, none);
    }
}
