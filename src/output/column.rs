//! One value of every particle or vertex, as the file formats take it.

use glam::{DVec3, Vec3};

use crate::param::AXES;

pub struct Column {
    pub name: String,
    pub values: Values,
}

pub enum Values {
    Whole(Vec<u32>),
    Single(Vec<f32>),
    Double(Vec<f64>),
}

/// Prints as short as its type allows.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(untagged)]
pub enum Cell {
    Whole(u32),
    Single(f32),
    Double(f64),
}

impl Column {
    pub fn wholes(name: &str, values: impl Iterator<Item = u32>) -> Self {
        Self { name: name.into(), values: Values::Whole(values.collect()) }
    }

    pub fn floats(name: &str, values: impl Iterator<Item = f32>) -> Self {
        Self { name: name.into(), values: Values::Single(values.collect()) }
    }

    /// `x`, `y` and `z`, each after `prefix`.
    pub fn vectors(prefix: &str, vectors: impl Iterator<Item = Vec3> + Clone) -> [Self; 3] {
        [0, 1, 2]
            .map(|axis| Self::floats(&format!("{prefix}{}", AXES[axis]), vectors.clone().map(|v| v[axis])))
    }

    /// `x`, `y` and `z` of `points` that count from `origin`: see [`crate::sim::Model::frame_origin`].
    pub fn positions(origin: DVec3, points: impl Iterator<Item = Vec3> + Clone) -> [Self; 3] {
        if origin == DVec3::ZERO {
            return Self::vectors("", points);
        }
        [0, 1, 2].map(|axis| {
            let values = points.clone().map(|point| origin[axis] + f64::from(point[axis]));
            Self { name: AXES[axis].into(), values: Values::Double(values.collect()) }
        })
    }

    pub fn len(&self) -> usize {
        match &self.values {
            Values::Whole(values) => values.len(),
            Values::Single(values) => values.len(),
            Values::Double(values) => values.len(),
        }
    }

    pub fn cell(&self, row: usize) -> Cell {
        match &self.values {
            Values::Whole(values) => Cell::Whole(values[row]),
            Values::Single(values) => Cell::Single(values[row]),
            Values::Double(values) => Cell::Double(values[row]),
        }
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Whole(value) => value.fmt(f),
            Self::Single(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
        }
    }
}
