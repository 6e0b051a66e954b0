// Force and torque probes read the books of `solids/impulses.cl`. Each sums its impulse from one row to the next.
#include "lib/team.cl"
#include "observe/probes/frame.cl"
#include "solids/impulses.cl"
#include "solids/mover.cl"

// One work-group, after each step.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void follow_forces(PROBE_ARGUMENTS, uint probe_count) {
    // The impulse, its moment, and the impulse with the films', which have no place.
    local Vec3 on_tank[3];
    const World world = WORLD;
    uint tank = params.solid_count;
    // Free bodies empty their own books.
    gather_books(tank + 1, false, &world, &params);
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_IN_TEAM(solid, tank) if (!is_free(solid, &world)) take_load(solid, &world, &params);
    if (get_local_id(0) == 0) {
        Load load = empty_book(tank, tank_radius(&params), &world, &params);
        on_tank[0] = vec3(load.impulse), on_tank[1] = vec3(load.moment);
        for (uint body = 0; body < tank; body++) load.impulse += status->kick * xyz(bodies[body].film_on_tank);
        on_tank[2] = vec3(load.impulse);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    FOR_EACH_IN_TEAM(number, probe_count) {
        global const Probe *probe = &probes[number];
        if (probe->kind != PROBE_FORCE && probe->kind != PROBE_TORQUE) continue;
        float3 impulse = xyz(on_tank[2]), moment = xyz(on_tank[1]) - cross(xyz(probe->at), xyz(on_tank[0]));
        if (probe->solid != NO_SOLID) {
            global const Body *body = &bodies[probe->solid];
            impulse = xyz(body->impulse) + status->kick * xyz(body->film_force);
            moment = xyz(body->moment) + status->kick * xyz(body->film_torque);
        }
        float3 taken = rotate_by(quaternion(status->tank.pose.rotation), probe->kind == PROBE_FORCE ? impulse : moment);
        loads[2 * number] += (float4)(taken, status->kick);
        loads[2 * number + 1] = (float4)(taken / status->kick, 1.0f);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_IN_TEAM(solid, tank) bodies[solid].impulse = bodies[solid].moment = vec3((float3)(0.0f));
}

// `loads` has a probe's impulse and the seconds since the last row, and then the last step's load. The last `rewind`
// seconds of that step are left for the next row.
INLINE float3 take_mean_load(global float4 *loads, float rewind) {
    float4 left = fmin(rewind, loads[0].w) * loads[1], taken = loads[0] - left;
    loads[0] = left;
    // What a difference leaves of much less than its parts is rounding.
    return taken.w > 0x1p-10f * left.w ? taken.xyz / taken.w : loads[1].xyz;
}
