//! Shapes in space.

mod bounds;
mod shape;

pub use bounds::Bounds;
pub use shape::Shape;
