// What makes the pressure's force that of a liquid.
//
// With the pair force (pᵢ + pⱼ) ∇W, particles carry the stress p M, where M = −Σ V r ⊗ ∇W is the kernel's
// moment matrix. Shear makes M anisotropic, so they would resist it in proportion to their pressure, as sand
// does. Each particle's pressure is therefore multiplied by its M⁻¹. That conserves momentum, and angular
// momentum too, since M⁻¹ M is symmetric.
#include "lib/tensor.cl"

// The correction sets in over this range of det M. The eigenvalues' geometric mean is 1 in the bulk, 0.74 in the top
// layer and less in spray. It must reach the top layer, or waves fade.
#define CORRECTED ((float2)(to_the_dimensions(0.55f), to_the_dimensions(0.7f)))

// Where neighbours move past each other at this share of √(p/ρ), the pressure no longer keeps them in order
// and the correction would add energy. It fades from half of this to one and a half.
#define VIOLENT 0.15f

// The same for a pressure that is solved for. It is noisier, so less of it keeps order.
#define VIOLENT_IF_SOLVED 0.1f

// The correction is gone at this Σ slope · misfit: in a hollow, at a radius of about 7 spacings.
#define MOST_MISFIT 0.2f

INLINE float rise_over(float2 range, float value) { return saturated((value - range.x) / (range.y - range.x)); }

// From 0 in spray to 1 in the top layer and below.
INLINE float bulk_of(Tensor moment, const Params *params) { return rise_over(CORRECTED, determinant(moment)); }

// In a hollow or at an edge the images are wrong by a share of the pressure. Corrected liquid bears no shear, so that
// would stir it. The correction therefore fades with their misfit, which leaves more friction than error at any depth.
INLINE float trust_in_images(float misfit, bool is_cornered, const Params *params) {
    return is_cornered ? 0.0f : saturated(1.0f - misfit * params->slope_scale * params->inverse_ro0 * params->spacing * params->spacing / MOST_MISFIT);
}

// p (M⁻¹ − I), as far as it applies. `agitation` is the neighbours' speed toward and away from the particle.
INLINE Tensor correction_of(Tensor moment, float pressure, float agitation, bool is_solved, const Params *params) {
    float violent = is_solved ? VIOLENT_IF_SOLVED : VIOLENT;
    float calm = saturated(1.5f - agitation * native_rsqrt(fabs(pressure) * params->inverse_ro0 + params->layer_energy) / violent);
    // The pressure that surface tension puts on the outermost layers balances the gradient of an energy. Corrected, it
    // would make a drop swing ever more.
    float corrected = pressure - clamp(pressure, 0.0f, params->skin_pressure);
    Tensor inverse = scaled(adjugate(moment), 1.0f / at_least(determinant(moment), CORRECTED.x));
    return scaled((Tensor){inverse.diagonal - 1.0f, inverse.across}, corrected * calm * bulk_of(moment, params));
}
