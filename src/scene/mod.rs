//! Scenes: a TOML file and its `--set` overrides become a checked [`Scene`], and go back to TOML.

mod bodies;
mod builtin;
mod check;
mod draft;
mod fields;
mod linked;
mod liquids;
mod lists;
pub mod meshes;
mod motion;
mod naming;
mod node;
mod objects;
mod overrides;
mod pack;
mod path;
mod probes;
mod property;
mod read;
mod relink;
mod save;
mod schema;
mod shapes;
mod source;
mod table;
mod track;
mod units;
mod write;

use std::collections::HashMap;

pub use bodies::{FreeBody, Spring};
pub use builtin::{BUILT_IN, BuiltIn, EMPTY_TANK, VALIDATION};
pub use draft::{Changes, Edit};
pub use linked::LinkedFile;
pub use liquids::{MOST_DENSITY_RATIO, Phase, densities_beside};
pub use motion::{Motion, rotation};
pub use objects::{Amount, Emitter, Fill, Solid};
pub use path::Waypoint;
pub use probes::{Measure, Probe};
pub use property::{Content, List, Object, ObjectId, Property};
pub use relink::file_value;
pub use schema::schema;
pub use source::{Location, SceneSource};
pub use table::{Column, Table};

use crate::error::{Error, Place, Source};
use crate::geometry::{Bounds, Shape};
use crate::param::{Param, Settings, Value};

/// The latest simulated time, s. The clock counts ticks in 64 bits.
pub const MAX_SECONDS: f64 = 1e7;

#[derive(Clone, Debug)]
pub struct Scene {
    pub settings: Settings,
    /// Of the whole tank, with all that is fixed in it.
    pub motion: Motion,
    /// The names of those besides that of `[fluid]`.
    pub liquids: Vec<String>,
    /// A scene with neither fill nor emitter has a column of water, unless it says `fill = []`.
    pub fills: Vec<Fill>,
    pub solids: Vec<Solid>,
    pub emitters: Vec<Emitter>,
    pub drains: Vec<Shape>,
    pub probes: Vec<Probe>,
    pub springs: Vec<Spring>,
    /// The same lists, as keys and values.
    pub objects: Vec<Object>,
    motion_properties: Vec<Property>,
    /// In the order in which they happen.
    pub events: Vec<Event>,
    files: pack::Files,
    file: Place,
    /// Where the user wrote each key (`fluid.ro0`) or object (`fill.0`).
    places: HashMap<String, Place>,
    /// Whether the fill is the default column, which follows the tank's size.
    has_default_fill: bool,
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

    /// Whether it has no liquid, and never will.
    pub fn is_dry(&self) -> bool {
        self.fills.is_empty() && self.emitters.is_empty()
    }

    /// Changes a setting after the file was read, as the panel does.
    pub fn set(&mut self, param: &Param, value: Value) {
        self.settings.set(param, value);
        let panel = Source { name: format!("{}, as set in the window", param.key), text: String::new() };
        self.places.insert(param.key.to_owned(), Place { source: panel.into(), span: None });
        self.places
            .retain(|key, _| Param::find(key).is_none_or(|param| self.settings.get(param) != Value::Auto));
        read::renew_default_fill(self);
    }

    /// Points `error` at the first of `keys` that the user wrote, else at the file.
    pub fn blame(&self, keys: &[&str], error: Error) -> Error {
        error.at(keys.iter().find_map(|key| self.places.get(*key)).unwrap_or(&self.file))
    }

    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.iter().find(|object| object.id == id)
    }

    /// An object's shape at the start. That of an emitter is its nozzle.
    pub fn shape_of(&self, ObjectId { list, index }: ObjectId) -> Option<Shape> {
        match list {
            List::Fill => self.fills.get(index).map(|fill| fill.shape.clone()),
            List::Solid => self.solids.get(index).map(|solid| solid.shape.clone()),
            List::Emitter => self.emitters.get(index).map(Emitter::nozzle),
            List::Drain => self.drains.get(index).cloned(),
            List::Spring => Some(self.springs.get(index)?.shape(self.tank().size().max_element() / 200.0)),
            List::Probe => self.probes.get(index)?.measure.shape(self.tank()),
        }
    }

    /// Whether the two have the same things in the same tank's motion.
    pub fn has_objects_of(&self, other: &Self) -> bool {
        (
            &self.liquids,
            &self.motion,
            &self.fills,
            &self.solids,
            &self.emitters,
            &self.drains,
            &self.probes,
            &self.springs,
        ) == (
            &other.liquids,
            &other.motion,
            &other.fills,
            &other.solids,
            &other.emitters,
            &other.drains,
            &other.probes,
            &other.springs,
        )
    }

    /// Whether the two would be written alike, their settings aside.
    pub fn has_contents_of(&self, other: &Self) -> bool {
        fn keys(scene: &Scene) -> impl Iterator<Item = (&String, &Content)> {
            let of_objects = scene.objects.iter().flat_map(|object| &object.properties);
            of_objects.chain(&scene.motion_properties).map(|property| (&property.key, &property.content))
        }
        (&self.liquids, &self.events) == (&other.liquids, &other.events)
            && self.objects.iter().map(|object| object.id).eq(other.objects.iter().map(|object| object.id))
            && keys(self).eq(keys(other))
    }

    fn empty(settings: Settings, file: Place, places: HashMap<String, Place>) -> Self {
        Self {
            settings,
            motion: Motion::Still,
            liquids: Vec::new(),
            fills: Vec::new(),
            solids: Vec::new(),
            emitters: Vec::new(),
            drains: Vec::new(),
            probes: Vec::new(),
            springs: Vec::new(),
            objects: Vec::new(),
            motion_properties: Vec::new(),
            events: Vec::new(),
            files: pack::Files::default(),
            file,
            places,
            has_default_fill: false,
        }
    }
}
