//! Prescribed motion, of a solid or of the whole tank.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, EulerRot};

use super::fields::{Fields, Key};
use super::path::Waypoint;
use super::track;
use crate::error::Result;
use crate::geometry::Bounds;
use crate::param::{COORDINATE, Kind, Range};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Motion {
    #[default]
    Still,
    /// `axis` is a unit vector, and `frequency` in turns a second is not negative.
    Spin {
        center: DVec3,
        axis: DVec3,
        frequency: f64,
    },
    Sway {
        amplitude: DVec3,
        frequency: f64,
    },
    /// The first waypoint is at time 0, and the last holds for ever.
    Table {
        center: DVec3,
        waypoints: Arc<[Waypoint]>,
        /// Where its file can be read in two ways, and the keys that settle it.
        doubts: Vec<String>,
    },
}

impl Motion {
    /// Where it has things at time 0.
    pub fn start(&self) -> DAffine3 {
        match self {
            Self::Table { center, waypoints, .. } => {
                DAffine3::from_rotation_translation(waypoints[0].rotation, *center + waypoints[0].shift)
                    * DAffine3::from_translation(-*center)
            }
            _ => DAffine3::IDENTITY,
        }
    }

    /// Around all the places that it takes `bounds` to.
    pub fn sweep(&self, bounds: Bounds) -> Bounds {
        let turned = |center: DVec3, rotation: DQuat| {
            Bounds::around(bounds.corners().map(|corner| center + rotation * (corner - center)))
        };
        match self {
            Self::Still => bounds,
            Self::Spin { center, axis, .. } => (0..180)
                .map(|step| turned(*center, DQuat::from_axis_angle(*axis, TAU * f64::from(step) / 180.0)))
                .fold(bounds, Bounds::union),
            Self::Sway { amplitude, .. } => bounds.moved(*amplitude).union(bounds.moved(-*amplitude)),
            Self::Table { center, waypoints, .. } => waypoints
                .iter()
                .map(|waypoint| turned(*center, waypoint.rotation).moved(waypoint.shift))
                .fold(bounds, Bounds::union),
        }
    }

    /// At least the greatest speed of any point within `bounds`.
    pub fn top_speed(&self, bounds: Bounds) -> f64 {
        let fastest = |center: DVec3, spin: DVec3| {
            bounds
                .corners()
                .map(|corner| spin.cross(corner - center).length())
                .into_iter()
                .fold(0.0, f64::max)
        };
        match self {
            Self::Still => 0.0,
            Self::Spin { center, axis, frequency } => fastest(*center, TAU * frequency * *axis),
            Self::Sway { amplitude, frequency } => TAU * frequency * amplitude.length(),
            Self::Table { center, waypoints, .. } => {
                let speed =
                    |at: &Waypoint| at.velocity.length() + fastest(*center, at.rotation.inverse() * at.spin);
                waypoints.iter().map(speed).fold(0.0, f64::max)
            }
        }
    }

    /// The speed that it can give liquid in a tank with these `bounds`, as seen from the tank. Liquid starts with its
    /// tank, and follows a change of speed that is gentle.
    pub fn top_slosh(&self, bounds: Bounds) -> f64 {
        let Self::Table { center, waypoints, .. } = self else { return self.top_speed(bounds) };
        let reach = bounds.farthest_from(*center);
        let by_leg = waypoints.iter().zip(&waypoints[1..]).map(|(from, to)| {
            let jolt = from.velocity + (to.time - from.time) * from.acceleration - to.velocity;
            let fall = (2.0 * from.acceleration.length() * bounds.size().max_element()).sqrt();
            jolt.length() + fall + from.spin.length() * reach
        });
        by_leg.fold(0.0, f64::max).min(self.top_speed(bounds))
    }
}

/// Degrees about x, then y, then z.
pub fn rotation(degrees: DVec3) -> DQuat {
    DQuat::from_euler(EulerRot::XYZEx, degrees.x.to_radians(), degrees.y.to_radians(), degrees.z.to_radians())
}

/// The `motion` of a solid or of the domain, whose own centre is `middle`.
pub(super) fn read(owner: &Fields, middle: DVec3) -> Result<Motion> {
    owner.within("motion", |fields| {
        let implied = [("file", "table"), ("rpm", "spin"), ("amplitude", "sway")]
            .into_iter()
            .find(|(key, _)| fields.has(key));
        let center = || fields.get(Key::place("center", "The point that it turns about."), middle);
        Ok(
            match fields.word(
                "kind",
                &["none", "spin", "sway", "table"],
                implied.map_or("none", |(_, kind)| kind),
                "How it moves.",
            )? {
                "spin" => {
                    let (center, axis) = (
                        center()?,
                        fields
                            .unit_vector(Key::direction("axis", "The axis that it turns about."), DVec3::Z)?,
                    );
                    let rpm: f64 = fields.get(
                        Key::new(
                            "rpm",
                            "1/min",
                            Kind::Number(Range::new(-1e6, 1e6)),
                            "Turns a minute, by the right-hand rule.",
                        ),
                        30.0,
                    )?;
                    Motion::Spin { center, axis: axis * rpm.signum(), frequency: rpm.abs() / 60.0 }
                }
                "sway" => Motion::Sway {
                    amplitude: fields.get(
                        Key::new(
                            "amplitude",
                            "m",
                            Kind::Vector(COORDINATE),
                            "It moves by amplitude · sin(2πt/period).",
                        ),
                        0.05 * DVec3::X,
                    )?,
                    frequency: 1.0
                        / fields.get(
                            Key::new(
                                "period",
                                "s",
                                Kind::Number(Range::new(1e-4, 1e6)),
                                "The time of one swing there and back.",
                            ),
                            1.0,
                        )?,
                },
                "table" => {
                    let (waypoints, doubts) = track::read(fields)?;
                    Motion::Table { center: center()?, waypoints, doubts }
                }
                _ => Motion::Still,
            },
        )
    })
}
