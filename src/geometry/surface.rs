//! Any shape's surface as triangles, to draw it and to find where it touches others.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use parry3d_f64::shape::{Ball, Cuboid, Cylinder};
use rustc_hash::FxHashMap;

use super::{Bounds, Mesh, PlacedMesh, Shape, from_parry, to_parry};

/// Facets around a round shape.
const SEGMENTS: u32 = 48;

impl Shape {
    pub fn surface(&self) -> PlacedMesh {
        let cuboid = |bounds: Bounds| {
            (
                Cuboid::new(to_parry(bounds.size() / 2.0)).to_trimesh(),
                DAffine3::from_translation(bounds.center()),
            )
        };
        let ((vertices, triangles), placement) = match *self {
            Self::Mesh(ref placed) => return placed.clone(),
            Self::Box(bounds) => cuboid(bounds),
            Self::Terrain(terrain) => cuboid(terrain.flat()),
            Self::Sphere { center, radius } => {
                (Ball::new(radius).to_trimesh(SEGMENTS, SEGMENTS / 2), DAffine3::from_translation(center))
            }
            Self::Cylinder { from, to, radius } => {
                let turn = DQuat::from_rotation_arc(DVec3::Y, (to - from).normalize());
                (
                    Cylinder::new(from.distance(to) / 2.0, radius).to_trimesh(SEGMENTS),
                    DAffine3::from_rotation_translation(turn, from.midpoint(to)),
                )
            }
        };
        PlacedMesh::new(
            Arc::new(Mesh::new(vertices.into_iter().map(from_parry).collect(), triangles)),
            placement,
        )
    }

    /// `count` points that each stand for an equal part of the surface, and the area of that part.
    pub fn surface_patches(&self, count: usize) -> (Vec<DVec3>, f64) {
        let PlacedMesh { mesh, placement, .. } = self.surface();
        let triangles =
            || mesh.triangles().map(|corners| corners.map(|corner| placement.transform_point3(corner)));
        let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length() / 2.0;
        let each = triangles().map(area).sum::<f64>() / count as f64;
        let (mut points, mut passed) = (Vec::new(), 0.0);
        for [a, b, c] in triangles() {
            let own = area([a, b, c]) / each;
            while (points.len() as f64 + 0.5) < passed + own {
                // A Fibonacci lattice, folded into the triangle.
                let number = points.len() as f64;
                let across = (number * (5f64.sqrt() - 1.0) / 2.0).fract();
                points.push(a.lerp(b.lerp(c, across), ((number + 0.5 - passed) / own).sqrt()));
            }
            passed += own;
        }
        (points, each)
    }

    /// At most `most` points spread over the surface, its corners among them.
    pub fn surface_points(&self, most: usize) -> Vec<DVec3> {
        let (PlacedMesh { mesh, placement, .. }, bounds) = (self.surface(), self.bounds());
        let mut cell = bounds.size().max_element() / 64.0;
        let coarse = mesh.coarsened(placement, cell / 2.0);
        loop {
            let mut outermost = FxHashMap::<[i64; 3], DVec3>::default();
            for [a, b, c] in coarse.triangles() {
                let steps = |edge: DVec3| (2.0 * edge.length() / cell).ceil().max(1.0) as u32;
                let rows = steps(b - a).max(steps(c - a));
                for row in 0..=rows {
                    let [left, right] = [b, c].map(|end| a.lerp(end, f64::from(row) / f64::from(rows)));
                    let columns = steps(right - left);
                    for point in
                        (0..=columns).map(|column| left.lerp(right, f64::from(column) / f64::from(columns)))
                    {
                        // Counted from the centre, so that the two faces of a thin plate fall in different cells.
                        let kept = outermost
                            .entry(((point - bounds.center()) / cell).floor().as_i64vec3().into())
                            .or_insert(point);
                        if point.distance_squared(bounds.center()) > kept.distance_squared(bounds.center()) {
                            *kept = point;
                        }
                    }
                }
            }
            if outermost.len() <= most {
                let mut by_cell = Vec::from_iter(outermost);
                by_cell.sort_unstable_by_key(|(cell, _)| *cell);
                return by_cell.into_iter().map(|(_, point)| point).collect();
            }
            cell *= 1.05 * (outermost.len() as f64 / most as f64).sqrt();
        }
    }
}
