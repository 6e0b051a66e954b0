// Coarse copies of the particles, for loops that are bound by the bytes that they load.
// Coordinates wrap around, so only the difference between particles that are near means anything.
#include "lib/lanes.cl"

// A coordinate in laps of its range, as a 32-bit fraction.
INLINE uint3 wrapped(float3 point, Vec3 laps_per_metre) {
    float3 laps = point * xyz(laps_per_metre);
    return convert_uint3((laps - floor(laps)) * 0x1p24f) << 8;
}

// A byte for each coordinate, with a range of at least TAG_RANGE · h.
INLINE uint tag_of(float3 point, const Grid *grid) {
    uint3 bytes = wrapped(point, grid->tag_laps) >> 24;
    return bytes.x | bytes.y << 8 | bytes.z << 16;
}

// In steps of a tag. Rounding and borrowing add up to (1, 2, 2) steps to a difference.
#define TAG_REACH (256.0f / TAG_RANGE + 3.125f)
#define TAG_REACH_SQUARED (int)(TAG_REACH * TAG_REACH)

#if LANES == 1
#define SIGNED_BYTE(bits, place) (float)(char)((bits) >> 8 * place)
#elif __has_builtin(__builtin_convertvector)
// PoCL's own conversion would split the vector.
#define SIGNED_BYTE(bits, place) __builtin_convertvector(JOIN(as_int, LANES)((bits) << (24 - 8 * place)) >> 24, lanes)
#else
#define SIGNED_BYTE(bits, place) JOIN(convert_float, LANES)(JOIN(as_int, LANES)((bits) << (24 - 8 * place)) >> 24)
#endif

// Has its sign bit set for every pair within h, and for about a tenth as many more.
INLINE lane_bits tag_excess(uint own, lane_bits other) {
    lane_bits apart = own - other;
#if HAS_DP4A && defined(__NV_CL_C_VERSION)
    asm("dp4a.s32.s32 %0, %0, %0, %1;" : "+r"(apart) : "r"(-TAG_REACH_SQUARED));
    return apart;
#else
    lanes x = SIGNED_BYTE(apart, 0), y = SIGNED_BYTE(apart, 1), z = SIGNED_BYTE(apart, 2);
    return AS_LANE_BITS(x * x + (y * y + (z * z - TAG_REACH_SQUARED)));
#endif
}

// One funnel shift. Oclgrind lacks that instruction, so `scripts/oclgrind` brings another form.
#ifndef SHIFT_IN_SIGN
#define SHIFT_IN_SIGN(bits, value) (bits << 1 | value >> 31)
#endif

#define TAGS_AT_ONCE (LANES == 1 ? 4 : LANES)

// Shifts a bit for each of the next `tags`, which start at a multiple of 4, in below the `hits`.
INLINE uint with_hits(uint hits, uint own, global const uint *restrict tags) {
#if LANES == 1
    uint4 others = *(global const uint4 *)tags;
    hits = SHIFT_IN_SIGN(hits, tag_excess(own, others.w));
    hits = SHIFT_IN_SIGN(hits, tag_excess(own, others.z));
    hits = SHIFT_IN_SIGN(hits, tag_excess(own, others.y));
    return SHIFT_IN_SIGN(hits, tag_excess(own, others.x));
#else
    typedef lane_bits __attribute__((aligned(16))) unaligned_bits;
    return hits << LANES | all_bits((tag_excess(own, *(global const unaligned_bits *)tags) >> 31) * LANE_BIT);
#endif
}
