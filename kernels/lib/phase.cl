// A particle's phase is a float4 of: its mass over `Params.mass`, its viscosity, the number of its liquid,
// and its dye. All particles have the same volume, so the summed density needs no change and has no
// jump at an interface (Solenthaler & Pajarola 2008).
#include "lib/lanes.cl"

INLINE float4 new_phase(float liquid, float dye, global const Liquid *liquids) {
    return (float4)(liquids[(int)liquid].mass_ratio, liquids[(int)liquid].viscosity, liquid, dye);
}

// Without the dye, which a scene of one liquid may have too.
INLINE float4 phase_of(uint i, global const float4 *phase, const Params *params) {
    return SEVERAL_LIQUIDS ? phase[i] : (float4)(1.0f, params->viscosity, 0.0f, 0.0f);
}

// That of a push by the kernel's slopes.
INLINE float3 acceleration_by(float3 push, uint i, global const float4 *phase, const Params *params) {
    return params->slope_scale / phase_of(i, phase, params).x * push;
}
