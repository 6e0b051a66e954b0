//! The viscous solve, for viscosity that the particles resolve.

use super::{Conditions, Declaration, Physics, Term};
use crate::error::Result;
use crate::gpu::{Group, Kernel, Program};
use crate::sim::live::LiveValues;
use crate::sim::model::SPACE;
use crate::sim::state::Field::{EvenStage, NearestSolid, OddStage, Phase, Position, Surface, Velocity};
use crate::sim::state::{State, recipe_of};

/// It takes over where a step is this share of the longest that explicit viscosity allows: where a particle's Reynolds number
/// is about 100, and viscosity begins to show. The explicit term is cheaper, but brakes a free surface that turns rigidly.
const TAKES_OVER: f64 = 0.01;

/// Stages that turn a mode's velocity into R times that, at z = step × rate, leave sound stable only up to
/// (step / its own limit)² = z (1 + R) / 2 (1 − R). This is the least of that for four stages or more, within this
/// share of their range. For one stage it is 1 − z/2.
const LEFT_TO_SOUND: f64 = 0.6;
const LEAST_STAGES: u32 = 4;
const USED_RANGE: f64 = 0.9;
const ONE_STAGE: f64 = 2.0 * (1.0 - LEFT_TO_SOUND);

/// All else in a step takes about as long as this many stages.
const REST_OF_STEP: f64 = 2.5;

/// Beyond this the step gets shorter.
const MOST_STAGES: u32 = 40;

/// A stage takes a tenth longer with no limit, or with that of the step's own kernels.
const MOST_REGISTERS: u32 = 80;

pub static DECLARATION: Declaration = Declaration {
    name: "the viscosity",
    // The explicit term knows only one viscosity.
    is_on: |now| now.live.liquids.len() > 1 || now.step * now.live.viscous_rate() > TAKES_OVER,
    fields: &[OddStage, EvenStage],
    takes_over: Some(Term::Viscosity),
    longest_step: cheapest_step,
    build: |gpu, model| {
        let recipe = recipe_of(&["physics/viscous.cl"], model).with_registers(MOST_REGISTERS);
        let program = Program::build(gpu, recipe)?;
        let kernel = |name| Kernel::new(&program, name, "viscosity");
        let (stage, check_pace) = (kernel("viscous_stage")?, kernel("check_pace")?);
        Ok(Box::new(ViscousSolve { stage, check_pace, stages: 1, scale: 0.0 }))
    },
};

struct ViscousSolve {
    stage: Kernel,
    check_pace: Kernel,
    stages: u32,
    scale: f32,
}

/// Σ weight · q^`power` over the neighbours, for the weight (1 − q)².
fn moment(live: &LiveValues, power: i32) -> f64 {
    SPACE.volume(live.support) * SPACE.integral(|q| (1.0 - q).powi(2) * q.powi(power))
}

/// Turns the kernel's sum times a viscosity into an acceleration: shear takes Σ weight · x²y².
fn scale(live: &LiveValues) -> f64 {
    let shear = moment(live, 4) / f64::from(SPACE.dimensions * (SPACE.dimensions + 2));
    2.0 / (live.ro0 * shear * live.h().powi(2))
}

/// No mode decays faster than this, by Gershgorin's theorem, 1/s.
fn fastest_rate(live: &LiveValues) -> f64 {
    2.0 * live.extremes().diffusivity * live.ro0 * scale(live) * moment(live, 2) / f64::from(SPACE.dimensions)
}

fn range_of(stages: u32) -> f64 {
    USED_RANGE * f64::from(stages * (stages + 1))
}

/// The step that costs least for its length.
fn cheapest_step(&Conditions { live, step, .. }: &Conditions) -> f64 {
    let rate = fastest_rate(live);
    let with_one = step.min(live.step_beside_sound(rate / 2.0)).min(ONE_STAGE / rate);
    let longest =
        if live.is_incompressible { step } else { step.min(LEFT_TO_SOUND.sqrt() * live.sound_step()) };
    let with_more = (LEAST_STAGES..=MOST_STAGES).map(|stages| (stages, longest.min(range_of(stages) / rate)));
    let cost = |(stages, step): &(u32, f64)| (f64::from(*stages) + REST_OF_STEP) / step;
    with_more.fold((1, with_one), |best, choice| if cost(&choice) < cost(&best) { choice } else { best }).1
}

/// Stage j adds (2j − 1) / j of its forces, and each later stage m carries j / m of that on. The shares sum to 1.
fn share_of_stage(stage: u32, stages: u32) -> f64 {
    let carried: f64 = (stage..=stages).map(|later| f64::from(later).recip()).sum();
    f64::from(2 * (2 * stage - 1)) / f64::from(stages * (stages + 1)) * carried
}

impl Physics for ViscousSolve {
    fn follow(&mut self, &Conditions { live, step, .. }: &Conditions) {
        let needed = fastest_rate(live) * step * (1.0 - 1e-9);
        let enough = (LEAST_STAGES..MOST_STAGES).find(|&stages| needed <= range_of(stages));
        self.stages = if needed <= ONE_STAGE { 1 } else { enough.unwrap_or(MOST_STAGES) };
        self.scale = scale(live) as f32;
    }

    fn correct(&self, state: &State) -> Result<()> {
        let p = &state.particles;
        let fields =
            Group([&p[Position], p.sorted(Velocity), &p[Velocity], &p[Surface], &p[NearestSolid], &p[Phase]]);
        let after = |stage: u32| match stage {
            0 => p.sorted(Velocity),
            _ => &p[[EvenStage, OddStage][stage as usize % 2]],
        };
        (1..=self.stages).try_for_each(|stage| {
            let share = share_of_stage(stage, self.stages) as f32;
            let stages = Group([
                &stage,
                &self.stages,
                &share,
                after(stage - 1),
                after(stage.saturating_sub(2)),
                after(stage),
            ]);
            let world = state.world.arguments();
            self.stage.launch(state.in_use, &[&state.neighbours(), &world, &self.scale, &fields, &stages])
        })?;
        self.check_pace.launch(state.in_use, &[&state.params, &state.status, &p[Position], &p[Velocity]])
    }
}
