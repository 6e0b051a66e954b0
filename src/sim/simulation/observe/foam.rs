//! Spray, foam and bubbles: see `kernels/observe/foam.cl`. A run has none until something asks for them.

use glam::{Vec3, Vec4};

use crate::error::Result;
use crate::gpu::{Buffer, Counters, Gpu, Group, Kernel, Program};
use crate::sim::state::{Field, State, recipe_of};
use crate::sim::{Model, Simulation};

/// Foam moves at multiples of this step number: the liquid goes about one h in that time.
const MOVE_EVERY: u64 = 16;

const SLOTS_PER_PARTICLE: usize = 2;
const LEAST_SLOTS: usize = 16_000;
const MOST_SLOTS: usize = 400_000;

pub struct Foam {
    advance: Kernel,
    write: Kernel,
    place: Buffer<Vec4>,
    motion: Buffer<Vec4>,
    ticks: Buffer<u64>,
    written: Counters<1>,
    amount: f32,
}

/// The most particles of foam that a run with room for `capacity` particles has.
pub fn foam_budget(capacity: usize) -> usize {
    (SLOTS_PER_PARTICLE * capacity).clamp(LEAST_SLOTS, MOST_SLOTS)
}

impl Foam {
    fn new(gpu: &Gpu, model: &Model, now: u64) -> Result<Self> {
        let program = Program::build(gpu, recipe_of(&["observe/foam.cl"], model))?;
        let slots = foam_budget(model.supply.capacity as usize);
        Ok(Self {
            advance: Kernel::new(&program, "move_foam", "foam")?,
            write: Kernel::new(&program, "write_foam", "foam")?,
            place: Buffer::new(gpu, slots)?,
            motion: Buffer::new(gpu, slots)?,
            ticks: Buffer::from_slice(gpu, &[now; 2])?,
            written: Counters::new(gpu)?,
            amount: 0.0,
        })
    }

    pub fn arrays(&self) -> [(&'static str, Buffer<u8>); 2] {
        [("foam_place", self.place.cast()), ("foam_motion", self.motion.cast())]
    }

    pub fn ticks(&self) -> Result<[u64; 2]> {
        let mut ticks = [0; 2];
        self.ticks.read_into(0, &mut ticks).map(|()| ticks)
    }

    pub fn set_ticks(&self, ticks: [u64; 2]) -> Result<()> {
        self.ticks.write(0, &ticks)
    }

    /// To be called after each step, with the number of `steps` so far.
    pub fn follow(&self, state: &State, steps: u64) -> Result<()> {
        if !steps.is_multiple_of(MOVE_EVERY) {
            return Ok(());
        }
        let (p, slots) = (&state.particles, self.place.len() as u32);
        let turn = turn(steps);
        let own = Group([&self.place, &self.motion, &slots, &self.amount, &turn, &self.ticks]);
        self.advance.launch(
            self.place.len(),
            &[&state.neighbours(), &state.world.arguments(), &p[Field::Position], &p[Field::Velocity], &own],
        )
    }
}

fn turn(steps: u64) -> u32 {
    (steps / MOVE_EVERY) as u32
}

impl Simulation {
    /// How readily foam is born from now on. With 0 there is none, and it costs nothing.
    pub fn set_foam(&mut self, amount: f64) -> Result<()> {
        if amount == 0.0 {
            self.foam = None;
        } else if self.foam.is_none() {
            self.foam = Some(Foam::new(&self.gpu, &self.model, self.clock.status.ticks)?);
        }
        self.foam.iter_mut().for_each(|foam| foam.amount = amount as f32);
        Ok(())
    }

    /// The foam at `time`: x, y and z from [`Model::frame_origin`], and the life left.
    pub fn foam(&self, time: f64) -> Result<Vec<Vec4>> {
        let vertices = Buffer::new(&self.gpu, foam_budget(self.capacity()))?;
        let written = vertices.read(0..self.write_foam(time, Vec3::MAX, &vertices, 0)?)?;
        let shift = self.model.origin - self.model.frame_origin();
        Ok(written
            .iter()
            .map(|foam| (foam.truncate().as_dvec3() + shift).as_vec3().extend(foam.w.fract()))
            .collect())
    }

    /// Writes the foam at `time` that lies before `cut` in the tank, from vertex `first` on, and
    /// returns its count.
    pub fn write_foam(&self, time: f64, cut: Vec3, vertices: &Buffer<Vec4>, first: usize) -> Result<usize> {
        let Some(foam) = &self.foam else { return Ok(0) };
        let (moment, slots) = (self.clock.moment(time), foam.place.len() as u32);
        let turn = turn(self.clock.steps);
        let own = Group([&foam.place, &foam.motion, &slots, &turn, &foam.ticks]);
        let from = Group([&self.state.params, &self.state.status, &moment, &cut, &own]);
        let [written] = foam.written.after(0, |written| {
            foam.write.launch(foam.place.len(), &[&from, vertices, &(first as u32), written])
        })?;
        Ok(written as usize)
    }
}
