// What every kernel file needs.
#include "generated/structs.cl"

#define INLINE static inline __attribute__((always_inline))

// Structs shared with the host hold `Vec3`, because a float3 takes 16 bytes.
INLINE float3 xyz(Vec3 v) { return (float3)(v.x, v.y, v.z); }

INLINE float length_squared(float3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

// Tests the bits: a compiler may assume that floats are finite and delete `isfinite`.
INLINE bool is_finite(float value) { return (as_uint(value) & 0x7f800000u) != 0x7f800000u; }

INLINE float at_least(float value, float floor) { return value > floor ? value : floor; }
