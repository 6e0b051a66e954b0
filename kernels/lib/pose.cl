// Rotations as unit quaternions, and frames that move.
#include "lib/base.cl"

#define NO_TURN ((float4)(0.0f, 0.0f, 0.0f, 1.0f))

INLINE float4 quaternion(Rotor r) { return (float4)(xyz(r.axis), r.w); }

INLINE Rotor rotor(float4 q) { return (Rotor){vec3(q.xyz), q.w}; }

INLINE float3 rotate_by(float4 q, float3 v) { return v + 2.0f * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

INLINE float3 rotate_back(float4 q, float3 v) { return rotate_by((float4)(-q.xyz, q.w), v); }

// First `b`, then `a`.
INLINE float4 compose(float4 a, float4 b) {
    return (float4)(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

// A turn about `turn` by its length, in radians.
INLINE float4 turn_of(float3 turn) {
    float angle = sqrt(length_squared(turn));
    return angle > 0.0f ? (float4)(turn * (sin(0.5f * angle) / angle), cos(0.5f * angle)) : NO_TURN;
}

INLINE Pose pose_of(float3 position, float4 rotation, float3 velocity, float3 spin) {
    return (Pose){vec3(position), rotor(rotation), vec3(velocity), vec3(spin)};
}

INLINE float3 to_outer(Pose pose, float3 point) {
    return xyz(pose.position) + rotate_by(quaternion(pose.rotation), point);
}

// The velocity of the frame's own point at `arm` from its origin, both in the outer frame's axes.
INLINE float3 velocity_at(Pose pose, float3 arm) { return xyz(pose.velocity) + cross(xyz(pose.spin), arm); }

// The pose after `seconds` at its present velocity and spin.
INLINE Pose coast(Pose pose, float seconds) {
    float4 rotation = compose(turn_of(seconds * xyz(pose.spin)), quaternion(pose.rotation));
    pose.position = vec3(xyz(pose.position) + seconds * xyz(pose.velocity));
    pose.rotation = rotor(rotation / sqrt(dot(rotation, rotation)));
    return pose;
}
