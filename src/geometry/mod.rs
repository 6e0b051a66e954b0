//! Shapes in space: primitives, meshes and terrain, and what the solver needs to know of them.

mod bounds;
mod field;
mod line;
mod mass;
mod mesh;
mod shape;
mod surface;
#[cfg(test)]
mod tests;

pub use bounds::{Bounds, R2};
pub use field::{BRICK_CELLS, DistanceField, FieldScale, INSIDE, OUTSIDE};
pub use line::Line;
pub use mass::{MassProperties, principal_axes};
pub use mesh::{Mesh, Openings};
pub use shape::{PlacedMesh, Shape, Terrain};

use glam::DVec3;

/// A point as `parry`, which has its own version of `glam`, takes it.
fn to_parry(point: DVec3) -> parry3d_f64::math::Vector {
    point.to_array().into()
}

fn from_parry(point: parry3d_f64::math::Vector) -> DVec3 {
    point.to_array().into()
}
