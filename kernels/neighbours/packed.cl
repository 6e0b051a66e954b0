// The loop of the forces, which need each neighbour's position, pressure and motion: its velocity, and 1/ρ
// up to 1/ro0. Where PACKED, all come in one load: 16 bits for each coordinate, half floats for the velocity,
// which keep it to 0.05%, and the pressure's last byte for 1/ρ. Both ends of a pair see the same rounded
// values, so momentum is still conserved.
#include "neighbours/map.cl"
#include "neighbours/tags.cl"

#ifndef PACKED
#define PACKED 0
#endif

// Set by a program that needs no velocities.
#ifndef PRESSURE_ONLY
#define PRESSURE_ONLY 0
#endif

#if PACKED
// Of a motion's fourth value.
#define VOLUME_UNIT(params) ((params)->inverse_ro0 / 255.0f)

typedef uint __attribute__((may_alias)) any_bits;

// The buffer is that of the velocities. As floats, some records would be flushed to zero.
#define RECORDS(buffer) ((global uint4 *)(buffer))

INLINE uint as_halves(float2 values) {
    any_bits bits;
    vstore_half2(clamp(values, -65504.0f, 65504.0f), 0, (private half *)&bits);
    return bits;
}

INLINE float2 from_halves(any_bits bits) { return vload_half2(0, (private const half *)&bits); }

// The word nearest to `coordinate` that ends in `low`. The loop then need not mask that off.
INLINE uint with_low_half(uint coordinate, uint low) { return (coordinate - low + 0x8000u) & 0xffff0000u | low; }

INLINE uint4 pack(float4 place, float3 velocity, float density, const Grid *grid, const Params *params) {
    uint volume = (uint)(255.0f * fmin(params->ro0 / density, 1.0f) + 0.5f);
    uint3 at = wrapped(place.xyz, grid->packed_laps);
    return (uint4)(with_low_half(at.y, (at.x + 0x8000u) >> 16), with_low_half(at.z, as_halves((float2)(velocity.z, 0.0f))),
                             as_halves(velocity.xy), as_uint(place.w) & ~0xffu | volume);
}

INLINE uint3 packed_position(uint4 record) { return (uint3)(record.x << 16, record.x, record.y); }

INLINE float4 motion_of(uint particle, global const float4 *restrict packed, const Params *params) {
    uint4 record = RECORDS(packed)[particle];
    return (float4)(from_halves(record.z), from_halves(record.y).x, record.w & 0xffu);
}

INLINE Pair next_packed(MapReader *reader, uint3 own, Lanes4 *motion, global const float4 *restrict packed, const Grid *grid, const Params *params) {
    uint index = next_neighbours(reader).x;
    uint4 record = RECORDS(packed)[index];
    Lanes3 offset = broadcast(convert_float3(as_int3(own - packed_position(record))) * xyz(grid->packed_step));
    float4 other = motion_of(index, packed, params);
    *motion = (Lanes4){other.x, other.y, other.z, other.w};
    return (Pair){index, offset, square_of(offset), as_float(record.w)};
}

// A candidate from the grid may be far away, and yet look near once it is packed.
INLINE bool near_word_from_grid(MapReader *reader, float3 centre, global const float4 *restrict position, const Grid *grid,
                                global const uint *restrict cell_start) {
    if (!word_from_grid(reader, centre, grid, cell_start)) return false;
    for (uint n = reader->left; n-- > 0;)
        if (pair_with(reader->word.x + n, 0, centre, position, grid).distance_squared >= grid->h_squared) reader->word.y ^= 1u << n;
    reader->left = bit_count(reader->word.y);
    return true;
}

#define FOR_EACH_MOVING_NEIGHBOUR(particle, centre, point, position, motions, params, pair, motion)                       \
    MapReader reader = read_map(words_of(particle, map, &grid), map_extent[particle]);                              \
    uint3 from = packed_position(RECORDS(motions)[particle]) + wrapped((point) - position[particle].xyz, grid.packed_laps);                \
    Lanes4 motion;                                                                                                  \
    for (bool more = true; more; more = has_runs(reader) && near_word_from_grid(&reader, centre, position, &grid, cell_start))          \
        FOR_EACH_LEFT(reader, pair, next_packed(&reader, from, &motion, motions, &grid, params))
#else
#define VOLUME_UNIT(params) 1.0f

INLINE float4 motion_of(uint particle, global const float4 *restrict motions, const Params *params) {
    return (float4)(motions[particle].xyz, fmin(motions[particle].w, params->inverse_ro0));
}

INLINE Pair with_motion(Pair pair, Lanes4 *motion, global const float4 *restrict motions, const Params *params) {
    *motion = PRESSURE_ONLY ? (Lanes4){0.0f, 0.0f, 0.0f, 0.0f} : load_lanes(motions, pair.index);
    motion->w = at_most(motion->w, params->inverse_ro0);
    return pair;
}

// As FOR_EACH_NEIGHBOUR. `motions` are the velocities, or the packed particles.
#define FOR_EACH_MOVING_NEIGHBOUR(particle, centre, point, position, motions, params, pair, motion) \
    MapReader reader = read_map(words_of(particle, map, &grid), map_extent[particle]);        \
    Lanes4 motion;                                                                            \
    for (bool more = true; more; more = has_runs(reader) && word_from_grid(&reader, centre, &grid, cell_start))   \
        FOR_EACH_LEFT(reader, pair, with_motion(next_pair(&reader, point, position, &grid), &motion, motions, params))
#endif
