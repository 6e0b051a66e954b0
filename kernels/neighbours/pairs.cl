// A particle and its neighbours, as the physics sees them.
#include "lib/grid.cl"
#include "lib/lanes.cl"

#define WORD_BITS 32

// LANES neighbours from `index` on. A lane that holds none is farther than h.
typedef struct {
    uint index;
    Lanes3 offset;  // From the neighbour to the particle.
    lanes distance_squared;
    lanes w;  // The fourth value of the neighbour's position record.
} Pair;

// Never 0, which keeps 1/r finite for a particle paired with itself.
INLINE lanes square_of(Lanes3 offset) { return offset.z * offset.z + (offset.y * offset.y + (offset.x * offset.x + 1e-30f)); }

INLINE lanes nearest_copy(lanes offset, float period, bool periodic) {
    if (!periodic) return offset;
    lanes shift = offset > 0.5f * period ? (lanes)(period) : (lanes)(0.0f);
    return offset - (offset < -0.5f * period ? (lanes)(-period) : shift);
}

INLINE Pair pair_with(uint first, int ahead, float3 point, global const float4 *restrict position,
                      const Grid *grid) {
    Lanes4 other = load_lanes(position + first, ahead);
    Lanes3 offset = {nearest_copy(point.x - other.x, grid->period.x, PERIODIC_X),
                     nearest_copy(point.y - other.y, grid->period.y, PERIODIC_Y),
                     nearest_copy(point.z - other.z, grid->period.z, PERIODIC_Z)};
    return (Pair){first + ahead, offset, square_of(offset), other.w};
}

INLINE void keep_lanes(Pair *pair, uint mask, const Grid *grid) {
    pair->distance_squared =
        (LANE_BIT & mask) != 0 ? pair->distance_squared : (lanes)(9.0f * grid->h_squared);
}

INLINE uint low_bits(uint count) { return count < WORD_BITS ? (1u << count) - 1 : ~0u; }

INLINE uint highest_bit(uint mask) {
#if LANES == 1
    return 31 - clz(mask);
#else
    return 31 - __builtin_clz(mask);
#endif
}

INLINE uint bit_count(uint mask) {
#if LANES == 1
    return popcount(mask);
#else
    return __builtin_popcount(mask);
#endif
}
