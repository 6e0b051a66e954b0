// The ways to look at the liquid. None of them changes it.
#include "observe/field.cl"
#include "lib/team.cl"
#include "lib/phase.cl"

// Writes the vertex buffer that GL draws: the position, and the value that colours the particle.
kernel void write_vertices(SAMPLE_ARGUMENTS, uint field, global const float4 *phase, global float4 *restrict vertices) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    Sample particle = SAMPLE(i);
    float liquid_and_dye = phase ? phase[i].z + 0.99f * saturated(phase[i].w) : 0.0f;
    if (phase) particle.density *= phase[i].x;
    vertices[i] = (float4)(xyz(particle.position), field == FIELD_LIQUID ? liquid_and_dye : field_of(particle, field));
}

kernel void write_samples(SAMPLE_ARGUMENTS, uint first, uint count, global const float4 *phase, global Sample *restrict samples) {
    uint n = get_global_id(0);
    if (n >= count) return;
    Sample particle = SAMPLE(first + n);
    if (phase) particle.density *= phase[first + n].x;
    samples[n] = particle;
}

// Each work-group's sums over its stretch of the particles, for each particle's mass.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void summarise(SAMPLE_ARGUMENTS, global const float4 *phase, global Totals *restrict totals) {
    local float4 shared[TEAM_SIZE];
    float4 energies = 0.0f;
    float3 loads = 0.0f, turning = 0.0f;
    uint stretch = status->count / get_num_groups(0) + 1, first = stretch * get_group_id(0), end = min(first + stretch, status->count);
    for (uint i = first + get_local_id(0); i < end; i += TEAM_SIZE) {
        Sample particle = SAMPLE(i);
        float3 place = xyz(particle.position), speed = xyz(particle.velocity);
        float mass = phase_of(i, phase, &params).x, squeeze = particle.density * params.inverse_ro0 - 1.0f;
        // What the free surface's density lacks is no stretch.
        float strain = at_least(squeeze, fmin(particle.pressure * params.inverse_ro0 / params.k, 0.0f));
        energies = combine(energies, (float4)(0.5f * mass * length_squared(speed), mass * potential_of(particle, &params),
                                              0.5f * params.k * strain * strain, length_squared(speed)));
        loads += (float3)(at_least(squeeze, 0.0f), fabs(particle.pressure), 0.5f * length_squared(velocity[i].xyz));
        turning += mass * cross(place, speed);
    }
    energies = team_combine(energies, shared);
    loads = team_sum(loads, shared);
    turning = team_sum(turning, shared);
    if (get_local_id(0) == 0) totals[get_group_id(0)] = (Totals){energies.x, energies.y, energies.z, energies.w, loads.x, loads.y, loads.z, vec3(turning)};
}
