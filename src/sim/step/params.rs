//! The numerical scheme's constants, and the [`Params`] that the kernels get.

use glam::DVec3;

use super::schedule::{MAX_MOVE, Schedule};
use crate::sim::live::LiveValues;
use crate::sim::model::{Model, close_packed_weight};
use crate::sim::physics::Term;
use crate::sim::state::solids::{field_scale, impulse_buckets};
use crate::sim::state::structs::Params;

/// The share d of a step's change of density that is added to the pressure. It shortens the longest stable step by √(1 + 2d).
const SOUND_DAMPING: f64 = 0.15;

/// The filter's rate, over that at which liquid at the fall speed passes particles; and the most of it in one step.
const FILTER_RATE: f64 = 0.18;
const MOST_FILTER_PER_STEP: f64 = 0.15;

/// A particle has diverged at this many times the greatest speed that the scene explains.
const RUNAWAY: f64 = 20.0;

pub fn params(model: &Model, live: &LiveValues, schedule: &Schedule) -> Params {
    let (sums, h) = (live.sums(), live.h());
    // Along a periodic axis nothing stops a fall.
    let falls_for_ever = (0..3).any(|axis| model.periodic()[axis] && live.gravity[axis] != 0.0);
    let runaway = if falls_for_ever { 1e6 } else { RUNAWAY };
    let (scene, tank, field) = (&model.scene, model.tank(), field_scale(model));
    let beyond = |first_face: usize| {
        let has_no_wall =
            |axis: usize| model.periodic()[axis] || scene.settings.domain.open[first_face + axis];
        DVec3::from_array([0, 1, 2].map(|axis| f64::from(has_no_wall(axis))))
            * 1e3
            * tank.size().max_element()
    };
    let (heaviest, viscosity) = (live.extremes().heaviest, live.liquids[0].viscosity as f32);
    let (specific_energy, slope_scale) =
        (live.specific_energy() * heaviest, live.ro0 / (sums.moment * h * h));
    let filter_rate = (FILTER_RATE * live.fall_speed() / live.spacing)
        .min(MOST_FILTER_PER_STEP * live.extremes().lightest / schedule.step);
    Params {
        wall_min: (tank.min - beyond(0)).as_vec3(),
        wall_max: (tank.max + beyond(3)).as_vec3(),
        tank_min: tank.min.as_vec3(),
        tank_max: tank.max.as_vec3(),
        gravity: live.gravity.as_vec3(),
        h: h as f32,
        inverse_h: h.recip() as f32,
        spacing: live.spacing as f32,
        ro0: live.ro0 as f32,
        inverse_ro0: live.ro0.recip() as f32,
        k: live.k as f32,
        viscosity,
        explicit_viscosity: if schedule.solves_for(Term::Viscosity) { 0.0 } else { viscosity },
        air_pressure: live.air_pressure as f32,
        skin_pressure: (live.ro0 * live.capillary_energy()) as f32,
        friction: live.friction as f32,
        speed_loss: live.speed_loss as f32,
        packing: (sums.weight / close_packed_weight(live.support) - 1.0) as f32,
        density_scale: (live.ro0 / sums.weight) as f32,
        slope_scale: slope_scale as f32,
        mean_scale: sums.slope.recip() as f32,
        filter_scale: (filter_rate / (sums.slope * slope_scale)) as f32,
        sound_damping: SOUND_DAMPING as f32,
        sound_step: live.sound_step() as f32,
        max_step: schedule.step.min(MAX_MOVE * live.spacing / model.top_speed) as f32,
        max_move: (MAX_MOVE * live.spacing) as f32,
        runaway_speed: (runaway * (live.k.sqrt() + live.fall_speed())) as f32,
        mass: model.mass as f32,
        specific_energy: specific_energy as f32,
        layer_energy: (specific_energy * model.per_crossing()).max(live.gravity.length() * live.spacing)
            as f32,
        expected_pressure: (live.ro0 * heaviest * live.expected_energy) as f32,
        per_crossing: model.per_crossing() as f32,
        room: model.supply.room(live.spacing) as u32,
        solid_count: scene.solids.len() as u32,
        drain_count: scene.drains.len() as u32,
        emitter_count: scene.emitters.len() as u32,
        keeps_books: scene.probes.iter().any(|probe| probe.measure.is_load()).into(),
        impulse_buckets: impulse_buckets(model) as u32,
        parting_speed: (0.1 * live.fall_speed()) as f32,
        inverse_field_cell: field.cell.recip() as f32,
        field_reach: field.reach as f32,
    }
}
