// All that the forces read of a neighbour, laid out for the device.
//
// A CPU has a plane of floats for each number. A GPU has two records of 16 bytes: 16 bits for each coordinate,
// half floats for the velocity and the stress, which keep them to 0.05%, and a byte for each part of the filter's
// term. Both ends of a pair see the same rounded values, so momentum is still conserved.
#include "lib/tensor.cl"
#include "neighbours/map.cl"
#include "neighbours/tags.cl"

// Pressures and stresses are over ρ², and with the filter's term they count in SOURCE_UNIT. The pressure is always that
// with which the forces push: while a solve is under way, only the part that its iterations do not apply themselves.
typedef struct {
    lanes pressure;
    Lanes3 velocity;
    TensorLanes stress;  // What the correction adds to the pressure.
    Lanes3 filter;       // A push on its neighbours, whose reaction it takes: that of the filter, and against clumping.
} Source;

// The same of one particle.
typedef struct {
    float pressure;
    float3 velocity;
    Tensor stress;
    float3 filter;
} OwnSource;

#define NO_SOURCE ((Source){0.0f, {0.0f, 0.0f, 0.0f}, {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}}, {0.0f, 0.0f, 0.0f}})

#if LANES == 1
typedef uint4 Sources;

// It brings the stresses of any scene into the range of half floats.
#define SOURCE_UNIT(params) ((params)->specific_energy * (params)->inverse_ro0)

typedef uint __attribute__((may_alias)) any_bits;

INLINE uint as_halves(float2 values) {
    any_bits bits;
    vstore_half2(clamp(values, -65504.0f, 65504.0f), 0, (private half *)&bits);
    return bits;
}

INLINE float2 from_halves(any_bits bits) { return vload_half2(0, (private const half *)&bits); }

// Three signed bytes, and above them the exponent of the float that scales them.
INLINE uint as_scaled_bytes(float3 v) {
    uint exponent = clamp(as_uint(fmax(fmax(fabs(v.x), fabs(v.y)), fabs(v.z))) >> 23, 7u, 253u) - 6;
    uint3 bytes = as_uint3(convert_int3_rte(clamp(v * as_float((254 - exponent) << 23), -127.0f, 127.0f))) & 0xffu;
    return bytes.x | bytes.y << 8 | bytes.z << 16 | exponent << 24;
}

INLINE float3 from_scaled_bytes(uint bits) {
    return as_float(bits >> 1 & 0x7f800000u) * (float3)(SIGNED_BYTE(bits, 0), SIGNED_BYTE(bits, 1), SIGNED_BYTE(bits, 2));
}

// The word nearest to `coordinate` that ends in `low`. The loop then need not mask that off.
INLINE uint with_low_half(uint coordinate, uint low) { return (coordinate - low + 0x8000u) & 0xffff0000u | low; }

INLINE uint3 packed_position(uint4 record) { return (uint3)(record.x << 16, record.x, record.y); }

INLINE void store_source(uint i, float4 place, float3 velocity, Tensor stress, float3 filter, global Sources *sources,
                         const Grid *grid, const Params *params) {
    uint3 at = wrapped(place.xyz, grid->packed_laps);
    float per_unit = 1.0f / SOURCE_UNIT(params);
    stress = scaled(stress, per_unit);
    sources[i] = (uint4)(with_low_half(at.y, (at.x + 0x8000u) >> 16), with_low_half(at.z, as_halves((float2)(velocity.z, 0.0f))),
                         as_halves(velocity.xy), as_uint(per_unit * place.w));
    sources[(size_t)grid->plane + i] = (uint4)(as_halves(stress.diagonal.xy), as_halves((float2)(stress.diagonal.z, stress.across.z)),
                                               as_halves(stress.across.xy), as_scaled_bytes(per_unit * filter));
}

INLINE void store_pressure(uint i, float pressure, global Sources *sources, const Params *params) {
    sources[i].w = as_uint(pressure / SOURCE_UNIT(params));
}

INLINE OwnSource own_source(uint i, global const Sources *restrict sources, const Grid *grid) {
    uint4 first = sources[i], second = sources[(size_t)grid->plane + i];
    float2 last = from_halves(second.y);
    return (OwnSource){as_float(first.w), (float3)(from_halves(first.z), from_halves(first.y).x),
                       {(float3)(from_halves(second.x), last.x), (float3)(from_halves(second.z), last.y)}, from_scaled_bytes(second.w)};
}

INLINE Pair next_source(MapReader *reader, uint3 from, Source *source, global const Sources *restrict sources, const Grid *grid) {
    uint index = next_neighbours(reader).x;
    Lanes3 offset = broadcast(convert_float3(as_int3(from - packed_position(sources[index]))) * xyz(grid->packed_step));
    OwnSource other = own_source(index, sources, grid);
    *source = (Source){other.pressure, broadcast(other.velocity), {broadcast(other.stress.diagonal), broadcast(other.stress.across)},
                       broadcast(other.filter)};
    return (Pair){index, offset, square_of(offset), 0.0f};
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

#define FOR_EACH_SOURCE(particle, centre, point, position, sources, pair, source)                                               \
    MapReader reader = read_map(words_of(particle, map, &grid), map_extent[particle]);                                         \
    uint3 from = packed_position(sources[particle]) + wrapped((point) - position[particle].xyz, grid.packed_laps);             \
    Source source;                                                                                                             \
    for (bool more = true; more; more = has_runs(reader) && near_word_from_grid(&reader, centre, position, &grid, cell_start)) \
        FOR_EACH_LEFT(reader, pair, next_source(&reader, from, &source, sources, &grid))
#else
typedef float Sources;

#define SOURCE_UNIT(params) 1.0f

// The first of each part's planes. The pressure has plane 0.
enum { VELOCITY_PLANE = 1, DIAGONAL_PLANE = 4, ACROSS_PLANE = 7, FILTER_PLANE = 10 };

INLINE void store_planes(float3 v, global float *at, size_t plane, const Grid *grid) {
    at += plane * grid->plane;
    at[0] = v.x, at[grid->plane] = v.y, at[2 * (size_t)grid->plane] = v.z;
}

INLINE float3 own_planes(global const float *at, size_t plane, const Grid *grid) {
    at += plane * grid->plane;
    return (float3)(at[0], at[grid->plane], at[2 * (size_t)grid->plane]);
}

INLINE Lanes3 load_planes(global const float *at, size_t plane, const Grid *grid) {
    at += plane * grid->plane;
    return (Lanes3){load_floats(at), load_floats(at + grid->plane), load_floats(at + 2 * (size_t)grid->plane)};
}

INLINE void store_pressure(uint i, float pressure, global Sources *sources, const Params *params) { sources[i] = pressure; }

INLINE void store_source(uint i, float4 place, float3 velocity, Tensor stress, float3 filter, global Sources *sources,
                         const Grid *grid, const Params *params) {
    store_pressure(i, place.w, sources, params);
    store_planes(velocity, sources + i, VELOCITY_PLANE, grid);
    store_planes(stress.diagonal, sources + i, DIAGONAL_PLANE, grid);
    store_planes(stress.across, sources + i, ACROSS_PLANE, grid);
    store_planes(filter, sources + i, FILTER_PLANE, grid);
}

INLINE OwnSource own_source(uint i, global const Sources *restrict sources, const Grid *grid) {
    global const float *at = sources + i;
    return (OwnSource){*at, own_planes(at, VELOCITY_PLANE, grid), {own_planes(at, DIAGONAL_PLANE, grid), own_planes(at, ACROSS_PLANE, grid)},
                       own_planes(at, FILTER_PLANE, grid)};
}

INLINE Pair with_source(Pair pair, Source *source, global const Sources *restrict sources, const Grid *grid) {
    global const float *at = sources + pair.index;
    *source = (Source){load_floats(at), load_planes(at, VELOCITY_PLANE, grid),
                       {load_planes(at, DIAGONAL_PLANE, grid), load_planes(at, ACROSS_PLANE, grid)}, load_planes(at, FILTER_PLANE, grid)};
    return pair;
}

// As FOR_EACH_NEIGHBOUR, with each one's `source`.
#define FOR_EACH_SOURCE(particle, centre, point, position, sources, pair, source)                               \
    MapReader reader = read_map(words_of(particle, map, &grid), map_extent[particle]);                         \
    Source source;                                                                                             \
    for (bool more = true; more; more = has_runs(reader) && word_from_grid(&reader, centre, &grid, cell_start)) \
        FOR_EACH_LEFT(reader, pair, with_source(next_pair(&reader, point, position, &grid), &source, sources, &grid))
#endif
