// Where liquid leaves: drains and open faces. The sort then closes the gaps, so slots are used again.
#include "solids/forms.cl"

// To the nearest of them, if that is within h; negative for liquid that has left.
INLINE float distance_to_exit(float3 point, const World *world, const Params *params) {
    float3 low = xyz(params->tank_min), high = xyz(params->tank_max), far = MAXFLOAT;
    float3 to_face = fmin(~PERIODIC & (xyz(params->wall_min) < low) ? point - low : far, ~PERIODIC & (xyz(params->wall_max) > high) ? high - point : far);
    float distance = fmin(fmin(to_face.x, to_face.y), to_face.z);
#if OBJECTS
    for (uint drain = params->solid_count; drain < params->solid_count + params->drain_count; drain++)
        distance = fmin(distance, surface_at(drain, point, 0.0f, false, world, params).distance - world->solids[drain].margin);
#endif
    return distance;
}
