//! A model running on a device.

mod observe;
mod record;
mod seed;
mod start;
#[cfg(test)]
mod tests;

pub use observe::{Attribute, BINNED, Frame, Histogram, Poses, Row, SolidPose, Summary, Values, foam_budget};
pub use record::{Array, Record};

use self::observe::{Foam, Observer, Probes};
use super::live::LiveValues;
use super::model::Model;
use super::state::{Clock, Gesture, Layout, State, TICKS_PER_SECOND, solids};
use super::step::{Footprint, Schedule, Step};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, StageTimes};
use crate::param::{Settings, fluid};
use crate::text;

/// The stiffness follows a reading each time that sound has crossed the liquid, but no sooner than after this
/// many steps: the host waits for each.
const LEAST_STEPS_TO_A_READING: u64 = 32;

pub struct Simulation {
    pub model: Model,
    pub live: LiveValues,
    pub clock: Clock,
    /// From one step of each batch.
    pub stage_times: StageTimes,
    gpu: Gpu,
    state: State,
    step: Step,
    observer: Observer,
    probes: Option<Probes>,
    foam: Option<Foam>,
    /// What `live` moves toward.
    settings: Settings,
    is_easing: bool,
    is_restored: bool,
    gesture: Gesture,
}

impl Simulation {
    pub fn new(gpu: &Gpu, model: Model) -> Result<Self> {
        Schedule::at_start(&model).check(&model)?;
        let model = solids::raise_terrain(gpu, model)?;
        let mut simulation = Self::empty(gpu, Footprint::on(&gpu.device, &model)?.layout, model)?;
        let (count, resting) = simulation.seed()?;
        simulation.start(count, &resting)?;
        Ok(simulation)
    }

    fn empty(gpu: &Gpu, layout: Layout, model: Model) -> Result<Self> {
        let state = State::new(gpu, &model, layout)?;
        let mut simulation = Self {
            live: LiveValues::new(&model),
            clock: Clock::default(),
            stage_times: StageTimes::default(),
            gpu: gpu.clone(),
            step: Step::new(gpu, &model, &state)?,
            state,
            observer: Observer::new(gpu, &model)?,
            probes: Probes::new(gpu, &model)?,
            foam: None,
            settings: model.scene.settings.clone(),
            is_easing: false,
            is_restored: false,
            gesture: Gesture::None,
            model,
        };
        simulation.follow_live_values()?;
        Ok(simulation)
    }

    pub fn count(&self) -> usize {
        self.clock.status.count as usize
    }

    /// The most particles that there can be.
    pub fn capacity(&self) -> usize {
        self.model.supply.capacity as usize
    }

    pub fn device_bytes(&self) -> u64 {
        Footprint::with(self.state.layout, &self.model, &self.live).bytes() + self.state.world.bytes()
    }

    /// Takes the live values of `settings` from the next step on.
    pub fn steer(&mut self, settings: &Settings) {
        self.settings = settings.clone();
        self.live.count = self.count() as u64;
        self.is_easing = true;
    }

    /// Lets the mouse act from the next step on, until the next call.
    pub fn touch(&mut self, gesture: Gesture) {
        (self.gesture, self.is_easing) = (gesture, true);
    }

    /// Frees the device's memory for a run that could not start beside this one. It is empty after.
    pub fn release(&mut self) -> Result<()> {
        let mut model = self.model.clone();
        (model.particles, model.supply.capacity) = (0, 0);
        (
            model.scene.emitters,
            model.scene.solids,
            model.scene.drains,
            model.scene.probes,
            model.scene.springs,
        ) = Default::default();
        *self = Self::empty(&self.gpu, Footprint::on(&self.gpu.device, &model)?.layout, model)?;
        self.start(0, &[])
    }

    /// Enqueues `steps` steps and waits for them. The result does not depend on how a run is cut into such batches.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.check_divergence()?;
        for index in 0..steps {
            self.follow_settings()?;
            self.state.in_use = (self.state.in_use + self.state.emitters.most_births()).min(self.capacity());
            self.state.step_number = Some(self.clock.steps);
            if index + 1 == steps {
                self.gpu.stopwatch.time(|| self.step.advance(&self.state))?;
            } else {
                self.step.advance(&self.state)?;
            }
            (self.clock.steps, self.is_restored) = (self.clock.steps + 1, false);
            self.follow_probes()?;
            self.foam.iter().try_for_each(|foam| foam.follow(&self.state, self.clock.steps))?;
        }
        if steps > 0 {
            self.read_status()?;
            self.gpu.stopwatch.collect(&mut self.stage_times)?;
        }
        self.check_divergence()
    }

    fn follow_probes(&self) -> Result<()> {
        self.probes.iter().try_for_each(|probes| probes.follow(&self.state, self.clock.steps))
    }

    fn follow_settings(&mut self) -> Result<()> {
        if self.is_easing {
            self.live.has_dye |= matches!(self.gesture, Gesture::Dye { .. });
            self.live.take_at_once(&self.model, &self.settings);
        }
        let steps_to_a_reading = (self.model.particles_across() as u64).max(LEAST_STEPS_TO_A_READING);
        if self.clock.steps > 0 && self.clock.steps.is_multiple_of(steps_to_a_reading) {
            self.read_status()?;
            self.check_divergence()?;
            let summary = self.summary()?;
            self.is_easing |=
                self.live.measure(summary.mean_pressure, summary.speed_in_tank, summary.mean_compression);
        }
        if self.is_easing {
            let step = Schedule::new(&self.model, &self.live).step;
            self.is_easing = self.live.ease(&self.model, &self.settings, step);
            self.follow_live_values()?;
        }
        Ok(())
    }

    fn follow_live_values(&mut self) -> Result<()> {
        self.state.hand = self.gesture.on_device(&self.model, &self.live, &self.clock);
        self.step.follow(&self.gpu, &self.model, &self.live, &mut self.state)
    }

    fn read_status(&mut self) -> Result<()> {
        self.state.status.read_into(0, std::slice::from_mut(&mut self.clock.status))?;
        self.state.in_use = (self.clock.status.count + self.clock.status.born) as usize;
        Ok(())
    }

    fn check_divergence(&self) -> Result<()> {
        let status = &self.clock.status;
        if status.diverged == 0 {
            return Ok(());
        }
        let when = text::short(status.diverged_ticks as f64 / TICKS_PER_SECOND);
        let place =
            text::point(status.diverged_at.as_dvec3() + self.model.origin, self.model.scene.tank().size());
        let stiffen = if self.settings.fluid.k.is_some() {
            "set fluid.k to \"auto\""
        } else {
            "lower solver.compression"
        };
        let error = Error::failure(format!(
            "the run diverged at t = {when} s, near {place} m: a particle there ran away"
        ))
        .help(format!("{stiffen}, raise fluid.viscosity, or set fluid.h to \"auto\""));
        Err(self.model.scene.blame(&[fluid::k.key], error))
    }
}
