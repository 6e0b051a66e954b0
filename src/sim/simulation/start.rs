//! From a model to a liquid that is ready for its first step.

use glam::{Vec3, Vec4};

use super::{Simulation, seed};
use crate::error::Result;
use crate::gpu::{Buffer, Group, Kernel, Program};
use crate::scene::Phase;
use crate::sim::model::SPACE;
use crate::sim::state::Field::{Airless, Id, LeastPressure, NearestSolid, Position, Surface, Velocity};
use crate::sim::state::particles::CHUNK;
use crate::sim::state::structs::Status;
use crate::sim::state::{Field, State, recipe_of};
use crate::sim::step::Schedule;

/// Liquid that solids have cut settles for this many steps for each particle across it. A step loses the second figure, over that
/// count, of the speed, which damps a cube's slowest ringing about critically.
const SETTLING_STEPS: f64 = 8.0;
const SETTLING_DAMPING: f64 = 2.5;

/// That count. Coarser liquid still needs its time, and a cut hardly makes finer liquid ring.
const SETTLED_ACROSS: [f64; 2] = [10.0, 50.0];

pub struct Seed {
    pub position: Vec3,
    pub velocity: Vec3,
    pub phase: Phase,
}

impl Simulation {
    /// Returns how many particles it placed. In a scene with solids, it also returns 1 for each that rests on something, else 0.
    pub(super) fn seed(&self) -> Result<(usize, Vec<u8>)> {
        let (mut chunk, mut placed, mut resting) = (Vec::new(), 0, Vec::new());
        seed::for_each_particle(&self.model, &self.live, |position, fill, rests| {
            resting.extend((!self.model.scene.solids.is_empty()).then_some(u8::from(rests)));
            let velocity = fill.velocity_at(position + self.model.origin, self.model.scene.tank()).as_vec3();
            chunk.push(Seed { position: position.as_vec3(), velocity, phase: fill.phase });
            if chunk.len() == CHUNK {
                self.place(placed, &chunk)?;
                placed += CHUNK;
                chunk.clear();
            }
            Ok(())
        })?;
        self.place(placed, &chunk)?;
        Ok((placed + chunk.len(), resting))
    }

    /// From slot `first` on. A particle's id is its first slot.
    pub(super) fn place(&self, first: usize, seeds: &[Seed]) -> Result<()> {
        let (particles, each) = (&self.state.particles, || seeds.iter());
        let phase = |Phase { liquid, dye }| Vec4::new(0.0, 0.0, liquid as f32, dye as f32);
        particles.write(Position, first, each().map(|seed| seed.position.extend(0.0)))?;
        particles.write(Velocity, first, each().map(|seed| seed.velocity.extend(0.0)))?;
        particles.write(Field::Phase, first, each().map(|seed| phase(seed.phase)))?;
        particles.write(Id, first, (first as u32..).take(seeds.len()))
    }

    /// Settles the liquid around the solids, finds the density, then gives leapfrog its half kick.
    pub(super) fn start(&mut self, count: usize, resting: &[u8]) -> Result<()> {
        let step = Schedule::new(&self.model, &self.live).first_step as f32;
        self.clock.status =
            Status { count: count as u32, next_id: count as u32, stiffness_ratio: 1.0, ..Status::default() };
        self.state.in_use = count;
        if !resting.is_empty() {
            self.settle(resting)?;
        }
        for kick in [0.0, step / 2.0] {
            self.set_step(0.0, kick)?;
            self.step.advance(&self.state)?;
            self.read_status()?;
        }
        self.follow_probes()?;
        self.set_step(0.0, step)
    }

    fn set_step(&mut self, drift: f32, kick: f32) -> Result<()> {
        (self.clock.status.drift, self.clock.status.kick) = (drift, kick);
        self.state.status.write(0, &[self.clock.status])
    }

    /// See `kernels/step/settle.cl`.
    fn settle(&mut self, resting: &[u8]) -> Result<()> {
        self.clock.status.first_pass = 1;
        self.set_step(0.0, 0.0)?;
        self.step.drift_and_find_density(&self.state)?;
        self.read_status()?;
        self.clock.status.first_pass = 0;
        if self.clock.status.starts_beside_solid == 0 {
            return Ok(());
        }
        // These go by id.
        let [kept, ways] = [(); 2].map(|()| Buffer::<Vec4>::new(&self.gpu, resting.len()));
        let (kept, ways, resting) = (kept?, ways?, Buffer::from_slice(&self.gpu, resting)?);
        let program = Program::build(&self.gpu, recipe_of(&["step/settle.cl"], &self.model))?;
        let [settle, swap] = ["settle", "swap_velocities"].map(|name| Kernel::new(&program, name, "start"));
        let (settle, swap) = (settle?, swap?);
        let swap_velocities = |State { status, particles: p, in_use, .. }: &State| {
            swap.launch(*in_use, &[status, &p[Id], &p[Velocity], &kept])
        };
        self.set_step(self.state.params.sound_step, 0.0)?;
        swap_velocities(&self.state)?;
        let across = SPACE.side(resting.len() as f64).clamp(SETTLED_ACROSS[0], SETTLED_ACROSS[1]);
        let damping = (SETTLING_DAMPING / across) as f32;
        for _ in 0..(SETTLING_STEPS * across) as usize {
            let (state, p) = (&self.state, &self.state.particles);
            let from = Group(
                [Position, Surface, NearestSolid, Field::Phase, Id, Airless].map(|field| &p[field] as _),
            );
            let (own, to) = (Group([&damping, &resting, &ways]), Group([&p[Velocity], &p[LeastPressure]]));
            self.step.drift_and_find_density(state)?;
            settle.launch(
                state.in_use,
                &[&state.neighbours(), &state.world.arguments(), &own, &from, &state.sources, &to],
            )?;
        }
        self.read_status()?;
        swap_velocities(&self.state)?;
        self.state.world.forget_impulses()
    }
}
