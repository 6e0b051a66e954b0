// A pressure probe responds like a critically damped gauge. The solver's sound is far slower than
// water's, so ringing on the scale of a few h is the method's own.
#include "observe/probes/point.cl"

// The time constant of each of its two stages, in times that sound takes to cross h.
#define GAUGE_LAG 3.0f

// A work-group to a probe. `steps` have passed since the last call; with 0 it starts afresh.
__attribute__((reqd_work_group_size(TEAM_SIZE, 1, 1)))
kernel void follow_pressure(PROBE_ARGUMENTS, uint steps) {
    local float4 shared[TEAM_SIZE];
    const World world = WORLD;
    uint number = get_group_id(0);
    if (probes[number].kind != PROBE_PRESSURE) return;
    float pressure = LIQUID_AT(&probes[number], xyz(frame_of(&probes[number], 0.0f, &world).position), 1.0f).w;
    if (get_local_id(0) > 0) return;
    if (pressure == DRY) pressure = 0.0f;
    float pace = steps * fmin(status->drift, params.sound_step) * sqrt(params.k) * params.inverse_h / GAUGE_LAG;
    float share = steps == 0 ? 1.0f : 1.0f - exp(-pace);
    float first = mix(gauges[number].x, pressure, share);
    gauges[number] = (float2)(first, mix(gauges[number].y, first, share));
}
