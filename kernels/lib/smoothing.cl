// The Wendland C2 kernel (Wendland 1995), unscaled: the host normalises it for the rest lattice.
#include "lib/lanes.cl"

// 1 − r/h inside the support and 0 outside.
INLINE lanes closeness(lanes distance, const Params *params) {
#if LANES == 1
    return rest_after(distance, params->inverse_h);
#else
    return positive_part(1.0f - distance * params->inverse_h);
#endif
}

// W ∝ (1 − q)⁴ (1 + 4q)
INLINE lanes smoothing(lanes distance_squared, const Params *params) {
    lanes t = closeness(fast_sqrt(distance_squared), params);
    return (t * t) * (t * t) * (5.0f - 4.0f * t);
}

// ∇W ∝ −(1 − q)³ · offset
INLINE lanes smoothing_slope(lanes distance, const Params *params) {
    lanes t = closeness(distance, params);
    return t * t * t;
}

// Brings a gradient of `smoothing` to the scale of `smoothing_slope` × offset.
#define SLOPE_PER_SMOOTHING(params) ((params)->h * (params)->h / 20.0f)

// The viscous terms take each neighbour's volume as that at rest. Where a soft liquid is squeezed far beyond that,
// they would add up to more than a step can take, and are scaled by this.
INLINE float relief_of(float density, const Params *params) {
    float share = 1.1f * params->ro0 / at_least(density, 1.1f * params->ro0);
    return density > 1.1f * params->ro0 ? share * share : 1.0f;
}

// ro0² / ρᵢρⱼ. The summed density falls short at a free surface, where the liquid is no thinner.
INLINE lanes pair_volumes(float density, lanes other, const Params *params) {
    return native_divide((lanes)(params->ro0 * params->ro0 / at_least(density, params->ro0)), params->ro0 + positive_part(other - params->ro0));
}
