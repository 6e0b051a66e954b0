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

// The correction is gone at this Σ slope · t²/R in a hollow, in 1 / spacings: at a radius of about 7 spacings.
#define HOLLOW 0.2f

INLINE float rise_over(float2 range, float value) { return saturated((value - range.x) / (range.y - range.x)); }

// From 0 in spray to 1 in the top layer and below.
INLINE float bulk_of(Tensor moment, const Params *params) { return rise_over(CORRECTED, determinant(moment)); }

// In a hollow the images are wrong by a share of the pressure that grows with its curvature. Corrected liquid bears no shear,
// so that would stir it. The correction therefore fades with the curvature, which leaves more friction than error at any depth.
INLINE float trust_in_images(float hollow, bool is_in_corner, const Params *params) {
    return is_in_corner ? 0.0f : saturated(1.0f - hollow * params->slope_scale * params->inverse_ro0 * params->spacing / HOLLOW);
}

// p (M⁻¹ − I), as far as it applies. `agitation` is the neighbours' speed toward and away from the particle.
INLINE Tensor correction_of(Tensor moment, float pressure, float agitation, const Params *params) {
    float calm = saturated(1.5f - agitation * native_rsqrt(fabs(pressure) * params->inverse_ro0 + params->layer_energy) / VIOLENT);
    // The pressure that surface tension puts on the outermost layers balances the gradient of an energy. Corrected, it
    // would make a drop swing ever more.
    float corrected = pressure - clamp(pressure, 0.0f, params->skin_pressure);
    Tensor inverse = scaled(adjugate(moment), 1.0f / at_least(determinant(moment), CORRECTED.x));
    return scaled((Tensor){inverse.diagonal - 1.0f, inverse.across}, corrected * calm * bulk_of(moment, params));
}
