//! What a checkpoint says of a run besides its arrays: see `docs/checkpoints.md`. These structs are the format,
//! and nothing else uses them. They hold only what a step cannot work out again.

use glam::{DVec3, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::param::MAX_PARTICLES;
use crate::sim::model::SUPPORT_LIMITS;
use crate::sim::state::structs::{self, Rotor};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Record {
    pub(super) basis: Basis,
    pub(super) clock: Clock,
    pub(super) particles: Particles,
    pub(super) live: Live,
    pub(super) tank: Tank,
    /// The solids, then the drains.
    pub(super) solids: Vec<Solid>,
    pub(super) jets: Vec<Jet>,
    /// The probes' rows that fall within the last step.
    pub(super) probe_rows: Vec<Vec<f64>>,
    /// When the foam last moved, in its even and its odd turns.
    pub(super) foam_ticks: Option<[u64; 2]>,
}

/// What the numbers rest on. Another device or version may derive these a little differently.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Basis {
    pub origin: DVec3,
    pub particle_mass: f64,
    pub particles_at_start: u64,
    pub capacity: u64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Clock {
    pub steps: u64,
    pub ticks: u64,
    pub last_step: f32,
    /// The speed that shortens the next step, or 0.
    pub limiting_speed: f32,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Particles {
    pub alive: u32,
    /// They follow those in each array.
    pub born: u32,
    pub next_id: u32,
}

/// The values that ease toward their settings.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Live {
    pub ro0: f64,
    /// h in spacings.
    pub support: f64,
    pub k: f64,
    /// That which a pressure solve plans for, over k.
    pub stiffness_ratio: f32,
    /// What the stiffness is set for, J/kg, and the last readings of the mean |p| / ρ that it follows.
    pub specific_energy: f64,
    pub pressures: Vec<f64>,
    pub first_stretch: f64,
    pub last_strain: f64,
    /// The mean strain and the specific energy from which a rise of the stiffness is counted.
    pub strain_before_rise: f64,
    pub energy_before_rise: f64,
    /// The count that ro0 leaves room for.
    pub particles_to_fit: u64,
    pub has_dye: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Tank {
    pub pose: Pose,
    pub last_pose: Pose,
    /// What the mouse has added to its motion, and the rates of that.
    pub shift: [Vec3; 2],
    pub tilt: [Vec3; 2],
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Solid {
    pub pose: Pose,
    pub film_force: Vec3,
    pub film_torque: Vec3,
    pub film_force_on_tank: Vec3,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Jet {
    pub speed: f32,
    /// How far it has gone since its last layer, in layers; and how far it must go to empty its nozzle, in metres.
    pub layers: f32,
    pub to_empty: f32,
    /// The pressure before it, over the highest that the scene should reach: the mean over time, and the last step's
    /// sum and count.
    pub back_pressure: f32,
    pub pressure_sum: u32,
    pub particles_sensed: u32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Pose {
    position: Vec3,
    /// x, y, z, w
    rotation: Vec4,
    velocity: Vec3,
    spin: Vec3,
}

impl Record {
    /// The first key with a value that no run can have had.
    pub fn impossible_key(&self) -> Option<&'static str> {
        let Self { basis, clock, live, .. } = self;
        let is_positive = |value: f64| (value as f32).is_normal() && value > 0.0;
        let keys = [
            ("basis.particle_mass", is_positive(basis.particle_mass)),
            ("basis.capacity", (basis.particles_at_start..=MAX_PARTICLES).contains(&basis.capacity)),
            ("clock.last_step", is_positive(clock.last_step.into())),
            ("live.ro0", is_positive(live.ro0)),
            // A narrow tank may hold it below the least that a scene may ask for.
            ("live.support", (1.0..=*SUPPORT_LIMITS.end()).contains(&live.support)),
            ("live.k", is_positive(live.k)),
            ("live.specific_energy", is_positive(live.specific_energy)),
        ];
        keys.into_iter().find_map(|(key, is_possible)| (!is_possible).then_some(key))
    }
}

impl From<structs::Pose> for Pose {
    fn from(structs::Pose { position, rotation, velocity, spin }: structs::Pose) -> Self {
        Self { position, rotation: rotation.axis.extend(rotation.w), velocity, spin }
    }
}

impl From<Pose> for structs::Pose {
    fn from(Pose { position, rotation, velocity, spin }: Pose) -> Self {
        Self { position, rotation: Rotor { axis: rotation.truncate(), w: rotation.w }, velocity, spin }
    }
}
