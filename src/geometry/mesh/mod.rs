//! Triangle meshes as people really have them. Nothing here trusts a normal or a winding order:
//! what is inside is told by counting crossings.

mod coarsen;
mod formats;
mod inside;
mod orient;
mod repair;
mod unlabel;

use std::fmt;

use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::Triangle;

use super::{Bounds, from_parry, to_parry};

/// What an open shell, such as a cup or a sheet, encloses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Openings {
    /// Nothing: it is only a wall.
    Open,
    /// What it would with a lid on each opening.
    Lidded,
    /// What it holds as a container: its cavities if it has any, else as if lidded.
    Held,
}

#[derive(Clone, Copy, Debug)]
struct Face {
    corners: [u32; 3],
    shell: u32,
}

/// Faces that hang together.
#[derive(Clone, Copy, Debug)]
struct Shell {
    is_closed: bool,
    /// It lies inside another, and so bounds a cavity.
    is_cavity: bool,
}

pub struct Mesh {
    vertices: Vec<DVec3>,
    /// The surface, and after it the lids of the open shells.
    faces: Vec<Face>,
    surface_faces: usize,
    shells: Vec<Shell>,
    tree: Bvh,
}

impl Mesh {
    /// Joins vertices that coincide, drops repeated faces and closes small holes.
    pub fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        let mut mesh = repair::repair(vertices, triangles);
        mesh.find_cavities();
        mesh
    }

    fn assemble(vertices: Vec<DVec3>, surface: Vec<Face>, lids: Vec<Face>, shells: Vec<Shell>) -> Self {
        let (surface_faces, faces) = (surface.len(), [surface, lids].concat());
        let boxes: Vec<_> = faces
            .iter()
            .map(|face| aabb(Bounds::around(face.corners.map(|corner| vertices[corner as usize]))))
            .collect();
        Self {
            tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes),
            vertices,
            faces,
            surface_faces,
            shells,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.shells.iter().any(|shell| shell.is_closed)
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> {
        (0..self.surface_faces as u32).map(|face| self.corners(face))
    }

    /// The surface's vertices, and each triangle's numbers into them.
    pub fn indexed(&self) -> (&[DVec3], impl Iterator<Item = [u32; 3]> + Clone) {
        (&self.vertices, self.faces[..self.surface_faces].iter().map(|face| face.corners))
    }

    /// The nearest point of the surface, if it is within `reach`.
    pub(super) fn nearest(&self, point: DVec3, reach: f64) -> Option<DVec3> {
        let project = |face, _| {
            self.surface_triangle(face).map(|triangle| triangle.project_local_point(to_parry(point), true))
        };
        let (_, (distance, projection)) = self.tree.project_point(to_parry(point), reach, project)?;
        (distance <= reach).then(|| from_parry(projection.point))
    }

    /// The nearest point of each triangle that comes within `reach` of `point`.
    pub(super) fn nearest_of_each(&self, point: DVec3, reach: f64) -> Vec<DVec3> {
        let near = self.triangles_near(Bounds::around([point]), reach).into_iter();
        near.filter_map(|face| self.surface_triangle(face))
            .map(|triangle| from_parry(triangle.project_local_point(to_parry(point), true).point))
            .collect()
    }

    /// At least those of [`Self::triangles`] that come within `reach` of `region`, by number.
    pub(super) fn triangles_near(&self, region: Bounds, reach: f64) -> Vec<u32> {
        let is_near = |face: &u32| {
            let distance =
                |triangle: Triangle| triangle.distance_to_local_point(to_parry(region.center()), true);
            self.surface_triangle(*face)
                .is_some_and(|triangle| distance(triangle) <= reach + region.size().length() / 2.0)
        };
        self.tree.intersect_aabb(&aabb(region.grown(reach))).filter(is_near).collect()
    }

    fn corners(&self, face: u32) -> [DVec3; 3] {
        self.faces[face as usize].corners.map(|corner| self.vertices[corner as usize])
    }

    /// `None` for a lid, and for a triangle with no area, which has no nearest point of its own.
    fn surface_triangle(&self, face: u32) -> Option<Triangle> {
        let [a, b, c] = self.corners(face);
        let has_area = (b - a).cross(c - a).length_squared()
            > 1e-14 * (b - a).length_squared() * (c - a).length_squared();
        ((face as usize) < self.surface_faces && has_area)
            .then(|| Triangle::new(to_parry(a), to_parry(b), to_parry(c)))
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh of {} triangles", self.surface_faces)
    }
}

fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(to_parry(bounds.min), to_parry(bounds.max))
}
