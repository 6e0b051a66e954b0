//! An object as its keys and values: what the panel edits and the writer writes.

use std::fmt;

use crate::param::{Kind, Value};

/// The lists of objects that a scene file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    Fill,
    Solid,
    Emitter,
    Drain,
    Probe,
    Spring,
}

impl List {
    pub const ALL: [Self; 6] =
        [Self::Fill, Self::Solid, Self::Emitter, Self::Drain, Self::Probe, Self::Spring];

    pub fn key(self) -> &'static str {
        ["fill", "solid", "emitter", "drain", "probe", "spring"][self as usize]
    }

    /// A solid's number must fit a byte on the device, with room for the tank's faces.
    pub(super) fn most(self) -> usize {
        [10_000, 240, 64, 64, 1000, 1000][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId {
    pub list: List,
    pub index: usize,
}

/// `solid.0`
impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.list.key(), self.index)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub id: ObjectId,
    pub properties: Vec<Property>,
}

impl Object {
    pub fn get(&self, key: &str) -> Option<&Content> {
        self.properties.iter().find(|property| property.key == key).map(|property| &property.content)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    /// Within its object: `radius`, `motion.rpm`.
    pub key: String,
    pub unit: &'static str,
    pub help: &'static str,
    pub content: Content,
    /// A point of the scene, which moves with the object.
    pub is_place: bool,
    /// It has come from `--set` or from the scene's defaults, and a file would not give it again.
    pub(super) is_unwritten: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Value(Kind, Value),
    Text(String),
    /// A list, as the panel edits it: with commas between the names.
    Names(String),
}

pub(super) fn split_names(names: &str) -> Vec<String> {
    if names.trim().is_empty() {
        Vec::new()
    } else {
        names.split(',').map(|name| name.trim().into()).collect()
    }
}

impl Content {
    /// As TOML; `None` where the key is best left out.
    pub fn to_toml(&self) -> Option<String> {
        match self {
            Self::Value(_, Value::Auto | Value::Word("auto")) => None,
            Self::Value(_, value) => Some(value.to_string()),
            Self::Text(text) => (!text.is_empty()).then(|| toml_edit::Value::from(text).to_string()),
            Self::Names(names) => {
                let names = toml_edit::Array::from_iter(split_names(names));
                (!names.is_empty()).then(|| names.to_string())
            }
        }
    }
}
