//! The things in a scene. Reading one also declares its keys, for the panel and the writer.

use std::sync::Arc;

use glam::DVec3;

use super::bodies::{self, FreeBody};
use super::fields::{Fields, Key};
use super::liquids::{Phase, phase};
use super::motion::{self, Motion};
use super::{MAX_SECONDS, Scene, shapes};
use crate::error::Result;
use crate::geometry::{Bounds, Shape};
use crate::param::{Kind, Range};
use crate::text;

/// Liquid at the start.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    pub shape: Shape,
    pub velocity: DVec3,
    /// About the middle of its bounds within the tank, rad/s.
    pub spin: DVec3,
    /// The top speed of an eddy about each axis, which fills those bounds.
    pub eddy: DVec3,
    pub phase: Phase,
    /// With one, it fills its shape from the bottom up, above the fills before it.
    pub amount: Option<Amount>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// m³
    Volume(f64),
    /// Of the room that the tank and the solids leave in its shape.
    Share(f64),
}

impl Fill {
    fn bounds_in(&self, tank: Bounds) -> Bounds {
        self.shape.bounds().intersection(tank).unwrap_or(self.shape.bounds())
    }

    pub fn velocity_at(&self, point: DVec3, tank: Bounds) -> DVec3 {
        if self.spin == DVec3::ZERO && self.eddy == DVec3::ZERO {
            return self.velocity;
        }
        let bounds = self.bounds_in(tank);
        let (offset, size) = (point - bounds.center(), bounds.size());
        let angle = std::f64::consts::PI * offset / size;
        // Each has the stream function cos(πu/U) cos(πv/V), so no liquid crosses the bounds.
        let eddies = (0..3).map(|axis| {
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            let along_u = -size[u] * angle[u].cos() * angle[v].sin() * DVec3::AXES[u];
            let along_v = size[v] * angle[u].sin() * angle[v].cos() * DVec3::AXES[v];
            self.eddy[axis] * (along_u + along_v) / size[u].max(size[v])
        });
        self.velocity + self.spin.cross(offset) + eddies.sum::<DVec3>()
    }

    /// No particle starts faster.
    pub fn top_speed(&self, tank: Bounds) -> f64 {
        let bounds = self.bounds_in(tank);
        let corners = bounds.moved(-bounds.center()).corners();
        let turning = corners.iter().map(|corner| self.spin.cross(*corner).length()).fold(0.0, f64::max);
        self.velocity.length() + turning + self.eddy.abs().element_sum()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub name: String,
    pub shape: Shape,
    /// A container: a wall with no thickness, to whose inside the fills are cut.
    pub hollow: bool,
    /// `None` follows the tank's.
    pub friction: Option<f64>,
    pub motion: Motion,
    pub body: Option<Arc<FreeBody>>,
    /// sRGB and opacity.
    pub color: [f32; 4],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    pub at: DVec3,
    /// A unit vector.
    pub direction: DVec3,
    pub radius: f64,
    pub speed: f64,
    pub start: f64,
    pub stop: f64,
    pub phase: Phase,
}

const SHARE: Range = Range::new(0.0, 1.0);
const TIME: Range = Range::new(0.0, MAX_SECONDS);

pub(super) fn fill(fields: &Fields, liquids: &[String], tank: Bounds) -> Result<Fill> {
    let motion = |name, unit, help| {
        fields.get(Key::new(name, unit, Kind::Vector(Range::new(-1e4, 1e4)), help), DVec3::ZERO)
    };
    Ok(Fill {
        shape: shapes::read(fields, tank)?,
        velocity: motion("velocity", "m/s", "The liquid's velocity at the start.")?,
        spin: motion("spin", "rad/s", "How it turns about its middle at the start.")?,
        eddy: motion("eddy", "m/s", "The top speed of an eddy about each axis, which fills its bounds.")?,
        phase: phase(fields, liquids)?,
        amount: amount(fields)?,
    })
}

fn amount(fields: &Fields) -> Result<Option<Amount>> {
    let volume = fields.optional(
        "volume",
        "m³",
        Range::new(0.0, 1e27),
        "Fills its shape from the bottom with this much.",
    )?;
    match (
        volume,
        fields.optional("share", "", SHARE, "Fills this share of the room in its shape, from the bottom.")?,
    ) {
        (Some(_), Some(_)) => {
            Err(fields.refuse("share", "it has both a volume and a share", "take out one of them"))
        }
        (volume, share) => Ok(volume.map(Amount::Volume).or(share.map(Amount::Share))),
    }
}

pub(super) fn solid(fields: &Fields, scene: &Scene) -> Result<Solid> {
    let name =
        fields.text("name", "What the panel and reports call it.")?.unwrap_or_else(|| fields.path.clone());
    let shape = shapes::read(fields, scene.tank())?;
    let hollow =
        fields.get(Key::new("hollow", "", Kind::Flag, "A container: fills are cut to its inside."), false)?;
    if hollow && matches!(&shape, Shape::Mesh(placed) if placed.is_cup()) {
        return Err(fields.refuse(
            "hollow",
            "this mesh is a cup whose walls have a thickness, so the liquid would start inside its walls",
            "take out `hollow`, and give a fill that lies within the cup's outer side",
        ));
    }
    let help = "From 0 (free slip) to 1 (no slip). Without it, that of the tank's walls.";
    let friction = fields.optional("friction", "", SHARE, help)?;
    let body = bodies::read(fields, &shape, hollow, scene)?.map(Arc::new);
    let motion = if body.is_none() || fields.has("motion") {
        motion::read(fields, shape.bounds().center())?
    } else {
        Motion::Still
    };

    let usual = if body.is_some() { DVec3::new(0.93, 0.56, 0.24) } else { DVec3::new(0.62, 0.64, 0.68) };
    let color = fields.get(Key::new("color", "", Kind::Vector(SHARE), "Red, green and blue."), usual)?;
    let opacity = fields.get(
        Key::new("opacity", "", Kind::Number(SHARE), "From 0 (unseen) to 1."),
        if hollow { 0.2 } else { 1.0 },
    )?;

    if body.is_some() && motion != Motion::Still {
        return Err(fields.refuse(
            "motion",
            "a free body cannot follow a motion",
            "take out `motion`, or its `density` or `mass`",
        ));
    }
    Ok(Solid { name, shape, hollow, friction, motion, body, color: color.extend(opacity).as_vec4().into() })
}

pub(super) fn emitter(fields: &Fields, liquids: &[String], tank: Bounds) -> Result<Emitter> {
    let at = fields.get(
        Key::place("at", "The centre of the nozzle."),
        tank.min + tank.size() * DVec3::new(0.125, 0.8, 0.5),
    )?;
    let direction = fields.unit_vector(Key::direction("direction", "Where the jet points."), DVec3::X)?;
    let radius = fields.get(Key::length("radius", "The jet's radius."), tank.size().min_element() / 20.0)?;
    let speed =
        fields.get(Key::new("speed", "m/s", Kind::Number(Range::new(0.0, 1e4)), "The jet's speed."), 2.0)?;
    let start = fields.get(Key::new("start", "s", Kind::Number(TIME), "When it opens."), 0.0)?;
    let stop = fields.optional("stop", "s", TIME, "When it closes. Without it, never.")?;
    if stop.is_some_and(|stop| stop < start) {
        return Err(fields.refuse("stop", "it stops before it starts", "make `stop` later than `start`"));
    }
    if radius > tank.size().max_element() {
        return Err(fields.refuse("radius", "the jet is wider than the tank", "give `radius` in metres"));
    }
    Ok(Emitter {
        at,
        direction,
        radius,
        speed,
        start,
        stop: stop.unwrap_or(MAX_SECONDS),
        phase: phase(fields, liquids)?,
    })
}

impl Solid {
    /// Its centre of mass, or else the middle of its bounds.
    pub fn center(&self) -> DVec3 {
        self.body.as_ref().map_or(self.shape.bounds().center(), |body| body.center)
    }

    /// Whether the fills are cut to its inside.
    pub fn is_container(&self) -> bool {
        self.hollow && self.body.as_ref().is_none_or(|body| body.holds_all_fills && !body.is_hull)
    }

    /// Whether it is a free shell that floats on the liquid, and has none inside at the start.
    pub fn is_hull(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.is_hull)
    }
}

impl Emitter {
    /// m³/s
    pub fn flow(&self) -> f64 {
        std::f64::consts::PI * self.radius * self.radius * self.speed
    }

    pub fn nozzle(&self) -> Shape {
        let along = self.direction * self.radius;
        Shape::Cylinder { from: self.at - 1.5 * along, to: self.at + 0.8 * along, radius: 1.3 * self.radius }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around([self.at]).grown(self.radius)
    }
}

/// What `solid` calls the tank.
const TANK: &str = "domain";

impl Scene {
    /// The number of the solid that the key `solid` names; `None` for the tank.
    pub(super) fn solid_named(&self, fields: &Fields, help: &'static str) -> Result<Option<usize>> {
        let name = fields.text("solid", help)?;
        let Some(name) = name.filter(|name| name != TANK) else { return Ok(None) };
        let names: Vec<_> = self.solids.iter().map(|solid| solid.name.as_str()).chain([TANK]).collect();
        match (0..self.solids.len()).filter(|&solid| names[solid] == name).collect::<Vec<_>>()[..] {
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
}
