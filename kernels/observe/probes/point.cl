// The liquid at a point, summed by a whole work-group.
#include "lib/smoothing.cl"
#include "lib/team.cl"
#include "lib/walls.cl"
#include "observe/probes/frame.cl"
#include "solids/mirror.cl"
#include "step/tank.cl"

// A point that sees less than this share of the rest density is partly dry.
#define WET_AT 0.25f

#define DRY (-MAXFLOAT)

// Solids have no images here, so liquid beside one is sampled this many spacings off it.
#define STAND_OFF 1.0f

INLINE float3 way_off(float4 wall, const Params *params) { return unit(wall.xyz) * at_least(STAND_OFF * params->spacing - wall.w, 0.0f); }

// The velocity and pressure at `wanted`, as Shepard means. Each particle's pressure is carried to the
// point along the hydrostatic gradient (Adami, Hu & Adams 2012), so a wall reads its own pressure.
// On a container's wall, `inward` leads to its inner side. Where there is no liquid, the pressure is DRY.
INLINE float4 liquid_at(float3 wanted, float3 inward, float share_of_kick, NEIGHBOUR_ARGUMENTS, global const Status *status,
                        global const float4 *restrict position, global const float4 *restrict sorted_velocity,
                        global const float4 *restrict velocity, global const float4 *restrict surface,
                        local float4 *shared, const World *world, const Params *params) {
    wanted = into_tank(wanted, 0.0f, params);
    uchar solid = NO_SOLID, other_solid;
    float4 wall = OBJECTS ? locate(wanted + inward, &solid, world, params) : (float4)(0.0f);
    float3 shift = inward + way_off(wall, params);
    wall.xyz = unit(wall.xyz);
    // Out of a corner, one such move leaves it short of each wall.
    float4 there = OBJECTS ? locate(wanted + shift, &other_solid, world, params) : wall;
    if (is_in_corner(there) && dot(unit(there.xyz), wall.xyz) > 0.0f) shift += way_off(there, params);
    float3 point = into_tank(wanted + shift, 0.0f, params);
    float3 gradient = params->ro0 * apparent_gravity(point, (float3)(0.0f), status);
    lanes weight = 0.0f, pressure = 0.0f, uncarried = 0.0f;
    Lanes3 speed = {0.0f, 0.0f, 0.0f};
    SHARE_EACH_NEAR(point, position, pair) {
        Lanes4 before = load_lanes(sorted_velocity, pair.index), other = load_lanes(velocity, pair.index);
        lanes seen = solid == NO_SOLID ? (lanes)(1.0f) : visibility_of(pair.offset, wall, load_lanes(surface, pair.index), params).seen;
        FOR_ITSELF_AND_EACH_IMAGE(point, params, image) {
            Lanes3 offset = add_scaled(pair.offset, 1.0f, broadcast(image.position - point));
            lanes share = pair.distance_squared < grid.h_squared ? seen * smoothing(dot3(offset, offset), params) : (lanes)(0.0f);
            float3 scale = image.flip * image.slip;
            weight += share;
            uncarried += share * pair.w * other.w * other.w;
            pressure += share * (pair.w * other.w * other.w + dot3(pair.offset, broadcast(gradient)));
            speed = add_scaled(speed, share * share_of_kick, (Lanes3){scale.x * other.x, scale.y * other.y, scale.z * other.z});
            speed = add_scaled(speed, share * (1.0f - share_of_kick), (Lanes3){scale.x * before.x, scale.y * before.y, scale.z * before.z});
        }
    }
    float3 motion = team_sum(total3(speed), shared);
    float3 sums = team_sum((float3)(total(weight), total(pressure), total(uncarried)), shared);
    float wet = fmin(params->density_scale * sums.x * params->inverse_ro0 / WET_AT, 1.0f);
    // Carried to a point above the liquid, the pressure would be below that of any particle there.
    float at_point = at_least(sums.y - sums.x * dot(shift, gradient), fmin(sums.z, 0.0f));
    return sums.x > 0.0f ? (float4)(motion, wet * at_point) / sums.x : (float4)(DRY);
}

#define LIQUID_AT(probe, point, share_of_kick)                                                                                     \
    liquid_at(point, rotate_by(quaternion(frame_of(probe, 0.0f, &world).rotation), xyz((probe)->inward)), share_of_kick, PASS_NEIGHBOURS, \
              status, position, sorted_velocity, velocity, surface, shared, &world, &params)
