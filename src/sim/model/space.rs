//! The number of dimensions, and the measures that follow from it. Kernels get it as `DIMENSIONS`.

use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub dimensions: i32,
}

/// That of every scene.
pub const SPACE: Space = Space { dimensions: 3 };

impl Space {
    /// Of a cube.
    pub fn volume(self, side: f64) -> f64 {
        side.powi(self.dimensions)
    }

    /// Of a cube.
    pub fn side(self, volume: f64) -> f64 {
        if self.dimensions == 3 { volume.cbrt() } else { volume.sqrt() }
    }

    /// The volume within `radius` of a point.
    pub fn ball(self, radius: f64) -> f64 {
        self.volume(radius) * if self.dimensions == 3 { 4.0 / 3.0 * PI } else { PI }
    }

    /// Over the ball of radius 1, of a smooth function of the distance from its middle.
    pub fn integral(self, function: impl Fn(f64) -> f64) -> f64 {
        let shell = |radius: f64| f64::from(self.dimensions) * self.ball(radius) / radius;
        integral(1.0, |radius| shell(radius) * function(radius))
    }

    /// The squared distances of the points of a cubic lattice from one of them, out to `reach` along each axis.
    pub fn lattice(self, reach: i32) -> impl Iterator<Item = f64> {
        let side = 2 * reach + 1;
        (0..side.pow(self.dimensions as u32)).map(move |point| {
            let steps = (0..self.dimensions as u32).map(|axis| point / side.pow(axis) % side - reach);
            f64::from(steps.map(|step| step * step).sum::<i32>())
        })
    }
}

/// Of `function` from 0 to `end`, by the midpoint rule.
pub fn integral(end: f64, function: impl Fn(f64) -> f64) -> f64 {
    const POINTS: u32 = 32;
    let width = end / f64::from(POINTS);
    (0..POINTS).map(|point| width * function((f64::from(point) + 0.5) * width)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lattice_sums_a_kernel_as_its_integral_does_in_any_dimension() {
        for space in [2, 3].map(|dimensions| Space { dimensions }) {
            let kernel = |q: f64| (1.0 - q * q).max(0.0).powi(3);
            let sum: f64 = space.lattice(9).map(|squared| kernel(squared.sqrt() / 8.5)).sum();
            assert!((sum / space.volume(8.5) / space.integral(kernel) - 1.0).abs() < 1e-3);
            assert!((space.side(space.volume(0.3)) - 0.3).abs() < 1e-12);
        }
    }
}
