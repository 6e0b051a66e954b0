//! What makes a solid a free body, and the springs that hold one.

use glam::{BVec3, DMat3, DVec3};

use super::fields::{Fields, Key};
use super::{Fill, Scene};
use crate::error::Result;
use crate::geometry::{MassProperties, Openings, Shape};
use crate::param::{Kind, Range};

/// Along each axis of the tank, and then about it.
const FREEDOMS: [&str; 6] = ["x", "y", "z", "rx", "ry", "rz"];

/// The keys that only a free body has.
const KEYS: [&str; 8] = ["hinge", "center_of_mass", "inertia", "velocity", "spin", "lock", "force", "torque"];

#[derive(Clone, Debug, PartialEq)]
pub struct FreeBody {
    /// kg
    pub mass: f64,
    pub center: DVec3,
    /// About the centre, kg m².
    pub inertia: DMat3,
    /// What it displaces under the liquid, or as a hull up to its rim, m³.
    pub volume: f64,
    /// A shell that keeps the liquid out at the start.
    pub is_hull: bool,
    /// Whether every fill lies within its bounds.
    pub holds_all_fills: bool,
    /// A point and a unit vector.
    pub hinge: Option<(DVec3, DVec3)>,
    /// The axes that it cannot move along, and those that it cannot turn about.
    pub locked: [BVec3; 2],
    /// At the start.
    pub velocity: DVec3,
    pub spin: DVec3,
    /// At its centre of mass, in the tank's axes.
    pub force: DVec3,
    pub torque: DVec3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spring {
    pub solid: usize,
    /// Its end on the solid, as that starts.
    pub at: DVec3,
    pub anchor: DVec3,
    pub stiffness: f64,
    pub length: f64,
    pub damping: f64,
}

impl FreeBody {
    /// The moment of inertia about the line through `point` along the unit vector `axis`.
    pub fn inertia_about(&self, point: DVec3, axis: DVec3) -> f64 {
        axis.dot(self.inertia * axis) + self.mass * (self.center - point).cross(axis).length_squared()
    }
}

impl Spring {
    pub fn shape(&self, radius: f64) -> Shape {
        if self.at.distance(self.anchor) < radius {
            Shape::Sphere { center: self.at, radius }
        } else {
            Shape::Cylinder { from: self.anchor, to: self.at, radius }
        }
    }
}

/// `None` for a solid that has neither a density nor a mass. `scene` has its fills.
pub(super) fn read(fields: &Fields, shape: &Shape, hollow: bool, scene: &Scene) -> Result<Option<FreeBody>> {
    let density = fields.optional(
        "density",
        "kg/m³",
        Range::new(1e-3, 1e6),
        "Makes it a free body. Without it or a mass, it is fixed or follows its motion.",
    )?;
    let mass = fields.optional(
        "mass",
        "kg",
        Range::new(1e-15, 1e15),
        "Makes it a free body, in place of a density.",
    )?;
    // What sticks out along an axis that it spans is the same body again.
    let share_in_period =
        DVec3::select(spanned_axes(shape, scene), scene.tank().size() / shape.bounds().size(), DVec3::ONE)
            .element_product();
    let filled = || MassProperties::of(shape, Openings::Open).filter(|_| !hollow);
    let (mass, spread, is_shell) = match (density, mass) {
        (None, None) => {
            let Some(key) = KEYS.into_iter().find(|key| fields.has(key)) else { return Ok(None) };
            let message = format!("only a free body can have a {key}");
            return Err(fields.refuse(
                key,
                &message,
                "give it a `density` or a `mass`, or move it with `motion`",
            ));
        }
        (Some(_), Some(_)) => {
            return Err(fields.refuse("mass", "it has both a density and a mass", "take out one of them"));
        }
        _ if matches!(shape, Shape::Terrain(_)) => {
            let key = if density.is_some() { "density" } else { "mass" };
            return Err(fields.refuse(key, "terrain cannot be a free body", &format!("take out `{key}`")));
        }
        (Some(density), None) => {
            let message = "a hollow shape or an open shell has no volume, and so no mass";
            let spread = filled()
                .ok_or_else(|| fields.refuse("density", message, "give its `mass` in place of `density`"))?;
            (density * share_in_period * spread.volume, spread, false)
        }
        (None, Some(mass)) => match filled() {
            Some(spread) => (mass, spread, false),
            None => {
                let refusal = || fields.refuse("mass", "the shape has no area", "give a shape with a size");
                (mass, MassProperties::of_surface(shape).ok_or_else(refusal)?, true)
            }
        },
    };

    // The defaults of these two follow the shape, so the panel shows them only where they are written.
    let written = |name, key| {
        fields.ignore(name);
        fields.has(name).then(|| fields.get(key, DVec3::ZERO)).transpose()
    };
    let center = written("center_of_mass", Key::place("center_of_mass", "Without it, that of the shape."))?;
    let near = shape.bounds().grown(shape.bounds().size().max_element());
    if center.is_some_and(|center| center.clamp(near.min, near.max) != center) {
        let help = "give a point in the tank, as the body starts, and not an offset from its centre";
        return Err(fields.refuse("center_of_mass", "its centre of mass lies far outside it", help));
    }
    let help = "About the x, y and z axes through its centre of mass, as it starts. Without it, the shape's.";
    let inertia =
        written("inertia", Key::new("inertia", "kg·m²", Kind::Vector(Range::new(1e-30, 1e30)), help))?;
    let vector = |name, unit, most: f64, help| {
        fields.get(Key::new(name, unit, Kind::Vector(Range::new(-most, most)), help), DVec3::ZERO)
    };
    let hinge = fields.within("hinge", |hinge| read_hinge(hinge, shape))?;
    let locked = read_locks(fields, shape, scene)?;
    if hinge.is_some() && (locked[0] & !spanned_axes(shape, scene)).any() {
        return Err(fields.refuse(
            "lock",
            "a body on a hinge can only turn",
            "lock `rx`, `ry` or `rz`, or take out `hinge`",
        ));
    }
    // A flat plate is at the limit, and its figures may be rounded. The moments about a locked axis do not count.
    let turns_freely = hinge.is_none() && !locked[1].any();
    if turns_freely && inertia.is_some_and(|moments| moments.max_element() > 0.505 * moments.element_sum()) {
        let message = "no body has these moments of inertia: one is more than the other two together";
        return Err(fields.refuse(
            "inertia",
            message,
            "give the moments about x, y and z through its centre of mass, in kg·m²",
        ));
    }
    let velocity = vector("velocity", "m/s", 1e4, "Of its centre of mass, at the start.")?;
    let spin = vector("spin", "rad/s", 1e4, "At the start.")?;
    if hinge.is_some() && velocity != DVec3::ZERO {
        return Err(fields.refuse("velocity", "a body on a hinge can only turn", "give its `spin` instead"));
    }
    if hinge.is_some_and(|(_, axis)| spin.cross(axis).length() > 1e-3 * spin.length()) {
        return Err(fields.refuse(
            "spin",
            "a body on a hinge turns only about that",
            "give a `spin` along the hinge's axis",
        ));
    }
    for (key, rate, locked) in [("velocity", velocity, locked[0]), ("spin", spin, locked[1])] {
        if (rate.cmpne(DVec3::ZERO) & locked).any() {
            let help =
                format!("make that part of `{key}` 0; a body that spans a periodic axis stays in its plane");
            return Err(fields.refuse(key, &format!("its {key} is along an axis that is locked"), &help));
        }
    }
    let around = shape.bounds().grown(1e-6 * shape.bounds().size().max_element());
    let holds = |fill: &Fill| around.union(fill.shape.bounds()) == around;
    Ok(Some(FreeBody {
        mass,
        center: center.unwrap_or(spread.center),
        inertia: inertia.map_or(spread.inertia * (mass / spread.volume), DMat3::from_diagonal),
        volume: share_in_period
            * if is_shell {
                MassProperties::of(shape, Openings::Lidded).map_or(0.0, |lidded| lidded.volume)
            } else {
                spread.volume
            },
        is_hull: is_shell && !scene.fills.iter().any(holds),
        holds_all_fills: scene.fills.iter().all(holds),
        hinge,
        locked,
        velocity,
        spin: hinge.map_or(spin, |(_, axis)| spin.project_onto(axis)),
        force: vector("force", "N", 1e15, "Applied at its centre of mass.")?,
        torque: vector("torque", "N·m", 1e15, "Applied to it.")?,
    }))
}

fn spanned_axes(shape: &Shape, scene: &Scene) -> BVec3 {
    shape.bounds().size().cmpge((1.0 - 1e-9) * scene.tank().size())
        & BVec3::from(scene.settings.domain.periodic)
}

/// A body that spans a periodic axis has no ends, so it stays in its plane.
fn read_locks(fields: &Fields, shape: &Shape, scene: &Scene) -> Result<[BVec3; 2]> {
    let held = fields.set("lock", &FREEDOMS, "The ways in which it is held.")?;
    let spans = spanned_axes(shape, scene);
    let tilts = |axis: usize| spans.test((axis + 1) % 3) || spans.test((axis + 2) % 3);
    Ok([
        BVec3::from([0, 1, 2].map(|axis| held(axis) || spans.test(axis))),
        BVec3::from([0, 1, 2].map(|axis| held(3 + axis) || tilts(axis))),
    ])
}

fn read_hinge(fields: &Fields, shape: &Shape) -> Result<Option<(DVec3, DVec3)>> {
    let usual = if fields.has("at") { DVec3::Z } else { DVec3::ZERO };
    let help = "The axis that the body turns about; all zero for no hinge.";
    let Some(axis) = fields.get(Key::direction("axis", help), usual)?.try_normalize() else {
        fields.ignore("at");
        return Ok(None);
    };
    Ok(Some((fields.get(Key::place("at", "A point of the hinge's axis."), shape.bounds().center())?, axis)))
}

/// `scene` has its solids.
pub(super) fn spring(fields: &Fields, scene: &Scene) -> Result<Spring> {
    let solid = scene.solid_named(fields, "The name of the free body that it holds.")?;
    let Some((solid, body)) = solid.and_then(|solid| Some((solid, scene.solids[solid].body.as_ref()?)))
    else {
        let help = "give `solid` the name of a solid that has a `density` or a `mass`";
        return Err(fields.refuse("solid", "a spring needs a free body to hold", help));
    };
    let at = fields.get(Key::place("at", "Its end on the body, as that starts."), body.center)?;
    let anchor = fields
        .get(Key::place("anchor", "Its end that is fixed in the tank."), at.with_y(scene.tank().min.y))?;
    let reach = (anchor - scene.solids[solid].shape.bounds().center()).abs();
    if (reach.cmpgt(scene.tank().size() / 2.0) & BVec3::from(scene.settings.domain.periodic)).any() {
        let message = "its anchor is over half a period from the body, so it would pull the other way round";
        return Err(fields.refuse("anchor", message, "move the anchor nearer, or make the tank longer"));
    }
    let number = |name, unit, help, usual: f64| {
        fields.get(Key::new(name, unit, Kind::Number(Range::new(0.0, 1e15)), help), usual)
    };
    let help = "At which it has no force. Without it, the length that it starts with.";
    let length = fields.optional("length", "m", Range::new(0.0, 1e9), help)?;
    Ok(Spring {
        solid,
        at,
        anchor,
        stiffness: number(
            "stiffness",
            "N/m",
            "Its force for each metre that it is stretched or squeezed.",
            100.0,
        )?,
        length: length.unwrap_or(at.distance(anchor)),
        damping: number("damping", "N·s/m", "Its force against each m/s at which its length changes.", 0.0)?,
    })
}
