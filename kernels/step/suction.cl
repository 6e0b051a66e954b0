// Where the pressure may be negative, and what keeps the particles in order there.
#include "lib/walls.cl"
#include "neighbours/map.cl"
#include "solids/mirror.cl"
#include "solids/mover.cl"
#include "step/correction.cl"

// A particle is at a free surface where the eigenvalues of M are less than this, in their geometric mean.
#define FREE_SURFACE 0.85f

// The share of the second layer's neighbours that are in the top layer.
#define BELOW_THE_TOP 0.2f

// The shift's speed over the agitation, and its most in one step, in spacings: beyond that it would overshoot.
#define SHIFT_RATE 12.0f
#define MOST_SHIFT 0.15f

// Beside a solid, suction turns the images' errors into jitter. The filter is this many times as strong there.
#define FILTER_UNDER_SUCTION 4.0f

// In a corner of the solids, one image stands for several. That gives the right density but a flat M, so there the
// density stands in for M's eigenvalues.
INLINE bool is_at_free_surface(Tensor moment, float density, bool is_cornered, const Params *params) {
    return is_cornered ? density < FREE_SURFACE * params->ro0 : determinant(moment) < to_the_dimensions(FREE_SURFACE);
}

// Between a free body and something else the density falls short, which is no suction: real liquid seeps in there,
// where no particle fits (see `physics/film.cl`).
INLINE bool is_in_crevice(float3 point, float4 surface, uint solid, const World *world, const Params *params) {
    return is_free(solid, world) && (is_in_corner(surface) || walls_near(point, params).axes != 0);
}

// Where the images are poor the density falls short too, and would give any suction at all. Amid liquid under pressure it may
// have none. Amid suction a void would then grow there, so it may have this many times the highest pressure that the
// stiffness is set for. That sets in as the neighbours' mean pressure falls below the second share of the same.
#define POOR_SUCTION 3.0f
#define SETS_IN_BELOW 0.03f

INLINE float most_suction_with_poor_images(uint i, NEIGHBOUR_ARGUMENTS, global const float4 *restrict position, const Params *params) {
    lanes weight = 0.0f, pressure = 0.0f;
    float3 here = position[i].xyz;
    FOR_EACH_NEIGHBOUR(i, here, here, position, pair) {
        lanes share = pair.distance_squared < grid.h_squared ? (lanes)(1.0f) : (lanes)(0.0f);
        weight += share;
        pressure += share * pair.w;
    }
    float highest = params->ro0 * params->specific_energy, around = params->ro0 * params->ro0 * total(pressure) / total(weight);
    return fmin(POOR_SUCTION * highest * saturated(1.0f - around / (SETS_IN_BELOW * highest)), params->air_pressure);
}

// A gap that opens within the liquid holds no air, so suction goes on acting there and closes it. Air reaches
// only those particles at a free surface that had it in the last step, or have a neighbour that did. At the start all do.
// It does not pass a thin wall, even in part.
INLINE bool stays_airless(uint i, bool is_beside_solid, NEIGHBOUR_ARGUMENTS, global const float4 *restrict position,
                          global const float4 *restrict surface, global const float *restrict airless, const Params *params) {
    if (airless[i] == 0.0f) return false;
    float3 here = position[i].xyz;
    FOR_EACH_NEIGHBOUR(i, here, here, position, pair) {
        lanes seen = is_beside_solid ? visibility_of(pair.offset, surface[i], load_lanes(surface, pair.index), params).seen : (lanes)(1.0f);
        if (any_lane(pair.distance_squared < grid.h_squared && seen == 1.0f && load_floats(airless + pair.index) == 0.0f)) return false;
    }
    return true;
}

// Just below a free surface the summed density still falls short, which is no suction. So the second layer may have
// only one layer's weight of it, and a particle more as fewer of its neighbours are `at_air`.
INLINE float least_pressure_among(float at_air, const Params *params) {
    return -params->ro0 * params->layer_energy * BELOW_THE_TOP / at_least(at_air, 1e-9f);
}

// From 0 near a free surface to 1 within the liquid. Near one `offsets`, which is −Σ ∇W, points to the air; within,
// it is 0 where the particles lie evenly.
INLINE float depth_of(float least_pressure, const Params *params) {
    return rise_over((float2)(5.0f, 25.0f), -least_pressure * params->inverse_ro0 / params->layer_energy);
}

// A uniform pressure pushes along `offsets`. That keeps particles in order, but suction would make them clump, so this
// takes it out (Sun, Colagrossi, Marrone, Antuono & Zhang 2018). Here the neighbours take its reaction, which conserves momentum.
INLINE float3 against_clumping(float own_pressure, float3 offsets, float depth) { return -2.0f * depth * fmin(own_pressure, 0.0f) * offsets; }

// They then need another way to stay in order: they are moved along `offsets` as fast as the flow disorders them.
INLINE float3 shift_of(float3 offsets, float agitation, float depth, float step, const Params *params) {
    float reach = depth * fmin(SHIFT_RATE * agitation * step, MOST_SHIFT * params->spacing);
    return reach * no_longer_than(params->spacing * params->slope_scale * params->inverse_ro0 * offsets, 1.0f / 3.0f);
}
