// What sets a particle apart from plain liquid. It is a float4 of: its mass over the first liquid's,
// its viscosity, the number of its liquid, and its dye. All particles have the same volume, so the
// summed density needs no change and has no jump at an interface (Solenthaler & Pajarola 2008).
#include "lib/lanes.cl"

// `liquids` has the first three of those, with the surface tension as the third, for each further liquid.
INLINE float3 properties_of(float liquid, global const float4 *liquids, const Params *params) {
    return liquid == 0.0f ? (float3)(1.0f, params->viscosity, params->surface_tension) : liquids[(int)liquid - 1].xyz;
}

INLINE float4 traits_of(uint i, global const float4 *traits, const Params *params) {
    return SEVERAL_LIQUIDS ? traits[i] : (float4)(1.0f, params->viscosity, 0.0f, 0.0f);
}
