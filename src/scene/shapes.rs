//! Shapes in a scene file, read and written.

use glam::DVec3;

use super::fields::Fields;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Shape};
use crate::param::{COORDINATE, Kind, Range, Value};

const POINT: Kind = Kind::Vector(COORDINATE);
const RADIUS: Kind = Kind::Number(Range::new(1e-9, COORDINATE.max));
const NAMES: &[&str] = &["box", "sphere", "cylinder"];
const KEYS: [&[&str]; 3] = [&["min", "max"], &["center", "radius"], &["from", "to", "radius"]];

/// Reads the shape of an object that also takes `other_keys`. Sizes default to a share of the tank's.
pub fn read(fields: &Fields, other_keys: &[&str], tank: Bounds) -> Result<Shape> {
    let named = fields.value("shape", Kind::Word(NAMES))?;
    let has_own_key = |index: &usize| KEYS[*index].iter().any(|key| fields.node.child(key).is_some());
    let index = match named {
        Some(name) => NAMES.iter().position(|word| Value::Word(word) == name),
        None if fields.node.child("from").is_some() => Some(2),
        None => (0..NAMES.len()).find(has_own_key),
    };
    let index = index.unwrap_or(0);
    fields.allow(&[&["shape"], KEYS[index], other_keys].concat())?;

    let point = |key, default| fields.value_or(key, POINT, default);
    let radius = || fields.value_or("radius", RADIUS, tank.size().min_element() / 4.0);
    let refuse = |message: &str, help: &str| {
        Err(Error::input(format!("{}: {message}", fields.path)).help(help).at(&fields.node.place))
    };
    match NAMES[index] {
        "sphere" => Ok(Shape::Sphere { center: point("center", tank.center())?, radius: radius()? }),
        "cylinder" => {
            let (from, to) = (point("from", tank.center().with_y(tank.min.y))?, point("to", tank.center())?);
            if from.distance(to) < 1e-9 {
                return refuse(
                    "the cylinder has no length",
                    "make `from` and `to` the centres of its two ends",
                );
            }
            Ok(Shape::Cylinder { from, to, radius: radius()? })
        }
        _ => {
            let (min, max): (DVec3, DVec3) = (point("min", tank.min)?, point("max", tank.max)?);
            if (max - min).min_element() <= 0.0 {
                return refuse(
                    "the box has no volume",
                    "make each number of `max` greater than that of `min`",
                );
            }
            Ok(Shape::Box(Bounds { min, max }))
        }
    }
}

pub fn keys_and_values(shape: &Shape) -> Vec<(&'static str, Value)> {
    use Value::{Number, Vector};
    let (index, values) = match *shape {
        Shape::Box(Bounds { min, max }) => (0, vec![Vector(min), Vector(max)]),
        Shape::Sphere { center, radius } => (1, vec![Vector(center), Number(radius)]),
        Shape::Cylinder { from, to, radius } => (2, vec![Vector(from), Vector(to), Number(radius)]),
    };
    [("shape", Value::Word(NAMES[index]))]
        .into_iter()
        .chain(KEYS[index].iter().copied().zip(values))
        .collect()
}
