// What every kernel file needs.
#include "generated/structs.cl"

#define INLINE static inline __attribute__((always_inline))

// Structs shared with the host hold `Vec3`, because a float3 takes 16 bytes.
INLINE float3 xyz(Vec3 v) { return (float3)(v.x, v.y, v.z); }

INLINE Vec3 vec3(float3 v) { return (Vec3){v.x, v.y, v.z}; }

INLINE float length_squared(float3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

// Tests the bits: a compiler may assume that floats are finite and delete `isfinite`.
INLINE bool is_finite(float value) { return (as_uint(value) & 0x7f800000u) != 0x7f800000u; }

INLINE float at_least(float value, float floor) { return value > floor ? value : floor; }

INLINE float saturated(float value) { return value > 1.0f ? 1.0f : at_least(value, 0.0f); }

INLINE float3 unit(float3 v) { return v * native_rsqrt(length_squared(v) + 1e-30f); }

INLINE float3 no_longer_than(float3 v, float most) { return v * fmin(most * native_rsqrt(length_squared(v) + 1e-30f), 1.0f); }

#ifdef __NV_CL_C_VERSION
// NVIDIA's native roots spend three more instructions on denormals, whatever the build options.
INLINE float quick_sqrt(float v) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(v));
    return v;
}
INLINE float quick_rsqrt(float v) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(v));
    return v;
}
// 1 − a · b, and at least 0, in one instruction.
INLINE float rest_after(float a, float b) {
    asm("fma.rn.ftz.sat.f32 %0, %0, %1, 0f3f800000;" : "+f"(a) : "f"(-b));
    return a;
}
// An index whose loads are done anew. Values that were kept from before a long loop would cost it registers.
INLINE uint afresh(uint index) {
    asm volatile("" : "+r"(index));
    return index;
}
#else
#define quick_sqrt native_sqrt
#define quick_rsqrt native_rsqrt
#define rest_after(a, b) fmax(1.0f - (a) * (b), 0.0f)
#define afresh(index) (index)
#endif

#define PERIODIC ((int3)(-PERIODIC_X, -PERIODIC_Y, -PERIODIC_Z))

// What takes a point that has crossed a periodic face back into the tank.
INLINE float3 periodic_laps(float3 point, const Params *params) {
    float3 low = xyz(params->tank_min), high = xyz(params->tank_max), none = 0.0f;
    return PERIODIC ? (point < low ? low - high : point >= high ? high - low : none) : none;
}

// In place of the id of a particle that the next sort leaves out.
#define REMOVED 0xffffffffu

// Ids start again from 0 here.
#define LAST_ID 0xf0000000u
