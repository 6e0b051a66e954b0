// A `lanes` value holds one float for each of LANES particles that lie side by side in memory.
// A GPU takes neighbours one at a time (LANES is 1); a CPU fills its vector registers with them.
#include "lib/base.cl"

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

#if LANES == 1
typedef float lanes;
typedef uint lane_bits;
#define AS_LANE_BITS as_uint
#define LANE_BIT 1u
#else
typedef JOIN(float, LANES) lanes;
typedef JOIN(uint, LANES) lane_bits;
#define AS_LANE_BITS JOIN(as_uint, LANES)
#define LANE_BIT_4 ((uint4)(1, 2, 4, 8))
#define LANE_BIT_8 ((uint8)(LANE_BIT_4, LANE_BIT_4 << 4))
#define LANE_BIT_16 ((uint16)(LANE_BIT_8, LANE_BIT_8 << 8))
#define LANE_BIT JOIN(LANE_BIT_, LANES)
#endif

typedef struct {
    lanes x, y, z;
} Lanes3;

typedef struct {
    lanes x, y, z, w;
} Lanes4;

#define FOLD_1(v, op) (v)
#define FOLD_4(v, op) ((v).s0 op(v).s2) op((v).s1 op(v).s3)
#define FOLD_8(v, op) FOLD_4((v).lo op(v).hi, op)
#define FOLD_16(v, op) FOLD_8((v).lo op(v).hi, op)

INLINE float total(lanes v) { return JOIN(FOLD_, LANES)(v, +); }

INLINE float3 total3(Lanes3 v) { return (float3)(total(v.x), total(v.y), total(v.z)); }

INLINE uint all_bits(lane_bits v) { return JOIN(FOLD_, LANES)(v, |); }

#define any_lane(condition) (all_bits((condition) ? LANE_BIT : (lane_bits)(0)) != 0)

INLINE Lanes3 broadcast(float3 v) { return (Lanes3){v.x, v.y, v.z}; }

INLINE lanes dot3(Lanes3 a, Lanes3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

INLINE Lanes3 cross3(Lanes3 a, Lanes3 b) { return (Lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

INLINE Lanes3 times_each(float3 scale, Lanes3 v) { return (Lanes3){scale.x * v.x, scale.y * v.y, scale.z * v.z}; }

// sum + scale · v
INLINE Lanes3 add_scaled(Lanes3 sum, lanes scale, Lanes3 v) {
    return (Lanes3){sum.x + scale * v.x, sum.y + scale * v.y, sum.z + scale * v.z};
}

INLINE lanes positive_part(lanes v) {
#if LANES == 1
    return fmax(v, 0.0f);
#else
    return v > 0.0f ? v : (lanes)(0.0f);  // PoCL's fmax spends instructions on NaN.
#endif
}

INLINE lanes at_most(lanes v, float ceiling) {
#if LANES == 1
    return fmin(v, ceiling);
#else
    return v < ceiling ? v : (lanes)(ceiling);
#endif
}

#if LANES == 1
#define fast_sqrt quick_sqrt
#define fast_rsqrt quick_rsqrt
#else
#define fast_sqrt native_sqrt
#define fast_rsqrt native_rsqrt
#endif

// Reads LANES floats. Particle buffers are padded for the last of them.
INLINE lanes load_floats(global const float *first) {
    typedef lanes __attribute__((aligned(4))) unaligned_lanes;
    return *(global const unaligned_lanes *)first;
}

// Reads LANES records from `first` on.
INLINE Lanes4 load_lanes(global const float4 *restrict field, uint first) {
#if LANES == 1
    float4 record = field[first];
    return (Lanes4){record.x, record.y, record.z, record.w};
#else
    typedef lanes __attribute__((aligned(16))) unaligned_lanes;
    global const unaligned_lanes *from = (global const unaligned_lanes *)(field + first);
    lanes a = from[0], b = from[1], c = from[2], d = from[3];
    lanes xz_low = (lanes)(a.even, b.even), xz_high = (lanes)(c.even, d.even);
    lanes yw_low = (lanes)(a.odd, b.odd), yw_high = (lanes)(c.odd, d.odd);
    return (Lanes4){(lanes)(xz_low.even, xz_high.even), (lanes)(yw_low.even, yw_high.even),
                    (lanes)(xz_low.odd, xz_high.odd), (lanes)(yw_low.odd, yw_high.odd)};
#endif
}
