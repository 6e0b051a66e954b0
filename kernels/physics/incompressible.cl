// Divergence-free SPH (Bender & Koschier 2017). One solve finds the pressure that stops the velocities
// squeezing the liquid; after the other forces, another finds that which keeps the next density.
// Both iterate `find_pressure` and `push_apart`. The host enqueues the most that a step may need, and
// those after convergence return at once.
#define PRESSURE_ONLY 1
#include "step/forces.cl"
#include "step/integrate.cl"
#include "lib/team.cl"
#include "solids/added_mass.cl"

// A solve starts from this share of its last pressure. More would feed the slow modes that it does not reach.
#define WARM_START 0.5f

// No mode answers a pressure more strongly than this over k · sound_step². The explicit step's limit shows about 2.5, in still water.
#define STRONGEST_MODE 3.4f

// Of the iteration's momentum. With less, some modes overshoot enough to flip from step to step.
#define NU 0.75f

// In shares of the allowed compression: a solve has converged below the first, and has room to spare below the second.
#define CONVERGED 0.8f
#define AT_EASE 0.55f

// The planned stiffness rises by this share in a step that needed more, and falls by that as sound crosses the liquid.
#define STIFFENING 0.05f
#define RELAXING 0.1f
#define LEAST_STIFFNESS_RATIO 0.1f

// Above this share of the allowed compression, each step is this much of the one before.
#define SHORTENS_AT 0.87f
#define SHORTENING 0.93f

// The free surface, where the density is less than this share of ro0, may close up.
#define SURFACE_DENSITY 0.9f

// The mean compression is that of so many particles, summed in fixed point so that runs repeat.
#define SAMPLES 4096u
#define TALLY_STEPS 256.0f
#define MOST_TALLIED 2048.0f

#define SOLVE_ARGUMENTS const Solver solver, global uint *tallies, uint solve, uint iteration

INLINE void tally(float compression, uint i, global uint *sum, uint count, Solver solver) {
    if (compression > 0.0f && mul_hi(i * 2654435769u, count) < SAMPLES)
        atomic_add(sum, (uint)(TALLY_STEPS * fmin(compression / solver.compression, MOST_TALLIED) + 0.5f));
}

// Place 0 has the compression as it is, and each other what an iteration predicted before its own push.
INLINE global uint *tally_of(global uint *tallies, uint solve, uint iteration) { return tallies + 2 * iteration + solve; }

INLINE float share_of_allowed(uint sum, global const Status *status) { return sum / (TALLY_STEPS * clamp(status->count, 1u, SAMPLES)); }

// To its slowest modes, n iterations make the liquid n (n + 2ν) times as stiff as one unit. A solve takes
// enough for the stiffness that has lately been needed: a count that came and went would shake the pressure.
typedef struct {
    uint iterations;
    float gain;  // p/ρ² for each unit of compression.
} Plan;

INLINE Plan plan_of(global const Status *status, const Params *params) {
    float steps = status->kick / params->sound_step, stiffness_ratio = (1.0f - WARM_START) * status->stiffness_ratio * (2.0f * NU + 0.5f);
    float iterations = floor(sqrt(NU * NU + STRONGEST_MODE * stiffness_ratio * steps * steps) - NU) + 1.0f;
    return (Plan){(uint)iterations, stiffness_ratio * params->k * params->inverse_ro0 / (iterations * (iterations + 2.0f * NU))};
}

// Whether an iteration pushes. One that does not has found that the push before was enough.
INLINE bool is_due(uint iteration, global uint *tallies, uint solve, global const Status *status, const Params *params) {
    uint planned = solve == SOLVE_DENSITY ? plan_of(status, params).iterations : 1;
    return iteration <= planned || share_of_allowed(*tally_of(tallies, solve, iteration), status) > CONVERGED;
}

// The state holds the whole pressure, and the share of it that the divergence solve found. `changes` is each
// position, with the change of pressure that `push_apart` is to apply. The density solve's first push is
// left to the forces, which also apply the correction of the whole pressure.
kernel void start_solves(const Params params, global const Status *status, global uint *tallies, uint tally_count,
                         global const float4 *restrict position, global const float *restrict sorted_divergence_share,
                         global float2 *restrict pressures, global float4 *restrict changes, global Sources *restrict sources) {
    uint i = get_global_id(0);
    if (i < tally_count) tallies[i] = 0;
    if (i >= status->count) return;
    float share = sorted_divergence_share[i];
    float2 start = WARM_START * position[i].w * (float2)(share, 1.0f - share);
    pressures[i] = start;
    changes[i] = (float4)(position[i].xyz, start.x);
    store_pressure(i, start.y, sources, &params);
}

#define PREDICTION_ARGUMENTS                                                                                       \
    const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, SOLVE_ARGUMENTS, WORLD_ARGUMENTS,      \
        global float4 *restrict changes, global float4 *velocity, global const float4 *restrict surface,          \
        global const uchar *restrict nearest_solid, global const uint *restrict id, global float4 *restrict predicted, global float *restrict pressures

// Where the particle will be after the step, and how far from the solid beside it. The solves sum the density
// there: the linear prediction of the paper would miss more than the stiffest settings allow.
INLINE float4 predict(float3 point, float3 speed, uint i, float step, global const float4 *restrict surface,
                      global const uchar *restrict nearest_solid, global const uint *restrict id, const World *world, const Params *params) {
    float margin = contact_margin(id[i], params), to_solid = 1e3f * params->h;
    if (OBJECTS && nearest_solid[i] != NO_SOLID) {
        float4 wall = surface[i];
        to_solid = wall.w + step * dot(speed - surface_velocity(nearest_solid[i], point, wall, world, params), wall.xyz);
        float short_by = at_least(fmin(margin, wall.w) - to_solid, 0.0f);
        to_solid += short_by;
        point += short_by * wall.xyz;
    }
    return (float4)(into_tank(point + step * speed, margin, params), to_solid);
}

#define PREDICT(speed) predict(changes[i].xyz, speed, i, status->kick, surface, nearest_solid, id, &world, &params)

kernel void predict_all(PREDICTION_ARGUMENTS) {
    uint i = get_global_id(0);
    const World world = WORLD;
    if (i < status->count && is_due(iteration - 1, tallies, solve, status, &params)) predicted[i] = PREDICT(velocity[i].xyz);
}

// A Jacobi iteration, with the momentum of the ν-method (Brakhage 1987; Hanke 1991). That
// makes the count grow with the root of the stiffness, and still damps the fastest modes at every count.
kernel void find_pressure(PREDICTION_ARGUMENTS, global const float2 *restrict pressure_range) {
    uint i = get_global_id(0);
    if (i >= status->count || !is_due(iteration - 1, tallies, solve, status, &params)) return;
    float3 here = changes[i].xyz;
    float4 next = predicted[i];
    lanes sum = 0.0f;
    if (OBJECTS && nearest_solid[i] != NO_SOLID) {
        FOR_ITSELF_AND_EACH_IMAGE(next.xyz, &params, image) {
            float4 wall = (float4)(image.flip * surface[i].xyz, next.w);
            FOR_EACH_NEIGHBOUR(i, here, image.position, predicted, pair) {
                Lanes4 other = load_lanes(surface, pair.index);
                other.w = pair.w;
                sum += visibility_of(pair.offset, wall, other, &params).seen * with_image(pair, wall, other, &params);
            }
        }
    } else {
        FOR_ITSELF_AND_EACH_IMAGE(next.xyz, &params, image) {
            FOR_EACH_NEIGHBOUR(i, here, image.position, predicted, pair) sum += smoothing(pair.distance_squared, &params);
        }
    }
    float present = velocity[i].w * params.inverse_ro0 - 1.0f;
    float compression = params.density_scale * params.inverse_ro0 * total(sum) - 1.0f;
    // Where the pressure has a limit, the compression is not tallied: no iteration can mend it.
    float per_pressure = params.inverse_ro0 * params.inverse_ro0;
    float pressure = pressures[2 * i + solve], most = pressure_range[i].y, least = pressure_range[i].x;
    // Under suction that could still grow, a stretch counts as much.
    bool is_held = pressure < 0.0f && pressure > 0.5f * least * per_pressure;
    if (solve == SOLVE_DIVERGENCE) compression = present > SURFACE_DENSITY - 1.0f ? compression - present : fmin(compression - present, 0.0f);
    else if (iteration == 1 && most == MAXFLOAT) tally(is_held ? fabs(present) : present, i, tally_of(tallies, solve, 0), status->count, solver);
    if (most == MAXFLOAT) tally(is_held ? fabs(compression) : compression, i, tally_of(tallies, solve, iteration), status->count, solver);

    float n = iteration;
    float share = (2.0f * n + 2.0f * NU - 1.0f) / ((n + 2.0f * NU - 1.0f) * (2.0f * n + 4.0f * NU - 1.0f));
    float momentum = (n - 1.0f) * (2.0f * n - 3.0f) / (2.0f * n + 2.0f * NU - 3.0f);
    float change = share * (4.0f * (n + NU - 1.0f) * plan_of(status, &params).gain * compression + momentum * changes[i].w);
    changes[i].w = clamp(pressure + change, least * per_pressure, 0.5f * most * per_pressure) - pressure;
}

kernel void push_apart(PREDICTION_ARGUMENTS, global const float4 *phase) {
    uint i = get_global_id(0);
    if (i >= status->count || !is_due(iteration, tallies, solve, status, &params)) return;
    const World world = WORLD;
    float4 motion = velocity[i];
    Sums sums = sum_forces(i, status->kick, 1.0f, PASS_NEIGHBOURS, changes, 0, surface, nearest_solid, phase, status, &world, &params);
    motion.xyz += status->kick * acceleration_by(sums.push, i, phase, &params);
    velocity[i] = motion;
    if (iteration > 0) pressures[2 * i + solve] += changes[i].w;
    predicted[i] = PREDICT(motion.xyz);
}

// Free bodies take part in each iteration: a light one that answered a step late would be unstable.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void push_bodies(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status, SOLVE_ARGUMENTS, WORLD_ARGUMENTS) {
    const World world = WORLD;
    uint count = is_due(iteration, tallies, solve, status, &params) ? params.solid_count : 0;
    gather_books(count, true, &world, &params);
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_IN_TEAM(body, count) {
        if (!is_free(body, &world)) continue;
        Load load = take_load(body, &world, &params);
        // The step's first load has the drift's impacts too.
        if (iteration == 0) set_inertia(body, load, &world);
        float4 axes = principal_axes(body, &world);
        Mover mover = mover_of(body, &world);
        apply(&mover, rotate_by(axes, load.impulse), rotate_by(axes, load.moment));
        store(&mover, body, &world);
    }
}

// What this step's iterations say of the next one's stiffness and length.
INLINE void review_solves(global Status *status, global uint *tallies, Solver solver, const Params *params) {
    uint planned = plan_of(status, params).iterations, used = 0;
    while (used < solver.most_iterations && is_due(used + 1, tallies, SOLVE_DENSITY, status, params)) used++;
    float compression = share_of_allowed(*tally_of(tallies, SOLVE_DENSITY, 0), status);
    if (used > planned) status->stiffness_ratio *= 1.0f + STIFFENING;
    else if (compression < AT_EASE) status->stiffness_ratio *= 1.0f - RELAXING * params->per_crossing * planned;
    status->stiffness_ratio = clamp(status->stiffness_ratio, LEAST_STIFFNESS_RATIO, solver.most_stiffness_ratio);
    status->iterations = used;
    // What the solve cannot predict, such as the impact of spray, falls with the step.
    if (compression > SHORTENS_AT && status->kick > params->sound_step)
        atomic_max(&status->fastest, as_uint(params->max_move / (SHORTENING * status->kick)));
}

kernel void finish_solves(const Params params, global Status *status, const Solver solver, global uint *tallies,
                          global const float2 *restrict pressures, global float4 *restrict position, global float4 *restrict velocity,
                          global float *restrict divergence_share, global Sources *restrict sources) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    if (i == 0) review_solves(status, tallies, solver, &params);
    float pressure = pressures[i].x + pressures[i].y;
    position[i].w = pressure;
    store_pressure(i, pressure, sources, &params);
    // Never all of it: the forces take a particle with no pressure to be at the air.
    divergence_share[i] = pressure != 0.0f ? clamp(pressures[i].x / pressure, 0.0f, 0.9f) : 0.0f;
    velocity[i].xyz = kick(position[i].xyz, velocity[i].xyz, (float3)(0.0f), status, &params);
}
