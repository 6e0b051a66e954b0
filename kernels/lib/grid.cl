// Where a point lies in the cell table, and which particles may be near it.
//
// Space is cut into rows along x, at least h square, and each row into cells a fraction of h long.
// A row's cells follow each other in the table, so the particles near a point are nine runs of
// memory. Rows are hashed into a table sized by the particle count: empty space costs nothing.
#include "lib/base.cl"

// Around a point: those within h, and within 2h.
#define ROWS 9
#define FAR_ROWS 25

typedef struct {
    uint column;
    int y, z;
    float3 inside;  // From 0 to 1 across the cell.
} Home;

// Particles first ≤ j < end.
typedef struct {
    uint first, end;
} Run;

// The cells of one row within reach of a point. `first` and `last` may pass the row's ends.
typedef struct {
    uint row_start;
    int first, last;
} Reach;

INLINE int wrap_row(int row, int rows, bool periodic) {
    return !periodic ? row : row < 0 ? row + rows : row >= rows ? row - rows : row;
}

INLINE int round_down(float value) {
#if LANES == 1
    return convert_int_rtn(value);
#else
    // PoCL's conversion would call a function.
    int truncated = (int)value;
    return truncated - (value < (float)truncated);
#endif
}

INLINE Home home_of(float3 point, const Grid *grid) {
    // Fused by name, so that it rounds alike in every kernel.
    float3 scaled = fma(point, xyz(grid->cells_per_metre), xyz(grid->shift));
    int3 cell = (int3)(round_down(scaled.x), round_down(scaled.y), round_down(scaled.z));
    return (Home){(uint)(cell.x + grid->column_offset) % grid->columns,
                  wrap_row(cell.y, grid->rows_y, PERIODIC_Y),
                  wrap_row(cell.z, grid->rows_z, PERIODIC_Z),
                  scaled - (float3)(cell.x, cell.y, cell.z)};
}

// The strides are fractions of the table, in 32-bit fixed point, so the sum wraps around it.
INLINE uint row_start(int y, int z, const Grid *grid) {
    uint fraction = (uint)y * grid->stride_y + (uint)z * grid->stride_z;
    return (uint)(((ulong)fraction * grid->row_starts) >> 32);
}

INLINE uint cell_of(float3 point, const Grid *grid) {
    Home home = home_of(point, grid);
    return row_start(home.y, home.z, grid) + home.column;
}

// In rows.
INLINE float gap_to_row(int step, float inside) {
    return step < 0 ? inside - (float)(step + 1) : step > 0 ? (float)step - inside : 0.0f;
}

// Of the row `step` from home, which is `gap` rows away. `radius` is in h, and at most 2.
INLINE Reach reach_at(Home home, int2 step, float2 gap, float radius, const Grid *grid) {
    gap *= (float2)(grid->cell_over_h.y, grid->cell_over_h.z);
    float left = radius * radius - gap.x * gap.x - gap.y * gap.y;
    float half_chord = quick_sqrt(at_least(left, 0.0f)) * grid->cells_per_h;
    int first = round_down(home.inside.x - half_chord);
    int last = left > 0.0f ? (int)(home.inside.x + half_chord) : first - 1;
    return (Reach){row_start(wrap_row(home.y + step.x, grid->rows_y, PERIODIC_Y),
                             wrap_row(home.z + step.y, grid->rows_z, PERIODIC_Z), grid),
                   (int)home.column + first, (int)home.column + last};
}

INLINE Reach reach_in_row(Home home, int dy, int dz, const Grid *grid) {
    return reach_at(home, (int2)(dy, dz), (float2)(gap_to_row(dy, home.inside.y), gap_to_row(dz, home.inside.z)), 1.0f, grid);
}

// One of the FAR_ROWS. A periodic axis may have fewer than five rows: each is then taken once, whole.
INLINE Reach reach_in_far_row(Home home, int row, float radius, const Grid *grid) {
    int2 step = (int2)(row / 5, row % 5) - 2, rows = (int2)(PERIODIC_Y ? grid->rows_y : 5, PERIODIC_Z ? grid->rows_z : 5);
    float2 gap = rows < 5 ? (float2)(0.0f) : (float2)(gap_to_row(step.x, home.inside.y), gap_to_row(step.y, home.inside.z));
    Reach reach = reach_at(home, step, gap, radius, grid);
    bool is_repeat = step.x + 2 >= rows.x || step.y + 2 >= rows.y;
    reach.last = min(reach.last, reach.first - 1 + (is_repeat ? 0 : (int)grid->columns));
    return reach;
}

// A reach that passes an end of its row goes on at the other end, as a second run.
INLINE int runs_in(Reach reach, const Grid *grid) {
    return reach.last < reach.first ? 0 : reach.first < 0 || reach.last >= (int)grid->columns ? 2 : 1;
}

INLINE Run run_of(Reach reach, int part, const Grid *grid, global const uint *restrict cell_start) {
    int columns = grid->columns;
    int shift = part == 0 ? 0 : reach.first < 0 ? columns : -columns;
    int first = reach.first + shift, end = reach.last + 1 + shift;
    return (Run){cell_start[reach.row_start + (first > 0 ? first : 0)],
                 cell_start[reach.row_start + (end < columns ? end : columns)]};
}

// Of a reach that passes neither end.
INLINE Run run_within(Reach reach, global const uint *restrict cell_start) {
    return (Run){cell_start[reach.row_start + reach.first], cell_start[reach.row_start + reach.last + 1]};
}
