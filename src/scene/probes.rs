//! What a scene measures as it runs.

use glam::DVec3;

use super::fields::{Fields, Key};
use super::{Scene, shapes};
use crate::error::Result;
use crate::geometry::{Bounds, Shape};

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
    /// The mass, momentum and energies of all the liquid.
    Totals,
}

impl Measure {
    pub const KINDS: &[&str] = &[
        "pressure", "velocity", "height", "front", "volume", "flow", "force", "torque", "position", "dye",
        "totals",
    ];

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
            Self::Totals => 10,
        }
    }

    pub fn unit(&self) -> &'static str {
        ["Pa", "m/s", "m", "m", "m³", "m³/s", "N", "N·m", "m", "m³", "kg, kg·m/s, J"][self.number()]
    }

    /// What each of its columns adds to its name.
    pub fn axes(&self) -> &'static [&'static str] {
        match self {
            Self::Velocity(_) | Self::Force | Self::Torque | Self::Position => &[".x", ".y", ".z"],
            Self::Totals => &[".mass", ".px", ".py", ".pz", ".kinetic", ".potential"],
            _ => &[""],
        }
    }

    /// Whether it reads what the liquid does to a solid or to the tank.
    pub fn is_load(&self) -> bool {
        matches!(self, Self::Force | Self::Torque)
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
        "totals" => Measure::Totals,
        _ => Measure::Pressure(at()?),
    };
    if matches!(measure, Measure::Volume(Shape::Terrain(_)) | Measure::Dye(Shape::Terrain(_))) {
        return Err(fields.refuse(
            "shape",
            "a probe cannot be terrain",
            "use a box, a sphere, a cylinder or a mesh",
        ));
    }
    let probe = Probe {
        name,
        solid: if matches!(measure, Measure::Front | Measure::Totals) {
            None
        } else {
            scene.solid_named(fields, "The name of the solid that it measures or rides on; else the tank.")?
        },
        measure,
    };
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
