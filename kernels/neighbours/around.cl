// Loops that read the grid itself: around a point that is no particle, or farther than the map goes.
#include "neighbours/map.cl"

// Loops over the particles that may be within h of `point`.
#define FOR_EACH_NEAR(point, position, pair)                  \
    MapReader reader = read_map(0, 0);                        \
    while (word_from_grid(&reader, point, &grid, cell_start)) \
        FOR_EACH_LEFT(reader, pair, next_pair(&reader, point, position, &grid))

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
