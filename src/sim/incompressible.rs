//! The pressure solves of `solver.method = "dfsph"`: see `kernels/incompressible.cl`.

use glam::{Vec2, Vec4};

use super::state::State;
use super::structs::Solver;
use super::{Liquid, Model, scheme, step};
use crate::error::Result;
use crate::gpu::{Buffer, Chain, Gpu, Group, Kernel, Program};

/// The step is at most the time in which liquid at the scene's fall speed goes this many spacings.
/// Particles under pressure swing about their places, and the solves do not hold that back.
const FALL_PER_STEP: f64 = 0.25;

/// The step is at most this many of the explicit method's, which bounds the launches that it enqueues.
const MOST_SOUND_STEPS: f64 = 16.0;

/// The iterations that are enqueued, for each of those steps and besides.
const ITERATIONS_PER_SOUND_STEP: f64 = 2.5;
const SPARE_ITERATIONS: u32 = 2;

/// The divergence solve gets one for so many: what it leaves, the density solve takes up.
const DENSITY_PER_DIVERGENCE: u32 = 4;

/// The planned stiffness over k, at most. Those iterations suffice for it.
const MOST_FIRMNESS: f64 = 2.5;

const TALLIES: usize =
    2 * ((ITERATIONS_PER_SOUND_STEP * MOST_SOUND_STEPS) as usize + SPARE_ITERATIONS as usize + 1);

#[derive(Clone, Copy, PartialEq)]
pub enum Solve {
    Divergence,
    Density,
}

pub struct Incompressible {
    sort: Kernel,
    start: Kernel,
    find_pressure: Kernel,
    foresee: Kernel,
    push_apart: Kernel,
    push_bodies: Option<Kernel>,
    finish: Kernel,
    pub constants: Solver,
    /// p/ρ² of each solve.
    pressures: Buffer<Vec2>,
    pub divergence_share: Buffer<f32>,
    foreseen: Buffer<Vec4>,
    tallies: Buffer<u32>,
}

/// The longest step, given that of the explicit method, s.
pub fn longest_step(liquid: &Liquid, sound_step: f64) -> f64 {
    (FALL_PER_STEP * liquid.spacing / liquid.fall_speed()).clamp(sound_step, MOST_SOUND_STEPS * sound_step)
}

pub fn constants(liquid: &Liquid) -> Solver {
    let sound_steps = scheme::max_step(liquid) / scheme::sound_step(liquid);
    Solver {
        compression: liquid.compression() as f32,

        most_firmness: MOST_FIRMNESS as f32,
        most_iterations: (ITERATIONS_PER_SOUND_STEP * sound_steps) as u32 + SPARE_ITERATIONS,
    }
}

impl Incompressible {
    pub const BYTES_EACH: usize = size_of::<Vec4>() + size_of::<Vec2>() + size_of::<f32>();

    pub fn new(gpu: &Gpu, model: &Model, slots: usize) -> Result<Self> {
        let recipe =
            step::recipe_of(&["incompressible.cl"], model).enumerate("SOLVE", &["divergence", "density"]);
        let program = Program::build(gpu, recipe)?;
        let kernel = |name| Kernel::new(&program, name, "pressure solves");
        Ok(Self {
            sort: kernel("sort_pressures")?,
            start: kernel("start_solves")?,
            find_pressure: kernel("find_pressure")?,
            foresee: kernel("foresee_all")?,
            push_apart: kernel("push_apart")?,
            push_bodies: model.has_bodies().then(|| kernel("push_bodies")).transpose()?,
            finish: kernel("finish_solves")?,
            constants: Solver::default(),
            pressures: Buffer::new(gpu, slots)?,
            divergence_share: Buffer::new(gpu, slots)?,
            foreseen: Buffer::new(gpu, slots)?,
            tallies: Buffer::new(gpu, TALLIES)?,
        })
    }

    /// Before the neighbour map replaces the sort's tickets.
    pub fn sort(&self, state: &State) -> Result<()> {
        let fields = Group([&state.particles.position, &self.divergence_share, &self.pressures]);
        self.sort.launch(state.in_use, &[&state.status, &state.cell_start, &state.map, &fields])
    }

    /// Corrects the velocities from before the kick.
    pub fn solve_divergence(&self, state: &State) -> Result<()> {
        let p = &state.particles;
        self.start.launch(
            state.in_use.max(TALLIES),
            &[
                &self.pressures,
                &p.position,
                &p.sorted_position,
                &state.status,
                &self.tallies,
                &(TALLIES as u32),
            ],
        )?;
        // Iteration 0 is the warm start's push.
        (0..=self.constants.most_iterations.div_ceil(DENSITY_PER_DIVERGENCE))
            .try_for_each(|iteration| self.iterate(state, Solve::Divergence, iteration, &p.sorted_velocity))
    }

    /// Corrects those after it.
    pub fn solve_density(&self, state: &State) -> Result<()> {
        (1..=self.constants.most_iterations).try_for_each(|iteration| {
            self.iterate(state, Solve::Density, iteration, &state.particles.velocity)
        })
    }

    /// Stores the whole pressure, and plans the next step.
    pub fn finish(&self, state: &State) -> Result<()> {
        let State { params, status, emitters: e, particles: p, .. } = state;
        let fields = Group([&self.pressures, &p.position, &p.velocity, &self.divergence_share]);
        self.finish.launch(
            state.in_use,
            &[params, status, &self.constants, &self.tallies, &e.emitters, &e.nozzles, &fields],
        )
    }

    fn iterate(&self, state: &State, solve: Solve, iteration: u32, velocity: &Buffer<Vec4>) -> Result<()> {
        let (p, solve) = (&state.particles, solve as u32);
        let solving = Group([&self.constants, &self.tallies, &solve, &iteration]);
        let shared = Chain(Chain(state.neighbours(), solving), state.world.arguments());
        let fields = Group([
            &p.sorted_position,
            velocity,
            &p.surface,
            &p.nearest_solid,
            &p.id,
            &self.foreseen,
            &self.pressures,
        ]);
        // The last push has foreseen all but what the other forces and the bodies have done since.
        if (solve, iteration) == (Solve::Density as u32, 1) || iteration > 0 && self.push_bodies.is_some() {
            self.foresee.launch(state.in_use, &[&shared, &fields])?;
        }
        if iteration > 0 {
            self.find_pressure.launch(
                state.in_use,
                &[&shared, &fields, &state.emitters.emitters, &state.emitters.nozzles],
            )?;
        }
        self.push_apart.launch(state.in_use, &[&shared, &fields, state.liquids.traits()])?;
        self.push_bodies.iter().try_for_each(|kernel| kernel.launch_teams(1, &[&shared]))
    }
}
