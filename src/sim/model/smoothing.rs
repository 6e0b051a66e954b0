//! Scales the smoothing kernel of `kernels/lib/smoothing.cl` to the lattice of a liquid at rest.

use std::ops::RangeInclusive;

use super::SPACE;

/// h in rest spacings. At 2, still water jitters twice as fast, and a run takes hardly less time.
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
        let mut sums = Self { weight: 0.0, moment: 0.0, slope: -1.0 };
        for q in SPACE.lattice(support as i32).map(|squared| squared.sqrt() / support) {
            let closeness = (1.0 - q).max(0.0);
            sums.weight += wendland(q);
            sums.moment += closeness.powi(3) * q * q / f64::from(SPACE.dimensions);
            sums.slope += closeness.powi(3);
        }
        sums
    }

    /// The rise of the summed density for a small squeeze of the lattice; 1 for a wide support.
    pub fn response(self) -> f64 {
        20.0 * self.moment / self.weight
    }
}

fn wendland(q: f64) -> f64 {
    (1.0 - q).max(0.0).powi(4) * (1.0 + 4.0 * q)
}

/// Σ W in the close packing of the same density, which is every other point of a finer lattice. Particles under
/// pressure come within 0.2% of it.
pub fn close_packed_weight(support: f64) -> f64 {
    let support = support / SPACE.side(0.5);
    let points = SPACE.lattice(support as i32).filter(|squared| squared % 2.0 == 0.0);
    points.map(|squared| wendland(squared.sqrt() / support)).sum()
}
