//! What the mouse does to a run.

use glam::{DAffine3, DVec3};

use super::clock::Clock;
use super::{solids, structs::Hand};
use crate::geometry::Line;
use crate::sim::live::LiveValues;
use crate::sim::model::Model;

/// The mouse's pull on the liquid, in gravities.
const STRENGTH: f64 = 3.0;

/// Things follow the mouse this many times faster than they would fall through the scene.
const QUICKNESS: f64 = 2.5;

/// In the scene's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    None,
    /// Pulls the liquid within `radius` toward the line of sight, or pushes it away.
    Stir {
        sight: Line,
        radius: f64,
        pulls: bool,
    },
    /// Dyes the liquid within `radius` of the line of sight.
    Dye {
        sight: Line,
        radius: f64,
    },
    /// Draws a point of a free body, in the coordinates that its shape was given in, toward `to`.
    Hold {
        solid: usize,
        at: DVec3,
        to: DVec3,
    },
    /// Moves the tank from its place, and tilts it about `tilt` by that vector's length in radians.
    Carry {
        shift: DVec3,
        tilt: DVec3,
    },
}

impl Gesture {
    pub(in crate::sim) fn on_device(self, model: &Model, live: &LiveValues, clock: &Clock) -> Hand {
        let gravity =
            live.gravity.length().max(live.expected_energy / model.scene.tank().size().max_element());
        let fall_speed = (2.0 * live.expected_energy).sqrt();
        let quickness = QUICKNESS * 2.0 * gravity / fall_speed;
        let idle =
            Hand { quickness: quickness as f32, top_speed: (1.5 * fall_speed) as f32, ..Hand::default() };
        let into_tank =
            || clock.status.tank.pose.placement().inverse() * DAffine3::from_translation(-model.origin);
        let around = |sight: Line, radius: f64| {
            let sight = sight.transformed(into_tank());
            Hand {
                point: sight.origin.as_vec3(),
                sight: sight.direction.normalize().as_vec3(),
                radius: radius as f32,
                ..idle
            }
        };
        match self {
            Self::None => idle,
            Self::Stir { sight, radius, pulls } => Hand {
                pull: (STRENGTH * gravity * if pulls { 1.0 } else { -2.0 }) as f32,
                ..around(sight, radius)
            },
            Self::Dye { sight, radius } => Hand { dyes: 1, ..around(sight, radius) },
            Self::Hold { solid, at, to } => {
                let Some(held) = model.scene.solids.get(solid) else { return idle };
                let point = into_tank().transform_point3(to).clamp(model.tank().min, model.tank().max);
                Hand {
                    held: solid as u32 + 1,
                    held_at: (at - solids::pivot(held)).as_vec3(),
                    point: point.as_vec3(),
                    ..idle
                }
            }
            Self::Carry { shift, tilt } => {
                // No farther than would fling the liquid harder than its highest fall.
                let shift = shift.clamp_length_max(live.expected_energy / gravity);
                Hand { tank_shift: shift.as_vec3(), tank_tilt: tilt.as_vec3(), ..idle }
            }
        }
    }
}
