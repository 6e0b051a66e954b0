//! A line, and the stretches of it that lie in simple regions.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::Bounds;

const EVERYWHERE: Range<f64> = f64::NEG_INFINITY..f64::INFINITY;

/// The points `origin + t · direction`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Line {
    /// Along `axis` through `point`, so that t is that coordinate.
    pub fn along(axis: usize, mut point: DVec3) -> Self {
        point[axis] = 0.0;
        Self { origin: point, direction: DVec3::AXES[axis] }
    }

    pub fn at(self, t: f64) -> DVec3 {
        self.origin + t * self.direction
    }

    /// Each t stays with its point.
    pub fn transformed(self, by: DAffine3) -> Self {
        Self { origin: by.transform_point3(self.origin), direction: by.transform_vector3(self.direction) }
    }

    /// Empty, but not `None`, for a flat box that the line crosses.
    pub fn in_box(self, bounds: Bounds) -> Option<Range<f64>> {
        let slab = |axis: usize| {
            between(self.origin[axis] - bounds.min[axis], self.direction[axis], bounds.size()[axis])
        };
        overlap(overlap(slab(0)?, slab(1)?)?, slab(2)?)
    }

    pub fn in_sphere(self, center: DVec3, radius: f64) -> Option<Range<f64>> {
        let (start, pace) = (self.origin - center, self.direction.length_squared());
        if pace < 1e-20 {
            return (start.length() < radius).then_some(EVERYWHERE);
        }
        let closest = -start.dot(self.direction) / pace;
        let left = radius * radius - (start + closest * self.direction).length_squared();
        (left > 0.0).then(|| closest - (left / pace).sqrt()..closest + (left / pace).sqrt())
    }

    pub fn in_cylinder(self, from: DVec3, to: DVec3, radius: f64) -> Option<Range<f64>> {
        let ((along, length), start) = ((to - from).normalize_and_length(), self.origin - from);
        let across = Self {
            origin: start.reject_from_normalized(along),
            direction: self.direction.reject_from_normalized(along),
        };
        overlap(
            across.in_sphere(DVec3::ZERO, radius)?,
            between(start.dot(along), self.direction.dot(along), length)?,
        )
    }
}

fn overlap(a: Range<f64>, b: Range<f64>) -> Option<Range<f64>> {
    Some(a.start.max(b.start)..a.end.min(b.end)).filter(|span| span.start <= span.end)
}

/// Where 0 ≤ start + t · pace ≤ length.
fn between(start: f64, pace: f64, length: f64) -> Option<Range<f64>> {
    if pace == 0.0 {
        return (0.0..=length).contains(&start).then_some(EVERYWHERE);
    }
    let (enter, leave) = (-start / pace, (length - start) / pace);
    Some(enter.min(leave)..enter.max(leave))
}
