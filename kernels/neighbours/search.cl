// Writes the map. The tags give each particle's neighbours, and a few too many.
#include "neighbours/sources.cl"

// Takes a word off the front of `run`. It starts at its first hit, so that most runs take only one.
INLINE uint2 take_word(Run *run, uint own, global const uint *restrict tags) {
    // The most fours whose mask can be made by a shift.
    const uint most = 60;
    uint start = run->first & ~3u, count = min(run->end - start, most), low = 0, high = 0;
    tags += start;
    _Pragma("unroll 1") for (uint n = (count - 1) / TAGS_AT_ONCE * TAGS_AT_ONCE; n >= WORD_BITS; n -= TAGS_AT_ONCE) high = with_hits(high, own, tags + n);
    // Whatever the count: with no branch between them, the loads are in flight together.
    _Pragma("unroll") for (int n = WORD_BITS - TAGS_AT_ONCE; n >= 0; n -= TAGS_AT_ONCE) low = with_hits(low, own, tags + n);
    ulong hits = (ulong)high << WORD_BITS | (low & ~0u << run->first % 4);
    hits &= (1ul << count) - 1;
    // The top bit stands in where there is no hit.
    uint first_hits = (uint)hits | 1u << 31, misses = highest_bit(first_hits & -first_hits);
    hits >>= misses;
    run->first = start + (hits >> WORD_BITS != 0 ? misses + WORD_BITS : count);
    return (uint2)(start + misses, (uint)hits);
}

typedef struct {
    uint words, neighbours, rows;
} Found;

// Goes on until the map is full. `words` has a spare place for those that do not fit.
INLINE Found search_tags(uint particle, float3 point, local uint2 *words, global const uint *restrict tags, const Grid *grid,
                         global const uint *restrict cell_start) {
    Home home = home_of(point, grid);
    Found found = {0, 0, 0};
    uint own = tags[particle], count = 0, neighbours = 0;
    // A row that wraps around is rare unless the tank is periodic. It is left to the readers.
    if (!PERIODIC_X && (home.column <= CELLS_PER_H || home.column + CELLS_PER_H + 1 >= grid->columns)) return found;
    _Pragma("unroll 1") for (int dy = -1; dy <= 1 && count <= grid->map_words; dy++) {
        _Pragma("unroll 1") for (int part = 0; part < 1 + PERIODIC_X; part++) {
            // All three first, so that their loads are in flight together.
            Run runs[3];
            _Pragma("unroll") for (int dz = -1; dz <= 1; dz++) {
                Reach reach = reach_in_row(home, dy, dz, grid);
                runs[dz + 1] = !PERIODIC_X ? run_within(reach, cell_start) : part < runs_in(reach, grid) ? run_of(reach, part, grid, cell_start) : (Run){0, 0};
            }
            _Pragma("unroll") for (int dz = 0; dz < 3; dz++) {
                _Pragma("unroll 1") while (runs[dz].first < runs[dz].end) {
                    uint2 word = take_word(&runs[dz], own, tags);
                    words[GROUP_SIZE * min(count, (uint)MOST_WORDS)] = word;
                    count += word.y != 0;
                    neighbours += bit_count(word.y);
                }
                if (count <= grid->map_words && (!PERIODIC_X || part == 1 && dz == 2)) found = (Found){count, neighbours, 3 * dy + dz + 4};
            }
        }
    }
    return found;
}

// Stores the words that still have neighbours, and returns the extent.
INLINE uint store_map(global uint2 *stored, local const uint2 *words, Found found) {
    uint count = 0;
    _Pragma("unroll") for (uint n = 0; n < MOST_WORDS; n++) {
        uint2 word = words[GROUP_SIZE * n];
        if (n < found.words && word.y != 0) stored[TILE * count++] = word;
    }
    return extent_of(count, found.rows);
}

#if LANES == 1
// A particle that is far away may look near in its tag, and in its packed copy too, so the map must not keep it.
// This goes through the words as a `MapReader` does, and takes out all that are not within h.
typedef struct {
    local uint2 *next;
    uint first, to_come, kept, left;
} Pruner;

INLINE Pair next_pair_pruned(Pruner *pruner, float3 point, global const float4 *restrict position, const Grid *grid) {
    if (pruner->to_come == 0) {
        uint2 word = *pruner->next;
        pruner->next += GROUP_SIZE;
        pruner->first = word.x;
        pruner->to_come = pruner->kept = word.y;
    }
    uint top = highest_bit(pruner->to_come);
    pruner->to_come ^= 1u << top;
    pruner->left--;
    Pair pair = pair_with(pruner->first + top, 0, point, position, grid);
    // A store to `.y` would load the word first.
    if (pair.distance_squared >= grid->h_squared) ((local uint *)(pruner->next - GROUP_SIZE))[1] = pruner->kept ^= 1u << top;
    return pair;
}

#define VISIT_AND_STORE(particle, point, position, pair, visit)                                           \
    Pruner pruner = {words, 0, 0, 0, found.neighbours};                                                   \
    FOR_EACH_LEFT(pruner, pair, next_pair_pruned(&pruner, point, position, &grid)) visit;                 \
    MapReader reader = read_map(0, extent_of(0, found.rows));                                             \
    while (has_runs(reader) && word_from_grid(&reader, position[afresh(particle)].xyz, &grid, cell_start)) \
        FOR_EACH_LEFT(reader, pair, next_pair(&reader, point, position, &grid)) visit;                    \
    map_extent[particle] = store_map(words_of(particle, map, &grid), words, found);
#else
#define VISIT_AND_STORE(particle, point, position, pair, visit)                     \
    map_extent[particle] = store_map(words_of(particle, map, &grid), words, found); \
    FOR_EACH_NEIGHBOUR(particle, point, point, position, pair) visit;
#endif

// Searches the grid around `particle` and writes its map. Runs `visit` for each `pair` of it, as
// FOR_EACH_NEIGHBOUR would. It belongs in a kernel's outermost block, for its local memory.
#define MAP_NEIGHBOURS(particle, point, position, tags, pair, visit)                \
    local uint2 group_words[(MOST_WORDS + 1) * GROUP_SIZE];                         \
    {                                                                               \
        local uint2 *words = group_words + get_local_id(0);                         \
        Found found = search_tags(particle, point, words, tags, &grid, cell_start); \
        VISIT_AND_STORE(particle, point, position, pair, visit)                     \
    }
