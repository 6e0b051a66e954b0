// The ways to look at the liquid. None of them changes it.
#include "lib/sample.cl"
#include "lib/team.cl"
#include "liquids/traits.cl"

// Writes the vertex buffer that GL draws: the position, and the value that colours the particle.
kernel void write_vertices(SAMPLE_ARGUMENTS, uint field, uint has_traits, global const float4 *traits, global float4 *restrict vertices) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    Sample particle = SAMPLE(i);
    float tint = has_traits ? traits[i].z + 0.99f * clamp(traits[i].w, 0.0f, 1.0f) : 0.0f;
    if (has_traits) particle.density *= traits[i].x;
    vertices[i] = (float4)(xyz(particle.position), field == FIELD_LIQUID ? tint : field_of(particle, field));
}

kernel void write_samples(SAMPLE_ARGUMENTS, uint first, uint count, global Sample *restrict samples) {
    uint n = get_global_id(0);
    if (n < count) samples[n] = SAMPLE(first + n);
}

// Each work-group's sums of compression, speed² and −g·x by mass, and its greatest speed².
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void summarise(SAMPLE_ARGUMENTS, global const float4 *traits, global float4 *restrict totals) {
    local float4 shared[TEAM_SIZE];
    float4 mine = 0.0f;
    for (uint i = get_global_id(0); i < status->count; i += get_global_size(0)) {
        Sample particle = SAMPLE(i);
        float speed_squared = length_squared(xyz(particle.velocity)), inertia = traits_of(i, traits, &params).x;
        mine = combine(mine, (float4)(at_least(particle.density / params.ro0 - 1.0f, 0.0f), inertia * speed_squared,
                                      -inertia * dot(xyz(params.gravity), xyz(particle.position) - xyz(params.tank_min)), speed_squared));
    }
    mine = team_combine(mine, shared);
    if (get_local_id(0) == 0) totals[get_group_id(0)] = mine;
}
