// The neighbour map: the only file that knows how neighbours are found and stored.
//
// A particle's map is a few words of (first particle, 32-bit mask of those within h), and a byte
// that says how many words and how many of the grid's nine rows they cover. Rows that did not fit
// are read from the grid again, so no neighbour is dropped however the particles pile up.
#include "lib/grid.cl"
#include "lib/lanes.cl"

#define WORD_BITS 32

// The arguments that the two loops below use, in the order that the host passes them.
#define NEIGHBOUR_ARGUMENTS                                                              \
    const Grid grid, global const uint *restrict cell_start, global uint2 *restrict map, \
        global uchar *restrict map_extent
#define PASS_NEIGHBOURS grid, cell_start, map, map_extent

// LANES neighbours from `index` on. A lane that holds none is farther than h.
typedef struct {
    uint index;
    Lanes3 offset;  // From the neighbour to the particle.
    lanes distance_squared;
    lanes w;  // The fourth value of the neighbour's position record.
} Pair;

// Words are interleaved in tiles of 32 particles, so that a warp reads and writes whole lines.
INLINE global uint2 *words_of(uint particle, global uint2 *map, const Grid *grid) {
    return map + (size_t)(particle / 32) * 32 * grid->map_words + particle % 32;
}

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
    return (Pair){first + ahead, offset, dot3(offset, offset), other.w};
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

// ---- Writing the map ----

typedef struct {
    global uint2 *words;
    uint count;         // Words so far, stored or not.
    uint extent;        // As `map_extent`, for the rows that fit.
    uint2 open;         // The word that later hits may still join.
    lane_bits hits;     // Of the 32 candidates under test.
} MapWriter;

INLINE void close_word(MapWriter *writer, const Grid *grid) {
    if (writer->open.y == 0) return;
    if (writer->count < grid->map_words) writer->words[32 * writer->count] = writer->open;
    writer->count++;
    writer->open.y = 0;
}

// A word starts at its first hit, so a long run with misses at both ends still takes only one.
INLINE void file_hits(MapWriter *writer, uint first, const Grid *grid) {
    uint hits = all_bits(writer->hits);
    writer->hits = 0;
    if (hits == 0) return;
    uint ahead = first - writer->open.x;
    if (writer->open.y != 0 && first > writer->open.x && ahead + highest_bit(hits) < WORD_BITS) {
        writer->open.y |= hits << ahead;
    } else {
        close_word(writer, grid);
        uint misses = highest_bit(hits & -hits);
        writer->open = (uint2)(first + misses, hits >> misses);
    }
}

INLINE void close_row(MapWriter *writer, int row, const Grid *grid) {
    close_word(writer, grid);
    if (writer->count <= grid->map_words) writer->extent = writer->count | (row + 1) << 4;
}

// Candidates come from the last to the first, so each hit is shifted in below those before it.
// The sign bit of a difference makes that one instruction.
INLINE void note_hits(MapWriter *writer, Pair pair, const Grid *grid) {
    lane_bits inside = AS_LANE_BITS(pair.distance_squared - grid->h_squared) >> 31;
    writer->hits = writer->hits << LANES | inside * LANE_BIT;
}

// Candidates with no branch between them, so that a GPU has their loads in flight together.
#define BATCH (LANES == 1 ? 4 : LANES)

// `real` has a bit for each candidate that belongs to the run; only a run's last batch lacks any.
#define TEST_BATCH(first, real, point, position, pair, visit)                \
    _Pragma("unroll") for (int n = BATCH - LANES; n >= 0; n -= LANES) {      \
        Pair pair = pair_with(first, n, point, position, &grid);             \
        keep_lanes(&pair, (real) >> n, &grid);                               \
        note_hits(&writer, pair, &grid);                                     \
        visit;                                                               \
    }

#define TEST_RUN(run, point, position, pair, visit)                          \
    for (; run.first < run.end; run.first += WORD_BITS) {                    \
        uint count = min(run.end - run.first, (uint)WORD_BITS);              \
        uint whole = (count - 1) / BATCH * BATCH, first = run.first + whole; \
        TEST_BATCH(first, low_bits(count - whole), point, position, pair, visit) \
        _Pragma("unroll 1") while (first != run.first) {                     \
            first -= BATCH;                                                  \
            TEST_BATCH(first, ~0u, point, position, pair, visit)             \
        }                                                                    \
        file_hits(&writer, run.first, &grid);                                \
    }

// Searches the grid around `particle` and writes its map. Runs `visit` for each candidate `pair`,
// the particle itself included; some are farther than h.
#define MAP_NEIGHBOURS(particle, point, position, pair, visit)                                 \
    {                                                                                          \
        MapWriter writer = {words_of(particle, map, &grid), 0, 0, (uint2)(0), (lane_bits)(0)}; \
        Home home = home_of(point, &grid);                                                     \
        _Pragma("unroll 1") for (int row = 0; row < ROWS; row++) {                             \
            Reach reach = reach_in_row(home, row, &grid);                                      \
            for (int part = 0; part < runs_in(reach, &grid); part++) {                         \
                Run run = run_of(reach, part, &grid, cell_start);                              \
                TEST_RUN(run, point, position, pair, visit)                                    \
            }                                                                                  \
            close_row(&writer, row, &grid);                                                    \
        }                                                                                      \
        map_extent[particle] = writer.extent;                                                  \
    }

// ---- Reading the map ----

typedef struct {
    uint2 word;  // The neighbours of the present word that are still to come.
    global const uint2 *words;
    uint words_left;
    uint next_run;  // 2 · row + part, of the rows that the map does not cover.
    Run run;
} MapReader;

INLINE MapReader read_map(uint particle, global uint2 *map, global const uchar *map_extent,
                          const Grid *grid) {
    uint extent = map_extent[particle];
    return (MapReader){(uint2)(0), words_of(particle, map, grid), extent & 15, 2 * (extent >> 4), {0, 0}};
}

// Run `number` (2 · row + part) of those around a point, less its first `skipped` particles.
INLINE Run run_near(float3 point, uint number, uint skipped, const Grid *grid, global const uint *restrict cell_start) {
    Reach reach = reach_in_row(home_of(point, grid), number / 2, grid);
    int part = number % 2;
    Run run = part < runs_in(reach, grid) ? run_of(reach, part, grid, cell_start) : (Run){0, 0};
    return (Run){run.first + skipped, run.end};
}

// Makes a word of every candidate, for the rows that the map had no room for.
INLINE bool word_from_grid(MapReader *reader, float3 centre, const Grid *grid,
                           global const uint *restrict cell_start) {
    for (; reader->run.first >= reader->run.end; reader->next_run++) {
        if (reader->next_run == 2 * ROWS) return false;
        reader->run = run_near(centre, reader->next_run, 0, grid, cell_start);
    }
    reader->word = (uint2)(reader->run.first, low_bits(reader->run.end - reader->run.first));
    reader->run.first += WORD_BITS;
    return true;
}

// One flat loop over all words: in a loop per word, a warp would wait for its longest each time.
INLINE bool has_pairs(MapReader *reader) {
    if (reader->word.y == 0 && reader->words_left > 0) {
        reader->words_left--;
        reader->word = reader->words[32 * reader->words_left];
    }
    return reader->word.y != 0;
}

INLINE bool next_pair(MapReader *reader, Pair *pair, float3 point,
                      global const float4 *restrict position, const Grid *grid) {
    if (!has_pairs(reader)) return false;
    uint top = highest_bit(reader->word.y);
    uint bit = top < LANES - 1 ? 0 : top - (LANES - 1);
    *pair = pair_with(reader->word.x + bit, 0, point, position, grid);
    if (LANES > 1) keep_lanes(pair, reader->word.y >> bit, grid);
    reader->word.y &= (1u << bit) - 1;
    return true;
}

// Loops over the mapped neighbours of `particle`, which lies at `centre`, itself included.
// Offsets are to `point`: the centre, or a mirror image of it.
#define FOR_EACH_NEIGHBOUR(particle, centre, point, position, pair)                       \
    MapReader reader = read_map(particle, map, map_extent, &grid);                        \
    for (bool more = true; more; more = word_from_grid(&reader, centre, &grid, cell_start)) \
        for (Pair pair; next_pair(&reader, &pair, point, position, &grid);)

// ---- Asking about a point that is no particle ----

// Loops over the particles that may be within h of `point`.
#define FOR_EACH_NEAR(point, position, pair)                  \
    MapReader reader = {(uint2)(0), 0, 0, 0, {0, 0}};         \
    while (word_from_grid(&reader, point, &grid, cell_start)) \
        for (Pair pair; next_pair(&reader, &pair, point, position, &grid);)

// The same, with the particles shared out over a work-group: a run and a turn within it for each.
#define TURNS (TEAM_SIZE > 2 * ROWS ? TEAM_SIZE / (2 * ROWS) : 1)
#define SHARE_EACH_NEAR(point, position, pair)                                                \
    for (uint share = get_local_id(0); share < 2 * ROWS * TURNS; share += TEAM_SIZE)          \
        for (Run run = run_near(point, share / TURNS, share % TURNS * LANES, &grid, cell_start); \
             run.first < run.end; run.first += TURNS * LANES)                                 \
            for (Pair pair = head_of(run, point, position, &grid); pair.index == run.first; pair.index++)

INLINE Pair head_of(Run run, float3 point, global const float4 *restrict position, const Grid *grid) {
    Pair pair = pair_with(run.first, 0, point, position, grid);
    keep_lanes(&pair, low_bits(run.end - run.first), grid);
    return pair;
}

// Loops over the particles that may be within `radius` of `point`: at most 2h, and half a periodic axis.
#define FOR_EACH_FAR(point, radius, position, pair)                                                     \
    Home home = home_of(point, &grid);                                                                  \
    float radius_in_h = (radius) * native_rsqrt(grid.h_squared);                                        \
    _Pragma("unroll 1") for (int row = 0; row < FAR_ROWS; row++)                                        \
        for (Reach span = reach_in_far_row(home, row, radius_in_h, &grid); span.first <= span.last; span.last = INT_MIN) \
            for (int part = 0; part < runs_in(span, &grid); part++)                                    \
                _Pragma("unroll 4") for (Run run = run_of(span, part, &grid, cell_start); run.first < run.end; run.first += LANES) \
                    for (Pair pair = head_of(run, point, position, &grid); pair.index == run.first; pair.index++)

// Whether any particle lies within `radius`, which is at most h.
INLINE bool is_occupied(float3 point, float radius, global const float4 *restrict position, Grid grid,
                        global const uint *restrict cell_start) {
    FOR_EACH_NEAR(point, position, pair) if (any_lane(pair.distance_squared < radius * radius)) return true;
    return false;
}
