use std::ops::Range;

use glam::DVec3;

use super::Bounds;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Box(Bounds),
    Sphere { center: DVec3, radius: f64 },
    Cylinder { from: DVec3, to: DVec3, radius: f64 },
}

const EVERYWHERE: Range<f64> = f64::NEG_INFINITY..f64::INFINITY;

impl Shape {
    pub fn bounds(&self) -> Bounds {
        match *self {
            Self::Box(bounds) => bounds,
            Self::Sphere { center, radius } => Bounds { min: center - radius, max: center + radius },
            Self::Cylinder { from, to, radius } => {
                let rim = (to - from).normalize().map(|along| radius * (1.0 - along * along).max(0.0).sqrt());
                Bounds { min: from.min(to) - rim, max: from.max(to) + rim }
            }
        }
    }

    /// The coordinates at which the line along `axis` through `point` is inside the shape.
    pub fn span(&self, axis: usize, mut point: DVec3) -> Option<Range<f64>> {
        point[axis] = 0.0;
        let direction = DVec3::AXES[axis];
        match *self {
            Self::Box(Bounds { min, max }) => {
                let inside =
                    (0..3).all(|other| other == axis || (min[other]..max[other]).contains(&point[other]));
                inside.then_some(min[axis]..max[axis])
            }
            Self::Sphere { center, radius } => within_radius(point - center, direction, radius),
            Self::Cylinder { from, to, radius } => {
                let (along, length) = (to - from).normalize_and_length();
                let start = point - from;
                let side = within_radius(
                    start.reject_from_normalized(along),
                    direction.reject_from_normalized(along),
                    radius,
                )?;
                let caps = between(start.dot(along), direction.dot(along), length)?;
                Some(side.start.max(caps.start)..side.end.min(caps.end)).filter(|span| !span.is_empty())
            }
        }
    }
}

/// Where |start + t · direction| < radius.
fn within_radius(start: DVec3, direction: DVec3, radius: f64) -> Option<Range<f64>> {
    let pace = direction.length_squared();
    if pace < 1e-20 {
        return (start.length() < radius).then_some(EVERYWHERE);
    }
    let closest = -start.dot(direction) / pace;
    let left = radius * radius - (start + closest * direction).length_squared();
    (left > 0.0).then(|| closest - (left / pace).sqrt()..closest + (left / pace).sqrt())
}

/// Where 0 ≤ start + t · pace < length.
fn between(start: f64, pace: f64, length: f64) -> Option<Range<f64>> {
    if pace == 0.0 {
        return (0.0..length).contains(&start).then_some(EVERYWHERE);
    }
    let (enter, leave) = (-start / pace, (length - start) / pace);
    Some(enter.min(leave)..enter.max(leave))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_and_bounds_agree_with_the_definition_of_a_cylinder() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || DVec3::from_array([(); 3].map(|()| random.f64()));
        let mut inside_count = 0;
        for case in 0..3000 {
            let from = point();
            let to = if case % 2 == 0 { point() } else { from + 0.5 * DVec3::AXES[case % 3] };
            let (shape, probe) = (Shape::Cylinder { from, to, radius: 0.3 }, point());
            let share = (probe - from).dot(to - from) / (to - from).length_squared();
            let inside = (0.0..1.0).contains(&share) && probe.distance(from.lerp(to, share)) < 0.3;
            for axis in 0..3 {
                assert_eq!(shape.span(axis, probe).is_some_and(|span| span.contains(&probe[axis])), inside);
            }
            let bounds = shape.bounds();
            assert!(!inside || probe.clamp(bounds.min, bounds.max) == probe);
            inside_count += usize::from(inside);
        }
        assert!(inside_count > 100);
    }
}
