//! Scenes: a TOML file and its `--set` overrides become a checked [`Scene`], and go back to TOML.

mod builtin;
mod check;
mod fields;
mod node;
mod overrides;
mod read;
mod save;
mod shapes;
mod source;
mod write;

use std::collections::HashMap;

use glam::DVec3;

pub use builtin::{BUILT_IN, BuiltIn};
pub use source::{Location, SceneSource};

use crate::error::{Error, Place, Source};
use crate::geometry::{Bounds, Shape};
use crate::param::{Param, Settings, Value};

/// The latest simulated time, s. The clock counts ticks in 64 bits.
pub const MAX_SECONDS: f64 = 1e7;

#[derive(Clone, Debug)]
pub struct Scene {
    pub settings: Settings,
    /// Never empty: a scene that gives none has a column of water.
    pub fills: Vec<Fill>,
    /// In the order in which they happen.
    pub events: Vec<Event>,
    file: Place,
    /// Where the user wrote each key (`fluid.ro0`) or object (`fill.0`).
    places: HashMap<String, Place>,
    /// Whether the fill is the default column, which follows the tank's size.
    has_default_fill: bool,
}

/// Liquid at the start.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    pub shape: Shape,
    pub velocity: DVec3,
}

/// Moves sliders at a simulated time.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub at: f64,
    pub changes: Vec<(&'static Param, Value)>,
}

impl Scene {
    pub fn name(&self) -> &str {
        &self.file.source.name
    }

    pub fn tank(&self) -> Bounds {
        Bounds { min: self.settings.domain.min, max: self.settings.domain.max }
    }

    /// Changes a setting after the file was read, as the panel does.
    pub fn set(&mut self, param: &Param, value: Value) {
        self.settings.set(param, value);
        let panel = Source { name: format!("{}, as set in the window", param.key), text: String::new() };
        self.places.insert(param.key.to_owned(), Place { source: panel.into(), span: None });
        self.places
            .retain(|key, _| Param::find(key).is_none_or(|param| self.settings.get(param) != Value::Auto));
        if self.has_default_fill {
            self.fills = vec![self.default_fill()];
        }
    }

    /// Points `error` at the first of `keys` that the user wrote, else at the file.
    pub fn blame(&self, keys: &[&str], error: Error) -> Error {
        error.at(keys.iter().find_map(|key| self.places.get(*key)).unwrap_or(&self.file))
    }

    fn default_fill(&self) -> Fill {
        let tank = self.tank();
        let max = tank.min + tank.size() * DVec3::new(0.25, 0.6, 1.0);
        Fill { shape: Shape::Box(Bounds { min: tank.min, max }), velocity: DVec3::ZERO }
    }
}
