// Where the pressure may be negative, and what keeps the particles in order there.
#include "lib/walls.cl"
#include "neighbours/map.cl"
#include "solids/impulses.cl"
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

// Of the sum of the slopes along a solid or away from it, in 1 / spacings. The top layer has about 0.45.
#define OPEN_SIDE 0.3f

// The suction that a uniform pressure makes up for is this many times a particle's own. What is left over keeps order.
#define OVER_SUCTION 1.5f

// Images that have less trust than this are poor.
#define POOR_IMAGES 0.5f

// A particle with poor images may have this many times the suction of its neighbours.
#define OVER_NEIGHBOURS 1.25f

// Suction turns their errors into jitter, so the filter is then this many times as strong.
#define FILTER_WITH_POOR_IMAGES 4.0f

// The most that the wall's grip accelerates the layer beside it, over the scene's specific energy for each metre of liquid.
#define GRIP 0.2f

// For how long a step's forces act. Before the run, `step/settle.cl` has drifts with no kick, and takes half of one.
INLINE float pushing_time(global const Status *status) { return fmax(status->kick, 0.5f * status->drift); }

INLINE float3 in_spacings(float3 offsets, const Params *params) { return params->spacing * params->slope_scale * params->inverse_ro0 * offsets; }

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

// A fill leaves gaps of less than a spacing along a solid, and these hold no air if the liquid has another
// surface. In a sealed vessel they must, or it would start under suction. Beside one, `offsets` (see below) points
// at the solid; at a free surface it points along the solid or away, unless there is little liquid at all.
INLINE bool lies_against_solid(float3 offsets, float density, float4 surface, const Params *params) {
    float3 normal = unit(surface.xyz), open = offsets - fmin(dot(offsets, normal), 0.0f) * normal;
    return surface.w < params->spacing && density > 0.5f * params->ro0 && length_squared(in_spacings(open, params)) < OPEN_SIDE * OPEN_SIDE;
}

// Where the images are poor the density falls short too. A particle's own suction would then draw liquid in for ever, so
// it goes by the mean pressure of the neighbours that are clear of the wall.
// A layer's weight more lets suction set in.
INLINE float most_suction_with_poor_images(uint i, NEIGHBOUR_ARGUMENTS, global const float4 *restrict position,
                                           global const float4 *restrict surface, const Params *params) {
    lanes weight = 0.0f, pressure = 0.0f;
    float3 here = position[i].xyz;
    FOR_EACH_NEIGHBOUR(i, here, here, position, pair) {
        lanes clear = at_most(load_lanes(surface, pair.index).w * params->inverse_h, 1.0f);
        lanes share = pair.distance_squared < grid.h_squared ? (clear * clear) * (clear * clear) : (lanes)(0.0f);
        weight += share;
        pressure += share * pair.w;
    }
    float around = params->ro0 * params->ro0 * total(pressure) / total(weight);
    return clamp(params->ro0 * params->layer_energy - OVER_NEIGHBOURS * around, 0.0f, params->air_pressure);
}

// Poor images push the layer at the wall along it, by some percent of the pressure's gradient. Under pressure the uncorrected
// particles' own friction holds that (see `trust_in_images`). Under suction they have none, so the wall has a static friction,
// which lets go of liquid that slides faster than it would fall through a layer or two.
// Returns the particle's velocity after a `step` of it. `mass` is over `Params.mass`.
INLINE float3 gripped(float3 velocity, uint i, float mass, float3 point, float4 surface, uint solid, float step, const World *world, const Params *params) {
    float3 lag = surface_velocity(solid, point, surface, world, params) - velocity;
    float share = saturated(1.5f - surface.w / params->spacing) * saturated(2.0f - native_sqrt(length_squared(lag) / params->layer_energy));
    float3 change = no_longer_than(lag, GRIP * share * step * params->layer_energy / params->spacing);
    push_back(solid, i, point, mass * change, surface.xyz, 0.0f, 0.0f, world, params);
    return velocity + change;
}

// Positive if two particles' walls face within 60° of each other, or one has none. Then no thin wall lies between them.
INLINE lanes faces_alike(float4 own, Lanes4 other) {
    Lanes3 normal = {other.x, other.y, other.z};
    return dot3(broadcast(unit(own.xyz)), normal) - 0.5f * fast_sqrt(square_of(normal)) + 1e-6f;
}

// A gap that opens within the liquid holds no air, so suction goes on acting there and closes it. Air reaches
// only those particles at a free surface that had it in the last step, or have a neighbour that did. At the start all do.
// It does not pass a thin wall, even in part.
INLINE bool stays_airless(uint i, bool is_beside_solid, NEIGHBOUR_ARGUMENTS, global const float4 *restrict position,
                          global const float4 *restrict surface, global const float *restrict airless, const Params *params) {
    if (airless[i] == 0.0f) return false;
    float3 here = position[i].xyz;
    FOR_EACH_NEIGHBOUR(i, here, here, position, pair) {
        lanes is_open = is_beside_solid ? faces_alike(surface[i], load_lanes(surface, pair.index)) : (lanes)(1.0f);
        if (any_lane(pair.distance_squared < grid.h_squared && is_open > 0.0f && load_floats(airless + pair.index) == 0.0f)) return false;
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

// A uniform pressure pushes along `offsets`, which keeps particles in order. Suction would make them clump, and open any gap
// as if it held air. So a particle adds the push of a uniform pressure that outweighs its suction
// (after Sun, Colagrossi, Marrone, Antuono & Zhang 2018).
typedef struct {
    float pressure;
    // The share of that push whose reaction the neighbours take, which conserves momentum. Beside a solid, or a gap among solids, they
    // would undo it, since it is the same for all of them; there the far side takes the reaction.
    float shared;
    // Near a vacuum the added pressure is the air's for all particles. They then count from the vacuum, and behave as
    // liquid under the open air does: this is what they add for that.
    float gauge;
    bool is_at_vacuum;
} Ordering;

// With poor images, `allowed` is the suction that the particle may have, and stands for its own. Else it is 0.
// It `is_at_edge` beside a solid or such a gap. Only solids hold a gap open, so liquid without any keeps its momentum exactly.
INLINE Ordering ordering_of(float pressure, float allowed, float depth, bool is_at_edge, bool is_solved, const Params *params) {
    // A solve's step is too long for an explicit pressure, which would add energy. There the push only makes up for the suction.
    if (is_solved) return (Ordering){depth * at_least(-pressure, 0.0f), is_at_edge ? 0.0f : 1.0f, 0.0f, false};
    float wanted = allowed > 0.0f ? allowed : OVER_SUCTION * at_least(-pressure, 0.0f);
    if (wanted > 0.0f && wanted >= params->air_pressure)
        return (Ordering){depth * params->air_pressure, 0.0f, depth * params->air_pressure, pressure <= -params->air_pressure};
    return (Ordering){depth * wanted, is_at_edge ? 0.0f : 1.0f, 0.0f, false};
}

// Where the pressure is too low for that, they are also moved along `offsets` as fast as the flow disorders them.
INLINE float3 shift_of(float3 offsets, float agitation, float depth, float step, const Params *params) {
    float reach = depth * fmin(SHIFT_RATE * agitation * step, MOST_SHIFT * params->spacing);
    return reach * no_longer_than(in_spacings(offsets, params), 1.0f / 3.0f);
}
