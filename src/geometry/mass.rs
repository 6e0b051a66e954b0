//! Volume and inertia of any shape, from the lines through it. Unlike a sum over triangles, this
//! needs no consistent normals and counts overlapping parts once.

use glam::{DMat3, DQuat, DVec3};
use rayon::prelude::*;

use super::{Line, Openings, Shape, from_parry, to_parry};

/// Lines along each axis.
const LINES: usize = 8192;

/// For a density of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    pub volume: f64,
    pub center: DVec3,
    /// About the centre.
    pub inertia: DMat3,
}

impl MassProperties {
    /// `None` for a shape that encloses nothing.
    pub fn of(shape: &Shape, openings: Openings) -> Option<Self> {
        let bounds = shape.bounds();
        let moments = |(axis, line): (usize, Line)| {
            let area = bounds.size()[(axis + 1) % 3] * bounds.size()[(axis + 2) % 3] / (3 * LINES) as f64;
            shape.spans(line, openings).into_iter().map(move |span| {
                let (length, middle) =
                    (span.end - span.start, line.at(span.start.midpoint(span.end)) - bounds.center());
                let spread = outer(middle) + outer(line.direction) * (length * length / 12.0);
                (area * length, middle * area * length, spread * (area * length))
            })
        };
        let lines: Vec<_> =
            (0..3).flat_map(|axis| bounds.lines_along(axis, LINES).map(move |line| (axis, line))).collect();
        // Summed in order, so that the result has the same bits with any number of threads.
        let pieces: Vec<_> = lines.into_par_iter().flat_map_iter(moments).collect();
        Self::sum(pieces, bounds.center())
            .filter(|sum| sum.volume > 1e-9 * bounds.size().max_element().powi(3))
    }

    /// Of its surface alone, whose area stands for the volume. `None` if it has none.
    pub fn of_surface(shape: &Shape) -> Option<Self> {
        let ((points, area), origin) = (shape.surface_patches(LINES), shape.bounds().center());
        Self::sum(
            points.into_iter().map(|point| (area, area * (point - origin), area * outer(point - origin))),
            origin,
        )
    }

    /// Each piece is a volume, and its first and second moments about `origin`.
    fn sum(pieces: impl IntoIterator<Item = (f64, DVec3, DMat3)>, origin: DVec3) -> Option<Self> {
        let (volume, first, second) =
            pieces.into_iter().fold((0.0, DVec3::ZERO, DMat3::ZERO), |sum, piece| {
                (sum.0 + piece.0, sum.1 + piece.1, sum.2 + piece.2)
            });
        let offset = first / volume;
        let spread = second - outer(offset) * volume;
        let inertia = DMat3::IDENTITY * spread.diagonal().element_sum() - spread;
        (volume > 0.0).then_some(Self { volume, center: origin + offset, inertia })
    }
}

/// The principal axes of an inertia, and the moment about each.
pub fn principal_axes(inertia: DMat3) -> (DQuat, DVec3) {
    // Scaled to about 1, since the eigensolver's tolerances are absolute.
    let scale = inertia.diagonal().max_element();
    let matrix = parry3d_f64::math::Matrix::from_cols_array(&(inertia / scale).to_cols_array());
    let found =
        parry3d_f64::mass_properties::MassProperties::with_inertia_matrix(to_parry(DVec3::ZERO), 1.0, matrix);
    (
        DQuat::from_array(found.principal_inertia_local_frame.to_array()).normalize(),
        from_parry(found.principal_inertia()) * scale,
    )
}

fn outer(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}
