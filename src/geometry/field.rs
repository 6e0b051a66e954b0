//! A mesh as the kernels ask about it, in a time that does not grow with its triangles: a sparse
//! grid of distances and normals, and in each cell the few triangles that a particle there can hit.
//! `kernels/solids/field.cl` reads it.

use glam::{DVec3, DVec4, UVec3, Vec3, Vec4};
use rayon::prelude::*;

use super::{Bounds, Line, Mesh, Openings};

/// Cells along a brick's side. Each has a node at its centre, and a brick has a layer of nodes more
/// all round, so that the 27 around a cell share a brick.
pub const BRICK_CELLS: u32 = 6;
const SIDE: usize = BRICK_CELLS as usize + 2;
const NODES: usize = SIDE * SIDE * SIDE;

/// In place of a brick that is far from the surface.
pub const OUTSIDE: i32 = -1;
pub const INSIDE: i32 = -2;

/// Keeps nodes off the faces of meshes with round coordinates, where they would have no normal.
const SKEW: DVec3 = DVec3::new(0.327, 0.414_213, 0.581_139);

/// Of the distance to a plane: what lies less far in front of it is taken to lie in it.
const IN_FRONT: f64 = 1e-3;

/// Lengths in metres.
#[derive(Clone, Copy, Debug)]
pub struct FieldScale {
    pub cell: f64,
    /// How far from the surface the distance is known.
    pub band: f64,
    /// A cell lists the triangles that come this near it.
    pub reach: f64,
    /// Of the distance in a hollow, as `nearer` of `kernels/solids/forms.cl` rounds that between two formulas.
    pub rounding: f64,
}

#[derive(Clone, Debug, Default)]
pub struct DistanceField {
    pub origin: DVec3,
    /// Bricks along each axis.
    pub size: UVec3,
    /// Each brick's number, or [`OUTSIDE`] or [`INSIDE`].
    pub bricks: Vec<i32>,
    /// For each brick's nodes: the outward normal, and the distance, negative inside.
    pub nodes: Vec<Vec4>,
    /// For the cell whose 27 nodes start at each node, where its list starts; it ends where the next one starts.
    pub list_starts: Vec<u32>,
    pub lists: Vec<u32>,
    pub triangles: Vec<[Vec3; 3]>,
}

struct Brick {
    nodes: Vec<Vec4>,
    lists: Vec<Vec<u32>>,
}

impl DistanceField {
    /// Finds the bricks in `region` that are near the surface, for [`Self::fill`]. With no `inside`, the mesh
    /// is only a wall. `None` if the field would take more than `max_bytes`.
    pub fn outline(
        mesh: &Mesh,
        inside: Option<Openings>,
        region: Bounds,
        scale: FieldScale,
        max_bytes: f64,
    ) -> Option<Self> {
        let (side, origin) = (scale.cell * f64::from(BRICK_CELLS), region.min - SKEW * scale.cell);
        let size = ((region.max - origin) / side).ceil();
        // The table of bricks may take an eighth of the room.
        if size.element_product() * size_of::<i32>() as f64 > max_bytes / 8.0 {
            return None;
        }
        let size = size.as_uvec3();
        let mut field = Self { origin, size, ..Self::default() };
        let classify = |index| {
            let middle = field.corner(index, scale) + side / 2.0;
            match mesh.nearest(middle, scale.band + side * 3f64.sqrt() / 2.0) {
                Some(_) => 0,
                None if spans(mesh, inside, middle).iter().any(|span| span.contains(&middle.x)) => INSIDE,
                None => OUTSIDE,
            }
        };
        field.bricks = (0..size.element_product() as usize).into_par_iter().map(classify).collect();
        (field.bytes_when_filled() <= max_bytes).then_some(field)
    }

    pub fn bytes_when_filled(&self) -> f64 {
        let near = self.bricks.iter().filter(|&&brick| brick >= 0).count();
        (size_of_val(&self.bricks[..]) + near * NODES * (size_of::<Vec4>() + 2 * size_of::<u32>())) as f64
    }

    /// With what the outline was made of.
    pub fn fill(mut self, mesh: &Mesh, inside: Option<Openings>, scale: FieldScale) -> Self {
        let near: Vec<_> = (0..self.bricks.len()).filter(|&index| self.bricks[index] == 0).collect();
        for batch in near.chunks(1024) {
            let bricks: Vec<_> = batch
                .par_iter()
                .map(|&index| Brick::new(mesh, inside, self.corner(index, scale), scale))
                .collect();
            batch.iter().zip(bricks).for_each(|(&index, brick)| self.add(index, brick));
        }
        self.triangles = mesh.triangles().map(|corners| corners.map(|corner| corner.as_vec3())).collect();
        self
    }

    fn corner(&self, brick: usize, scale: FieldScale) -> DVec3 {
        self.origin
            + scale.cell * f64::from(BRICK_CELLS) * unravel(brick, self.size.x as usize, self.size.y as usize)
    }

    /// Puts another field's parts after this one's, so that one set of buffers holds both.
    pub fn append(&mut self, other: Self) {
        let (bricks, lists, triangles) =
            ((self.nodes.len() / NODES) as i32, self.lists.len() as u32, self.triangles.len() as u32);
        self.bricks.extend(other.bricks.iter().map(|&brick| if brick < 0 { brick } else { brick + bricks }));
        self.list_starts.extend(other.list_starts.iter().map(|start| start + lists));
        self.lists.extend(other.lists.iter().map(|triangle| triangle + triangles));
        self.nodes.extend(other.nodes);
        self.triangles.extend(other.triangles);
    }

    fn add(&mut self, index: usize, brick: Brick) {
        self.bricks[index] = (self.nodes.len() / NODES) as i32;
        self.nodes.extend(brick.nodes);
        for list in brick.lists {
            self.list_starts.push(self.lists.len() as u32);
            self.lists.extend(list);
        }
    }
}

impl Brick {
    fn new(mesh: &Mesh, inside: Option<Openings>, corner: DVec3, scale: FieldScale) -> Self {
        let (half_diagonal, far) = (scale.cell * 3f64.sqrt() / 2.0, scale.band + scale.cell);
        let mut brick = Self { nodes: Vec::with_capacity(NODES), lists: Vec::with_capacity(NODES) };
        let mut row = Vec::new();
        for node in (0..NODES).map(|index| unravel(index, SIDE, SIDE)) {
            let point = corner + scale.cell * (node - 0.5);
            if node.x == 0.0 {
                row = spans(mesh, inside, point);
            }
            let sign = if row.iter().any(|span| span.contains(&point.x)) { -1.0 } else { 1.0 };
            let away = mesh.nearest(point, far).map(|nearest| point - nearest);
            let distance = away.map_or(far, DVec3::length);
            let surface = (sign * away.unwrap_or_default().normalize_or_zero()).extend(sign * distance);
            let is_felt =
                (-2.0 * scale.cell..scale.band - scale.rounding).contains(&surface.w) && scale.rounding > 0.0;
            brick.nodes.push(
                if is_felt { rounded(surface, mesh, point, scale.rounding) } else { surface }.as_vec4(),
            );

            let has_list =
                node.max_element() < f64::from(BRICK_CELLS) && distance < scale.reach + 3.0 * half_diagonal;
            let cell = Bounds { min: point + scale.cell / 2.0, max: point + 1.5 * scale.cell };
            brick.lists.push(if has_list { mesh.triangles_near(cell, scale.reach) } else { Vec::new() });
        }
        brick
    }
}

/// Blends the normal and distance of the `nearest` wall with those of up to two more that close in on `point`.
fn rounded(nearest: DVec4, mesh: &Mesh, point: DVec3, rounding: f64) -> DVec4 {
    let nearer = |a: DVec4, b: DVec4| {
        let (width, lead) = (rounding * (1.0 - a.truncate().dot(b.truncate())).min(1.0), b.w - a.w);
        let share = 0.5 + 0.5 * lead / width;
        if lead.abs() >= width {
            if lead >= 0.0 { a } else { b }
        } else {
            b.lerp(a, share).with_w(b.w - share * (lead + width * (1.0 - share)))
        }
    };
    // The others are looked for from in front of the wall, also for a point within it.
    let height = nearest.w.max(rounding / 2.0);
    let lookout = point + (height - nearest.w) * nearest.truncate();
    let away = mesh.nearest_of_each(lookout, height + rounding).into_iter().map(|other| lookout - other);
    let mut others = Vec::from_iter(away.map(|away| away.normalize_or_zero().extend(away.length())));
    let with = |all, other: DVec4| nearer(all, other.with_w(other.w + other.truncate().dot(point - lookout)));
    let (mut all, mut last) = (nearest, nearest.with_w(height));
    for _ in 0..2 {
        // What lies behind a wall's plane is that wall itself, or hidden by it.
        others.retain(|other| other.w * other.truncate().dot(last.truncate()) < (1.0 - IN_FRONT) * last.w);
        let Some(&next) = others.iter().min_by(|a, b| with(all, **a).w.total_cmp(&with(all, **b).w)) else {
            break;
        };
        (all, last) = (with(all, next), next);
    }
    all
}

/// Where the line along x through `point` is inside.
fn spans(mesh: &Mesh, inside: Option<Openings>, point: DVec3) -> Vec<std::ops::Range<f64>> {
    inside.map(|openings| mesh.spans(Line::along(0, point), openings)).unwrap_or_default()
}

/// The x, y and z of an index that runs fastest along x.
fn unravel(index: usize, size_x: usize, size_y: usize) -> DVec3 {
    DVec3::new((index % size_x) as f64, (index / size_x % size_y) as f64, (index / size_x / size_y) as f64)
}
