//! Prescribed motion as `kernels/lib/motion.cl` takes it.

use glam::DVec3;

use crate::scene::Motion::{self, Spin, Still, Sway, Table};
use crate::sim::state::clock::{TICKS_PER_SECOND, ticks};
use crate::sim::state::structs::{self, Knot, Pose};

pub const KINDS: [&str; 4] = ["none", "spin", "sway", "table"];

/// The point of the scene that it turns about, if it turns.
pub fn center(motion: &Motion) -> Option<DVec3> {
    match *motion {
        Spin { center, .. } | Table { center, .. } => Some(center),
        Still | Sway { .. } => None,
    }
}

/// `center` is in device coordinates. A table's rows are added to `knots`.
pub fn on_device(motion: &Motion, center: DVec3, knots: &mut Vec<Knot>) -> structs::Motion {
    let first_knot = knots.len();
    let (kind, vector, frequency) = match motion {
        Still => (0, DVec3::ZERO, 0.0),
        Spin { axis, frequency, .. } => (1, *axis, *frequency),
        Sway { amplitude, frequency } => (2, *amplitude, *frequency),
        Table { waypoints, .. } => {
            knots.extend(waypoints.iter().map(|waypoint| Knot {
                ticks: ticks(waypoint.time),
                pose: Pose {
                    velocity: waypoint.velocity.as_vec3(),
                    spin: waypoint.spin.as_vec3(),
                    ..Pose::at_rest(center + waypoint.shift, waypoint.rotation)
                },
                acceleration: waypoint.acceleration.as_vec3(),
                spin_rate: waypoint.spin_rate.as_vec3(),
                unused: 0,
            }));
            (3, DVec3::ZERO, 0.0)
        }
    };
    let rate = (frequency / TICKS_PER_SECOND * 2f64.powi(64)).round() as u64;
    structs::Motion {
        kind,
        center: center.as_vec3(),
        vector: vector.as_vec3(),
        angular_speed: (std::f64::consts::TAU * frequency) as f32,
        rate_high: (rate >> 32) as u32,
        rate_low: rate as u32,
        first_knot: first_knot as u32,
        knots: (knots.len() - first_knot) as u32,
    }
}
