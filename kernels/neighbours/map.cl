// The neighbour map, and the loop that reads it.
//
// A particle's map is a few words of (first particle, 32-bit mask of those within h), and an extent
// that says how many words there are and how many of the grid's nine rows they cover. Rows that did
// not fit are read from the grid again, so no neighbour is dropped however the particles pile up.
#include "neighbours/pairs.cl"

// The arguments that the loops use, in the order that the host passes them.
#define NEIGHBOUR_ARGUMENTS                                                              \
    const Grid grid, global const uint *restrict cell_start, global uint2 *restrict map, \
        global uchar *restrict map_extent
#define PASS_NEIGHBOURS grid, cell_start, map, map_extent

// Words are interleaved in tiles of so many particles, so that a warp reads and writes whole lines.
#define TILE 32

INLINE global uint2 *words_of(uint particle, global uint2 *map, const Grid *grid) {
    return map + (size_t)(particle / TILE) * TILE * grid->map_words + particle % TILE;
}

INLINE uint extent_of(uint words, uint rows) { return words << 4 | rows; }

// Whether a particle may be moved a little, from where its map was `made`. The rows that the map had no room for are
// counted from the particle's own row, so in another row it would meet some neighbours twice and others not at all.
INLINE bool map_holds_at(float3 point, float3 made, uint extent, const Grid *grid) {
    return (extent & 15) == ROWS || cell_of(point, grid) == cell_of(made, grid);
}

typedef struct {
    uint2 word;          // The neighbours of the present word that are still to come.
    uint left;           // Those, and the ones of the later words.
    global const uint2 *words;
    uint next;
    uint next_run;       // 2 · row + part, of the rows that the map does not cover.
    Run run;
} MapReader;

// Counting the neighbours also brings all words into the cache at once. One by one, each would stall the loop.
INLINE MapReader read_map(global const uint2 *words, uint extent) {
    uint left = 0;
    _Pragma("unroll") for (uint n = 0; n < MOST_WORDS; n++) left += n < extent >> 4 ? bit_count(words[TILE * n].y) : 0;
    return (MapReader){(uint2)(0), left, words, 0, 2 * (extent & 15), {0, 0}};
}

// Run `number` (2 · row + part) of those around a point, less its first `skipped` particles.
INLINE Run run_near(float3 point, uint number, uint skipped, const Grid *grid, global const uint *restrict cell_start) {
    Reach reach = reach_in_row(home_of(point, grid), number / 6 - 1, number / 2 % 3 - 1, grid);
    int part = number % 2;
    Run run = part < runs_in(reach, grid) ? run_of(reach, part, grid, cell_start) : (Run){0, 0};
    return (Run){run.first + skipped, run.end};
}

INLINE bool has_runs(MapReader reader) { return reader.next_run < 2 * ROWS || reader.run.first < reader.run.end; }

// Makes a word of the next candidates, in the rows that the map had no room for.
INLINE bool word_from_grid(MapReader *reader, float3 centre, const Grid *grid,
                           global const uint *restrict cell_start) {
    for (; reader->run.first >= reader->run.end; reader->next_run++) {
        if (reader->next_run == 2 * ROWS) return false;
        reader->run = run_near(centre, reader->next_run, 0, grid, cell_start);
    }
    reader->left = min(reader->run.end - reader->run.first, (uint)WORD_BITS);
    reader->word = (uint2)(reader->run.first, low_bits(reader->left));
    reader->run.first += WORD_BITS;
    return true;
}

// The first of the next LANES neighbours, and a bit for each lane that holds one. One counted loop goes over
// all words: in a loop per word, a warp would wait for its longest each time.
INLINE uint2 next_neighbours(MapReader *reader) {
    if (reader->word.y == 0) {
        reader->word = reader->words[reader->next];
        reader->next += TILE;
    }
    uint top = highest_bit(reader->word.y), bit = top < LANES - 1 ? 0 : top - (LANES - 1);
    uint taken = LANES == 1 ? 1 : reader->word.y >> bit;
    reader->word.y ^= taken << bit;
    reader->left -= bit_count(taken);
    return (uint2)(reader->word.x + bit, taken);
}

INLINE Pair next_pair(MapReader *reader, float3 point, global const float4 *restrict position, const Grid *grid) {
    uint2 next = next_neighbours(reader);
    Pair pair = pair_with(next.x, 0, point, position, grid);
    if (LANES > 1) keep_lanes(&pair, next.y, grid);
    return pair;
}

// Several turns at once let a GPU have their loads in flight together. With three, NVIDIA's driver 580 has faulted.
#if LANES == 1 && HAS_FEW_REGISTERS
#define UNROLLED _Pragma("unroll 2")
#elif LANES == 1
#define UNROLLED _Pragma("unroll 4")
#else
#define UNROLLED
#endif

// `next` gives each `pair` of the reader's words.
#define FOR_EACH_LEFT(reader, pair, next) UNROLLED for (Pair pair; reader.left > 0 && (pair = next, true);)

// Loops over the mapped neighbours of `particle`, which lies at `centre`, itself included. A few may be
// farther than h. Offsets are to `point`: the centre, or a mirror image of it.
#define FOR_EACH_NEIGHBOUR(particle, centre, point, position, pair)                         \
    MapReader reader = read_map(words_of(particle, map, &grid), map_extent[particle]);      \
    for (bool more = true; more; more = has_runs(reader) && word_from_grid(&reader, centre, &grid, cell_start)) \
        FOR_EACH_LEFT(reader, pair, next_pair(&reader, point, position, &grid))
