//! Viscosity that would shorten the step.

use std::f64::consts::PI;

use glam::Vec4;

use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Group, Kernel, Program};
use crate::sim::state::State;
use crate::sim::{Liquid, Model, scheme, step};

/// It takes over where a step is this share of the longest that explicit viscosity allows.
const TAKES_OVER: f64 = 0.1;

/// Sound shares the step, and stays stable with one stage only up to this step × rate. With more it needs
/// at least four, and no more than this share of their range.
const ONE_STAGE: f64 = 0.6;
const LEAST_STAGES: u32 = 4;
const USED_RANGE: f64 = 0.9;

/// All else in a step takes about as long as this many stages.
const REST_OF_STEP: f64 = 2.5;

/// Beyond this the step gets shorter.
const MOST_STAGES: u32 = 40;

/// A stage takes a tenth longer with no limit, or with that of the step's own kernels.
const MOST_REGISTERS: u32 = 80;

pub struct Thick {
    pub stages: u32,
    pub(super) kernel: Kernel,
    pub(super) check_pace: Kernel,
    pub(super) speeds: [Buffer<Vec4>; 2],
}

/// Turns the kernel's sum into an acceleration. Its weight is (1 − q)² / h², of which Σ x²y² is 4π h⁵ / 3780 Δ³.
pub fn scale(liquid: &Liquid) -> f64 {
    2.0 * liquid.ro0 * 3780.0 / (4.0 * PI * liquid.support.powi(3) * liquid.h().powi(2))
}

/// No mode decays faster than this, by Gershgorin's theorem, 1/s.
fn fastest_rate(liquid: &Liquid) -> f64 {
    let weights = 4.0 * PI * liquid.support.powi(3) / 105.0;
    2.0 * liquid.extremes().diffusivity * scale(liquid) / liquid.ro0 * weights / 3.0
}

fn range_of(stages: u32) -> f64 {
    USED_RANGE * f64::from(stages * (stages + 1))
}

/// The step that costs least for its length, given the longest that all else allows.
pub fn best_step(liquid: &Liquid, inviscid: f64) -> f64 {
    let rate = fastest_rate(liquid);
    let cost = |(stages, step): &(u32, f64)| (f64::from(*stages) + REST_OF_STEP) / step;
    let choices = (LEAST_STAGES..=MOST_STAGES).map(|stages| (stages, inviscid.min(range_of(stages) / rate)));
    choices.min_by(|a, b| cost(a).total_cmp(&cost(b))).map_or(inviscid, |(_, step)| step)
}

pub fn longest_step(liquid: &Liquid) -> f64 {
    range_of(MOST_STAGES) / fastest_rate(liquid)
}

/// Several liquids always take it, as the explicit term knows only one viscosity.
pub fn is_needed(liquid: &Liquid, step: f64) -> bool {
    !liquid.further.is_empty() || step * scheme::viscous_rate(liquid) > TAKES_OVER
}

/// 0 where the explicit term will do.
pub fn stages(liquid: &Liquid) -> u32 {
    let stiffness = fastest_rate(liquid) * scheme::max_step(liquid);
    let stages = if stiffness <= ONE_STAGE {
        1
    } else {
        (LEAST_STAGES..MOST_STAGES)
            .find(|&stages| stiffness <= range_of(stages) * (1.0 + 1e-9))
            .unwrap_or(MOST_STAGES)
    };
    if is_needed(liquid, scheme::inviscid_step(liquid)) { stages } else { 0 }
}

impl Thick {
    pub fn new(gpu: &Gpu, model: &Model, slots: usize) -> Result<Self> {
        let program = Program::build(
            gpu,
            step::recipe_of(&["liquids/thick.cl"], model).with_registers(MOST_REGISTERS),
        )?;
        Ok(Self {
            stages: 0,
            kernel: Kernel::new(&program, "thick_stage", "viscosity")?,
            check_pace: Kernel::new(&program, "check_pace", "viscosity")?,
            speeds: [Buffer::new(gpu, slots)?, Buffer::new(gpu, slots)?],
        })
    }

    pub fn run(&self, state: &State) -> Result<()> {
        let (p, e, params) = (&state.particles, &state.emitters, state.params_before_solve());
        let fields = Group([
            &e.emitters,
            &e.nozzles,
            &p.position,
            &p.sorted_velocity,
            &p.velocity,
            &p.surface,
            &p.nearest_solid,
            state.liquids.traits(),
        ]);
        let after =
            |stage: u32| if stage == 0 { &p.sorted_velocity } else { &self.speeds[stage as usize % 2] };
        (1..=self.stages).try_for_each(|stage| {
            let stages =
                Group([&stage, &self.stages, after(stage - 1), after(stage.saturating_sub(2)), after(stage)]);
            self.kernel.launch(
                state.in_use,
                &[&state.neighbours_with(&params), &state.world.arguments(), &fields, &stages],
            )
        })?;
        self.check_pace.launch(state.in_use, &[&state.params, &state.status, &p.position, &p.velocity])
    }
}
