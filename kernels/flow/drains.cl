// Where liquid leaves: drains and open faces. The sort then closes the gaps, so slots are used again.
#include "solids/forms.cl"

INLINE bool has_left(float3 point, const World *world, const Params *params) {
    int3 beyond = (point < xyz(params->tank_min)) | (point > xyz(params->tank_max));
    bool gone = (beyond.x | beyond.y | beyond.z) != 0;
#if OBJECTS
    for (uint drain = params->solid_count; drain < params->solid_count + params->drain_count; drain++)
        gone |= surface_at(drain, point, 0.0f, false, world, params).distance < world->solids[drain].margin;
#endif
    return gone;
}
