//! The numerical scheme's constants and time step, and the [`Params`] that the kernels get.

use glam::DVec3;

use super::incompressible;
use super::liquid::Liquid;
use super::liquids::thick;
use super::model::Model;
use super::solids::{field_scale, impulse_buckets};
use super::structs::Params;
use crate::error::{Error, Result};
use crate::param::{Solver, fluid};
use crate::text;

/// The step is at most this many times h / 2c.
const COURANT: f64 = 1.2;

/// The most that a particle moves in a step, in spacings.
const MAX_MOVE: f64 = 0.5;

/// The share of a step's change of density that is added to the pressure.
const SOUND_DAMPING: f64 = 0.3;

/// The artificial viscosity's signal speed is α c + β · (speed of approach) (Monaghan 1997): next to
/// nothing in smooth flow, and a Riemann term in an impact.
const ALPHA: f64 = 0.005;
const BETA: f64 = 1.0;

/// The step is at most this many times √(ρΔ³/σ).
const CAPILLARY: f64 = 0.25;

const SHORTEST_STEP: f64 = 1e-9;

/// A particle has diverged at this many times the greatest speed that the scene explains.
const RUNAWAY: f64 = 20.0;

/// By Gershgorin's theorem no mode of an explicit diffusion decays faster than twice this times its diffusivity.
fn explicit_rate(liquid: &Liquid) -> f64 {
    let sums = liquid.sums();
    2.0 * sums.slope / (sums.moment * liquid.h().powi(2))
}

/// That of the explicit viscosity, 1/s.
pub fn viscous_rate(liquid: &Liquid) -> f64 {
    explicit_rate(liquid) * liquid.viscosity / liquid.ro0
}

/// The longest explicit step that sound allows, s.
pub fn sound_step(liquid: &Liquid) -> f64 {
    COURANT * liquid.h() / (2.0 * (liquid.k / liquid.extremes().lightest).sqrt())
}

/// The longest steps that pressure, viscosity, gravity and surface tension would each allow alone, s.
fn stable_steps(liquid: &Liquid) -> [f64; 4] {
    let sound = sound_step(liquid);
    [
        if liquid.is_incompressible { incompressible::longest_step(liquid, sound) } else { sound },
        thick::longest_step(liquid),
        (MAX_MOVE * liquid.spacing / liquid.gravity.length()).sqrt() / 2.0,
        CAPILLARY * (liquid.spacing.powi(3) / liquid.extremes().tension).sqrt(),
    ]
}

pub fn inviscid_step(liquid: &Liquid) -> f64 {
    let [sound, _, fall, capillary] = stable_steps(liquid);
    sound.min(fall).min(capillary)
}

/// The longest stable step, s. The device shortens it for fast particles.
pub fn max_step(liquid: &Liquid) -> f64 {
    let ([sound, ..], inviscid) = (stable_steps(liquid), inviscid_step(liquid));
    if thick::is_needed(liquid, inviscid) {
        return thick::best_step(liquid, inviscid);
    }
    // Sound and explicit viscosity act on the same modes: (step / sound)² + step · rate = 1.
    let rate = viscous_rate(liquid);
    inviscid.min(2.0 / (rate + rate.hypot(2.0 / sound)))
}

/// What keeps the time step as short as `step`.
pub fn step_limit(liquid: &Liquid, step: f64) -> &'static str {
    let named = stable_steps(liquid).into_iter().zip([
        if liquid.is_incompressible { "the pressure solves" } else { "the stiffness" },
        "the viscosity",
        "gravity",
        "surface tension",
    ]);
    let shortest = named.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| step > 0.9 * max_step(liquid));
    shortest.map_or("the fastest particle", |(_, name)| name)
}

/// The step at the start, which has had no step before it to find the fastest particle.
pub fn first_step(model: &Model, liquid: &Liquid) -> f64 {
    let fastest = model.scene.fills.iter().map(|fill| fill.velocity.length()).fold(model.top_speed, f64::max);
    max_step(liquid).min(sound_step(liquid)).min(MAX_MOVE * liquid.spacing / fastest)
}

/// The clock could not count such steps, and no run would end.
pub fn check_step(model: &Model, liquid: &Liquid) -> Result<()> {
    let step = first_step(model, liquid);
    if step >= SHORTEST_STEP {
        return Ok(());
    }
    let error = Error::input(format!(
        "{} makes the time step {} s; the shortest is {SHORTEST_STEP:e} s",
        step_limit(liquid, step),
        text::short(step)
    ));
    Err(model.scene.blame(
        &[fluid::viscosity.key, fluid::k.key],
        error.help("lower fluid.viscosity, fluid.k or the speeds, or raise fluid.spacing"),
    ))
}

/// [`Params`] for the steps in which liquid that solids have cut settles before the run.
pub fn settling(params: Params, liquid: &Liquid) -> Params {
    Params {
        settling: (0.7 * sound_step(liquid).powi(2)) as f32,
        viscosity: 0.0,
        artificial_viscosity: 0.0,
        impact_viscosity: 0.0,
        ..params
    }
}

pub fn params(model: &Model, liquid: &Liquid) -> Params {
    let (sums, h, sound_speed) = (liquid.sums(), liquid.h(), liquid.k.sqrt());
    // The solves damp sound themselves, so a stiffer liquid need be no more viscous than the default.
    let signal_speed = if liquid.is_incompressible {
        sound_speed.min(liquid.stiffness_for(Solver::default().compression).sqrt())
    } else {
        sound_speed
    };
    // Along a periodic axis nothing stops a fall.
    let falls_for_ever = (0..3).any(|axis| model.periodic()[axis] && liquid.gravity[axis] != 0.0);
    let runaway = if falls_for_ever { 1e6 } else { RUNAWAY };
    let (scene, tank, field) = (&model.scene, model.tank(), field_scale(model));
    let beyond = |first_face: usize| {
        let has_no_wall =
            |axis: usize| model.periodic()[axis] || scene.settings.domain.open[first_face + axis];
        DVec3::from_array([0, 1, 2].map(|axis| f64::from(has_no_wall(axis))))
            * 1e3
            * tank.size().max_element()
    };
    Params {
        surface_tension: liquid.surface_tension as f32,
        thick_scale: thick::scale(liquid) as f32,
        dye_diffusion: liquid.dye_diffusion.min(0.5 / (explicit_rate(liquid) * max_step(liquid))) as f32,
        wall_min: (tank.min - beyond(0)).as_vec3(),
        wall_max: (tank.max + beyond(3)).as_vec3(),
        tank_min: model.tank().min.as_vec3(),
        tank_max: model.tank().max.as_vec3(),
        gravity: liquid.gravity.as_vec3(),
        h: h as f32,
        inverse_h: h.recip() as f32,
        spacing: liquid.spacing as f32,
        ro0: liquid.ro0 as f32,
        inverse_ro0: liquid.ro0.recip() as f32,
        k: liquid.k as f32,
        viscosity: liquid.viscosity as f32,
        friction: liquid.friction as f32,
        speed_loss: liquid.speed_loss as f32,
        density_scale: (liquid.ro0 / sums.weight) as f32,
        slope_scale: (liquid.ro0 / (sums.moment * h * h)) as f32,
        sound_damping: SOUND_DAMPING as f32,
        artificial_viscosity: (ALPHA * signal_speed * liquid.ro0) as f32,
        impact_viscosity: (BETA * liquid.ro0) as f32,
        sound_step: sound_step(liquid) as f32,
        max_step: max_step(liquid).min(MAX_MOVE * liquid.spacing / model.top_speed) as f32,
        max_move: (MAX_MOVE * liquid.spacing) as f32,
        runaway_speed: (runaway * (sound_speed + liquid.fall_speed())) as f32,
        mass: model.mass as f32,
        head: (liquid.head.get() * liquid.extremes().heaviest) as f32,
        per_crossing: model.particles_across().max(10.0).recip() as f32,
        settling: 0.0,
        room: model.supply.room(liquid.spacing) as u32,
        solid_count: scene.solids.len() as u32,
        drain_count: scene.drains.len() as u32,
        emitter_count: scene.emitters.len() as u32,
        impulse_buckets: impulse_buckets(model) as u32,
        parting_speed: (0.1 * liquid.fall_speed()) as f32,
        inverse_field_cell: field.cell.recip() as f32,
        field_reach: field.reach as f32,
    }
}
