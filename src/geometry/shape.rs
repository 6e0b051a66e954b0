use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Bounds, Line, Mesh, Openings};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Box(Bounds),
    Sphere {
        center: DVec3,
        radius: f64,
    },
    Cylinder {
        from: DVec3,
        to: DVec3,
        radius: f64,
    },
    Mesh(PlacedMesh),
    /// A device raises its hills into a mesh. Until then it is flat, at half its height.
    Terrain(Terrain),
}

#[derive(Clone, Debug)]
pub struct PlacedMesh {
    pub mesh: Arc<Mesh>,
    /// From the mesh's own coordinates to the scene's.
    pub placement: DAffine3,
    bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terrain {
    pub bounds: Bounds,
    pub seed: u32,
    pub octaves: u32,
    /// Each octave's height over that of the one before.
    pub roughness: f64,
    /// The distance between the largest hills, m.
    pub wavelength: f64,
}

impl PlacedMesh {
    /// The nearest point of the surface, if it is within `reach`.
    pub fn nearest(&self, point: DVec3, reach: f64) -> Option<DVec3> {
        if point.distance(point.clamp(self.bounds().min, self.bounds().max)) > reach {
            return None;
        }
        let own = self.placement.inverse().transform_point3(point);
        Some(
            self.placement
                .transform_point3(self.mesh.nearest(own, reach / self.placement.matrix3.x_axis.length())?),
        )
    }

    /// Closed, but with a hollow in its middle that is open one way: its inside is only its walls.
    pub fn is_cup(&self) -> bool {
        let origin = self.placement.inverse().transform_point3(self.bounds().center());
        let has_wall = |direction| {
            self.mesh
                .spans(Line { origin, direction }, Openings::Open)
                .iter()
                .any(|span| span.start > 0.0 && !span.is_empty())
        };
        DVec3::AXES.iter().flat_map(|&axis| [axis, -axis]).filter(|&way| has_wall(way)).count() == 5
    }

    pub fn new(mesh: Arc<Mesh>, placement: DAffine3) -> Self {
        let bounds =
            Bounds::around(mesh.triangles().flatten().map(|vertex| placement.transform_point3(vertex)));
        Self { mesh, placement, bounds }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }
}

/// Files with the same bytes give the same mesh object. A turned box has a mesh of its own each time.
impl PartialEq for PlacedMesh {
    fn eq(&self, other: &Self) -> bool {
        self.placement == other.placement
            && (Arc::ptr_eq(&self.mesh, &other.mesh) || self.mesh.triangles().eq(other.mesh.triangles()))
    }
}

impl Terrain {
    pub(super) fn flat(&self) -> Bounds {
        Bounds { min: self.bounds.min, max: self.bounds.max.with_y(self.bounds.center().y) }
    }
}

impl Shape {
    pub fn bounds(&self) -> Bounds {
        match *self {
            Self::Box(bounds)
            | Self::Mesh(PlacedMesh { bounds, .. })
            | Self::Terrain(Terrain { bounds, .. }) => bounds,
            Self::Sphere { center, radius } => Bounds { min: center - radius, max: center + radius },
            Self::Cylinder { from, to, radius } => {
                let rim = (to - from).normalize().map(|along| radius * (1.0 - along * along).max(0.0).sqrt());
                Bounds { min: from.min(to) - rim, max: from.max(to) + rim }
            }
        }
    }

    /// Where `line` is inside the shape, in order. A sheet that it crosses is a span of no length.
    pub fn spans(&self, line: Line, openings: Openings) -> Vec<Range<f64>> {
        Vec::from_iter(match self {
            Self::Box(bounds) => line.in_box(*bounds),
            Self::Terrain(terrain) => line.in_box(terrain.flat()),
            Self::Sphere { center, radius } => line.in_sphere(*center, *radius),
            Self::Cylinder { from, to, radius } => line.in_cylinder(*from, *to, *radius),
            Self::Mesh(placed) => {
                return placed.mesh.spans(line.transformed(placed.placement.inverse()), openings);
            }
        })
    }

    pub fn contains(&self, point: DVec3, openings: Openings) -> bool {
        self.spans(Line::along(1, point), openings).iter().any(|span| span.contains(&point.y))
    }
}
