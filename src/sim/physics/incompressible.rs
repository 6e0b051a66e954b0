//! The pressure solves of `solver.method = "dfsph"`: see `kernels/physics/incompressible.cl`.

use super::bodies::Bodies;
use super::{Conditions, Declaration, Physics, Term};
use crate::error::Result;
use crate::gpu::{Buffer, Chain, Gpu, Group, Kernel, Program};
use crate::sim::model::Model;
use crate::sim::state::Field::*;
use crate::sim::state::structs::Solver;
use crate::sim::state::{State, recipe_of};

/// The step is at most the time in which liquid at the scene's fall speed goes this many spacings.
/// Particles under pressure swing about their places, and the solves do not hold that back.
const FALL_PER_STEP: f64 = 0.25;

/// The step is at most this many of the explicit method's, which bounds the launches that it enqueues.
const MOST_SOUND_STEPS: f64 = 14.0;

/// The iterations that are enqueued, for each of those steps and besides.
const ITERATIONS_PER_SOUND_STEP: f64 = 3.0;
const SPARE_ITERATIONS: u32 = 2;

/// The divergence solve gets one for so many: what it leaves, the density solve takes up.
const DENSITY_PER_DIVERGENCE: u32 = 4;

/// The planned stiffness over k, at most. Those iterations suffice for it.
const MOST_STIFFNESS_RATIO: f32 = 2.5;

const TALLIES: usize =
    2 * ((ITERATIONS_PER_SOUND_STEP * MOST_SOUND_STEPS) as usize + SPARE_ITERATIONS as usize + 1);

pub static DECLARATION: Declaration = Declaration {
    name: "the pressure solves",
    is_on: |now| now.live.is_incompressible,
    fields: &[DivergenceShare, PressureRange, SolvedPressures, PressureChange, Predicted],
    takes_over: Some(Term::Pressure),
    longest_step: |&Conditions { live, step, .. }| {
        (FALL_PER_STEP * live.spacing / live.fall_speed()).clamp(step, MOST_SOUND_STEPS * step)
    },
    build: |gpu, model| Ok(Box::new(Incompressible::new(gpu, model)?)),
};

#[derive(Clone, Copy, PartialEq)]
enum Solve {
    Divergence,
    Density,
}

struct Incompressible {
    start: Kernel,
    find_pressure: Kernel,
    predict: Kernel,
    push_apart: Kernel,
    bodies: Option<(Bodies, Kernel)>,
    finish: Kernel,
    constants: Solver,
    tallies: Buffer<u32>,
}

impl Incompressible {
    fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let recipe =
            recipe_of(&["physics/incompressible.cl"], model).enumerate("SOLVE", &["divergence", "density"]);
        let program = Program::build(gpu, recipe)?;
        let kernel = |name| Kernel::new(&program, name, "pressure solves");
        Ok(Self {
            start: kernel("start_solves")?,
            find_pressure: kernel("find_pressure")?,
            predict: kernel("predict_all")?,
            push_apart: kernel("push_apart")?,
            bodies: if model.has_bodies() {
                Some((Bodies::new(gpu, model)?, kernel("push_bodies")?))
            } else {
                None
            },
            finish: kernel("finish_solves")?,
            constants: Solver::default(),
            tallies: Buffer::new(gpu, TALLIES)?,
        })
    }

    fn iterate(&self, state: &State, solve: Solve, iteration: u32) -> Result<()> {
        let (p, number) = (&state.particles, solve as u32);
        let solving = Group([&self.constants, &self.tallies, &number, &iteration]);
        let shared = Chain(Chain(state.neighbours(), solving), state.world.arguments());
        let fields = [PressureChange, Velocity, Surface, NearestSolid, Id, Predicted, SolvedPressures];
        let fields = Group(fields.map(|field| &p[field] as _));
        // The last push has predicted all but what the other forces and the bodies have done since.
        if (solve, iteration) == (Solve::Density, 1) || iteration > 0 && self.bodies.is_some() {
            self.predict.launch(state.in_use, &[&shared, &fields])?;
        }
        if iteration > 0 {
            self.find_pressure.launch(state.in_use, &[&shared, &fields, &p[PressureRange]])?;
        }
        self.push_apart.launch(state.in_use, &[&shared, &fields, &p[Phase]])?;
        self.bodies.iter().try_for_each(|(_, push)| push.launch_teams(1, &[&shared]))
    }
}

impl Physics for Incompressible {
    fn follow(&mut self, &Conditions { live, step, .. }: &Conditions) {
        self.constants = Solver {
            compression: live.compression() as f32,
            most_stiffness_ratio: MOST_STIFFNESS_RATIO,
            most_iterations: (ITERATIONS_PER_SOUND_STEP * step / live.sound_step()) as u32 + SPARE_ITERATIONS,
        };
    }

    /// The divergence solve.
    fn prepare(&self, state: &State) -> Result<()> {
        if !state.solves_pressure() {
            return Ok(());
        }
        let State { params, status, sources, particles: p, .. } = state;
        let fields = Group([
            &p[Position],
            p.sorted(DivergenceShare),
            &p[SolvedPressures],
            &p[PressureChange],
            sources,
        ]);
        self.start.launch(
            state.in_use.max(TALLIES),
            &[params, status, &self.tallies, &(TALLIES as u32), &fields],
        )?;
        // Iteration 0 is the warm start's push.
        (0..=self.constants.most_iterations.div_ceil(DENSITY_PER_DIVERGENCE))
            .try_for_each(|iteration| self.iterate(state, Solve::Divergence, iteration))
    }

    /// The density solve. It then stores the whole pressure, and plans the next step.
    fn correct(&self, state: &State) -> Result<()> {
        if !state.solves_pressure() {
            return Ok(());
        }
        self.bodies.iter().try_for_each(|(bodies, _)| bodies.kick(state, false))?;
        (1..=self.constants.most_iterations)
            .try_for_each(|iteration| self.iterate(state, Solve::Density, iteration))?;
        let State { params, status, sources, particles: p, .. } = state;
        let fields = Group([&p[SolvedPressures], &p[Position], &p[Velocity], &p[DivergenceShare], sources]);
        self.finish.launch(state.in_use, &[params, status, &self.constants, &self.tallies, &fields])
    }
}
