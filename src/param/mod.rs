//! Parameters. Each is declared once, in `settings.rs`; the scene reader, `--set`, events, the
//! panel, `undine init` and the reference page all work from [`PARAMS`].

mod declare;
mod further;
mod presets;
pub mod reference;
mod settings;
mod value;

pub use further::{FurtherLiquids, MATERIAL_PARAMS, MOST_LIQUIDS};
pub use presets::{Material, PRESETS};
pub use settings::*;
pub(crate) use value::Stored;
pub use value::{AXES, FACES, FIELDS, Value};

use crate::text;

/// The numbers that a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
}

impl Range {
    pub const fn new(min: f64, max: f64) -> Self {
        Self { min, max }
    }

    pub fn clamp(self, number: f64) -> f64 {
        number.clamp(self.min, self.max)
    }

    /// False for NaN.
    pub fn contains(self, number: f64) -> bool {
        (self.min..=self.max).contains(&number)
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "from {} to {}", text::exact(self.min), text::exact(self.max))
    }
}

/// Coordinates, m.
pub const COORDINATE: Range = Range::new(-1e7, 1e7);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number(Range),
    /// A number, or `"auto"` to have it worked out.
    NumberOrAuto(Range),
    Count(Range),
    /// A whole number, or `"auto"`.
    CountOrAuto(Range),
    Vector(Range),
    Word(&'static [&'static str]),
    /// Any of these words.
    Set(&'static [&'static str]),
    Flag,
}

impl Kind {
    /// What a value of this kind looks like, to follow "give".
    pub fn expected(self) -> String {
        match self {
            Self::Number(range) => format!("a number {range}"),
            Self::NumberOrAuto(range) => format!("a number {range}, or \"auto\""),
            Self::Count(range) => format!("a whole number {range}"),
            Self::CountOrAuto(range) => format!("a whole number {range}, or \"auto\""),
            Self::Vector(range) => format!("[x, y, z], each {range}"),
            Self::Word(words) => text::choices(words),
            Self::Set(words) => format!("a list of any of {}", text::choices(words)),
            Self::Flag => "true or false".into(),
        }
    }
}

/// When a change takes effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Live,
    Restart,
    /// It shapes the files that are written, and not the run.
    Files,
}

/// The part of a parameter's range that its slider spans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slider {
    None,
    Linear(f64, f64),
    Logarithmic(f64, f64),
}

#[derive(Debug)]
pub struct Param {
    /// `fluid.ro0`
    pub key: &'static str,
    pub section: &'static str,
    pub name: &'static str,
    /// The place of its liquid among the further ones, if it is of one.
    pub liquid: Option<usize>,
    /// The name on the panel.
    pub label: &'static str,
    pub unit: &'static str,
    pub kind: Kind,
    pub effect: Effect,
    pub slider: Slider,
    help: &'static str,
    get: fn(&Settings) -> Value,
    put: fn(&mut Settings, Value),
}

impl PartialEq for Param {
    fn eq(&self, other: &Self) -> bool {
        (self.key, self.liquid) == (other.key, other.liquid)
    }
}

impl Param {
    pub fn find(key: &str) -> Option<&'static Self> {
        PARAMS.iter().copied().find(|param| param.key.eq_ignore_ascii_case(key))
    }

    pub fn in_section(section: &str) -> impl Iterator<Item = &'static Self> {
        PARAMS.iter().copied().filter(move |param| param.section == section)
    }

    /// Whether a change of it changes the liquid at once.
    pub fn steers(&self) -> bool {
        self.effect == Effect::Live
            && !["view", "camera"].contains(&self.section)
            && self.name != view::color.name
    }

    pub fn help(&self) -> &'static str {
        self.help.trim()
    }

    pub fn default(&self) -> Value {
        Settings::default().get(self)
    }
}

/// Three ways to say how fine the liquid is. A scene gives at most one.
pub const RESOLUTIONS: [&Param; 3] = [&fluid::spacing, &fluid::particles, &fluid::m];

impl Settings {
    pub fn get(&self, param: &Param) -> Value {
        match (param.kind, (param.get)(self)) {
            (Kind::Set(words), Value::Set(_, chosen)) => Value::Set(words, chosen),
            (_, value) => value,
        }
    }

    /// Giving one of the [`RESOLUTIONS`] takes back the others.
    pub fn set(&mut self, param: &Param, value: Value) {
        if RESOLUTIONS.contains(&param) && value != Value::Auto {
            RESOLUTIONS.iter().for_each(|other| (other.put)(self, Value::Auto));
        }
        (param.put)(self, value);
    }

    /// Makes liquid `number` this material. That of `[fluid]` is 0.
    pub fn set_material(&mut self, number: usize, material: Material) {
        material.settings(number).for_each(|(param, value)| self.set(param, value));
    }

    /// The parameters whose values differ in `other`.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'static Param> + 'a {
        let further = MATERIAL_PARAMS[1..].iter().flatten();
        PARAMS.iter().chain(further).copied().filter(|param| self.get(param) != other.get(param))
    }
}
