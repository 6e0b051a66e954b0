//! Scales the smoothing kernel of `kernels/lib/smoothing.cl` to the lattice of a liquid at rest.

use std::ops::RangeInclusive;

/// h in rest spacings. Nearer to 2, a resting lattice acts as an elastic solid.
pub const DEFAULT_SUPPORT: f64 = 2.3;

/// Below it the liquid clumps; above it a step costs over five times as much and gains nothing.
pub const SUPPORT_LIMITS: RangeInclusive<f64> = 2.0..=4.0;

/// Sums over the points of a cubic lattice around one of them, with lengths in units of h.
#[derive(Clone, Copy, Debug)]
pub struct LatticeSums {
    /// Σ W. Dividing by it makes a resting lattice sum to exactly ro0.
    pub weight: f64,
    /// Σ slope · x². Dividing by it makes the gradient of a linear field exact.
    pub moment: f64,
    /// Σ slope over the other points, which bounds the viscous term's fastest rate.
    pub slope: f64,
}

impl LatticeSums {
    /// `support` is h in spacings.
    pub fn new(support: f64) -> Self {
        let reach = support as i32;
        let mut sums = Self { weight: 0.0, moment: 0.0, slope: -1.0 };
        for x in -reach..=reach {
            for y in -reach..=reach {
                for z in -reach..=reach {
                    let q = f64::from(x * x + y * y + z * z).sqrt() / support;
                    let closeness = (1.0 - q).max(0.0);
                    sums.weight += closeness.powi(4) * (1.0 + 4.0 * q);
                    sums.moment += closeness.powi(3) * q * q / 3.0;
                    sums.slope += closeness.powi(3);
                }
            }
        }
        sums
    }

    /// The rise of the summed density for a small squeeze of the lattice; 1 for a wide support.
    pub fn response(self) -> f64 {
        20.0 * self.moment / self.weight
    }
}
