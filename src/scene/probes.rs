//! What a scene measures as it runs.

use glam::DVec3;

use super::fields::{Fields, Key};
use super::{Scene, shapes};
use crate::error::Result;
use crate::geometry::{Bounds, Shape};
use crate::text;

/// What `solid` calls the tank.
const TANK: &str = "domain";

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub name: String,
    pub measure: Measure,
    /// The solid that it measures or rides on; `None` for the tank.
    pub solid: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    Pressure(DVec3),
    Velocity(DVec3),
    Height(DVec3),
    Front,
    Volume(Shape),
    /// Along its thinnest axis.
    Flow(Bounds),
    Force,
    Torque,
    Position,
    /// The volume of liquid, weighted by its dye.
    Dye(Shape),
}

impl Measure {
    pub const KINDS: &[&str] =
        &["pressure", "velocity", "height", "front", "volume", "flow", "force", "torque", "position", "dye"];

    /// Its place in [`Self::KINDS`].
    pub fn number(&self) -> usize {
        match self {
            Self::Pressure(_) => 0,
            Self::Velocity(_) => 1,
            Self::Height(_) => 2,
            Self::Front => 3,
            Self::Volume(_) => 4,
            Self::Flow(_) => 5,
            Self::Force => 6,
            Self::Torque => 7,
            Self::Position => 8,
            Self::Dye(_) => 9,
        }
    }

    pub fn unit(&self) -> &'static str {
        ["Pa", "m/s", "m", "m", "m³", "m³/s", "N", "N·m", "m", "m³"][self.number()]
    }

    /// What each of its columns adds to its name.
    pub fn axes(&self) -> &'static [&'static str] {
        if matches!(self, Self::Velocity(_) | Self::Force | Self::Torque | Self::Position) {
            &[".x", ".y", ".z"]
        } else {
            &[""]
        }
    }

    /// The region that it looks at, if it has one. A point is a ball to suit the tank.
    pub fn shape(&self, tank: Bounds) -> Option<Shape> {
        let small = tank.size().max_element() / 200.0;
        match self {
            Self::Pressure(at) | Self::Velocity(at) | Self::Height(at) => {
                Some(Shape::Sphere { center: *at, radius: small })
            }
            Self::Volume(shape) | Self::Dye(shape) => Some(shape.clone()),
            Self::Flow(gate) => Some(Shape::Box(gate.grown(small / 10.0))),
            _ => None,
        }
    }
}

impl Probe {
    pub fn columns(&self) -> impl Iterator<Item = String> {
        self.measure.axes().iter().map(|axis| format!("{}{axis}", self.name))
    }
}

/// `scene` has its solids, and the probes before this one.
pub(super) fn read(fields: &Fields, scene: &Scene) -> Result<Probe> {
    let tank = scene.tank();
    let name = fields
        .text("name", "Its column in probes.csv.")?
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| fields.path.replace('.', ""));
    let at = || {
        fields.get(
            Key::place("at", "Where it measures. It may lie on a wall."),
            tank.center().with_y(tank.min.y),
        )
    };
    let measure = match fields.word("kind", Measure::KINDS, "pressure", "What it measures.")? {
        "velocity" => Measure::Velocity(at()?),
        "height" => Measure::Height(at()?),
        "front" => Measure::Front,
        "volume" => Measure::Volume(shapes::read(fields, tank)?),
        "dye" => Measure::Dye(shapes::read(fields, tank)?),
        "flow" => Measure::Flow(gate(fields, tank)?),
        "force" => Measure::Force,
        "torque" => Measure::Torque,
        "position" => Measure::Position,
        _ => Measure::Pressure(at()?),
    };
    if matches!(measure, Measure::Volume(Shape::Terrain(_)) | Measure::Dye(Shape::Terrain(_))) {
        return Err(fields.refuse(
            "shape",
            "a probe cannot be terrain",
            "use a box, a sphere, a cylinder or a mesh",
        ));
    }
    let probe =
        Probe { name, solid: if measure == Measure::Front { None } else { solid(fields, scene)? }, measure };
    let is_taken = |column: &String| {
        column == "t" || scene.probes.iter().flat_map(Probe::columns).any(|other| other == *column)
    };
    let taken = probe.columns().find(is_taken);
    match taken {
        Some(column) => Err(fields.refuse(
            "name",
            &format!("there is already a column `{column}`"),
            "give each probe a name of its own",
        )),
        None => Ok(probe),
    }
}

fn solid(fields: &Fields, scene: &Scene) -> Result<Option<usize>> {
    let name = fields.text("solid", "The name of the solid that it measures or rides on; else the tank.")?;
    let Some(name) = name.filter(|name| name != TANK) else { return Ok(None) };
    let names: Vec<_> = scene.solids.iter().map(|solid| solid.name.as_str()).chain([TANK]).collect();
    match (0..scene.solids.len()).filter(|&solid| names[solid] == name).collect::<Vec<_>>()[..] {
        [only] => Ok(Some(only)),
        [] => Err(fields.refuse(
            "solid",
            &format!("there is no solid named `{name}`"),
            &text::suggestion(&name, &names),
        )),
        _ => Err(fields.refuse(
            "solid",
            &format!("several solids are named `{name}`"),
            "give each a `name` of its own",
        )),
    }
}

fn gate(fields: &Fields, tank: Bounds) -> Result<Bounds> {
    fields.word("shape", &["box"], "box", "A flow is measured through a flat box.")?;
    let gate = Bounds {
        min: fields.get(Key::place("min", "The lowest corner."), tank.min.with_x(tank.center().x))?,
        max: fields.get(Key::place("max", "The highest corner."), tank.max.with_x(tank.center().x))?,
    };
    let thinnest = gate.size().min_element();
    if thinnest < 0.0 || gate.size().to_array().iter().filter(|&&side| side == thinnest).count() > 1 {
        return Err(fields.refuse(
            "max",
            "the box is not flat along one axis",
            "make `min` and `max` equal along the flow, and `max` greater across it",
        ));
    }
    Ok(gate)
}
