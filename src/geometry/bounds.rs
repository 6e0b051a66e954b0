use glam::{BVec3, DVec3};

use super::Line;

/// Multiples of this pair fill the unit square more evenly than those of any other.
pub const R2: (f64, f64) = (0.569_840_290_998, 0.754_877_666_247);

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    /// With no points, a box that any union replaces.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let nothing = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(nothing, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The distance from `point` to its farthest corner.
    pub fn farthest_from(self, point: DVec3) -> f64 {
        self.corners().map(|corner| corner.distance(point)).into_iter().fold(0.0, f64::max)
    }

    pub fn corners(self) -> [DVec3; 8] {
        std::array::from_fn(|n| {
            DVec3::select(BVec3::new(n & 1 != 0, n & 2 != 0, n & 4 != 0), self.max, self.min)
        })
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Lines spread evenly over the box, by the R2 sequence (Roberts 2018). Unlike a grid, it does
    /// not line up with thin walls.
    pub fn lines_along(self, axis: usize, count: usize) -> impl Iterator<Item = Line> {
        (0..count).map(move |n| {
            let mut share = DVec3::ZERO;
            share[(axis + 1) % 3] = (0.5 + R2.0 * n as f64).fract();
            share[(axis + 2) % 3] = (0.5 + R2.1 * n as f64).fract();
            Line::along(axis, self.min + share * self.size())
        })
    }

    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    pub fn center(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn volume(self) -> f64 {
        self.size().element_product()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// `None` if the two share no volume.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        (shared.size().min_element() > 0.0).then_some(shared)
    }

    pub fn moved(self, by: DVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }
}
