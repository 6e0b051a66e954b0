//! One time step. It knows no model by name.

mod memory;
mod params;
mod schedule;
pub mod stages;

pub use memory::{Footprint, traffic_of};
pub use schedule::Schedule;

use self::stages::Stages;
use super::live::LiveValues;
use super::model::Model;
use super::physics::{Conditions, Declaration, Physics, Term};
use super::state::{State, grid};
use crate::error::Result;
use crate::gpu::Gpu;

pub struct Step {
    stages: Stages,
    models: Vec<(&'static Declaration, Box<dyn Physics>)>,
}

impl Step {
    pub fn new(gpu: &Gpu, model: &Model, state: &State) -> Result<Self> {
        Ok(Self { stages: Stages::new(gpu, model, state.layout.cells)?, models: Vec::new() })
    }

    /// Advances the liquid by one time step. Only enqueues: nothing here waits for the device.
    pub fn advance(&self, state: &State) -> Result<()> {
        self.drift_and_find_density(state)?;
        self.models().try_for_each(|model| model.accelerate(state))?;
        self.stages.accelerate_and_kick(state)?;
        self.models().try_for_each(|model| model.correct(state))
    }

    pub fn drift_and_find_density(&self, state: &State) -> Result<()> {
        self.stages.begin(state)?;
        self.stages.drift_and_hash(state)?;
        self.stages.sort(state)?;
        self.stages.map_and_density(state)?;
        self.models().try_for_each(|model| model.prepare(state))
    }

    fn models(&self) -> impl Iterator<Item = &dyn Physics> {
        self.models.iter().map(|(_, model)| &**model)
    }

    /// Turns each model on or off as the live values call for, and gives those values to the kernels.
    pub fn follow(&mut self, gpu: &Gpu, model: &Model, live: &LiveValues, state: &mut State) -> Result<()> {
        let schedule = Schedule::new(model, live);
        schedule.check(model)?;
        self.models.retain(|(declaration, _)| schedule.has(declaration));
        for (place, &declaration) in schedule.models.iter().enumerate() {
            if self.models.get(place).is_none_or(|(there, _)| !std::ptr::eq(*there, declaration)) {
                self.models.insert(place, (declaration, (declaration.build)(gpu, model)?));
            }
            self.models[place].1.follow(&Conditions { model, live, step: schedule.step });
        }
        state.params = params::params(model, live, &schedule);
        state.has_pressure_solve = schedule.solves_for(Term::Pressure);
        state.grid = grid::layout(model, &state.layout, live.h());
        state.particles.keep_only(&schedule.fields(model))?;
        state.write_liquids(live)
    }
}
