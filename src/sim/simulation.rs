//! A model running on a device.

use glam::Vec3;

use super::clock::{Clock, TICKS_PER_SECOND};
use super::liquid::Liquid;
use super::memory::Footprint;
use super::model::Model;
use super::observe::Observer;
use super::particles::CHUNK;
use super::state::State;
use super::step::{self, Step};
use super::structs::Status;
use super::{scheme, seed, table};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Program, StageTimes};
use crate::param::{Settings, fluid};
use crate::text;

/// A head that is held up is checked against the liquid's speed at multiples of this step number.
const RELAX_EVERY: u64 = 256;

pub struct Simulation {
    pub model: Model,
    pub liquid: Liquid,
    pub clock: Clock,
    /// From one step of each batch.
    pub stage_times: StageTimes,
    pub(super) gpu: Gpu,
    pub(super) state: State,
    pub(super) observer: Observer,
    step: Step,
    footprint: Footprint,
    /// What `liquid` moves toward.
    settings: Settings,
    easing: bool,
}

impl Simulation {
    pub fn new(gpu: &Gpu, model: Model) -> Result<Self> {
        let mut simulation = Self::empty(gpu, Footprint::on(&gpu.device, &model)?, model)?;
        simulation.start(simulation.seed()?)?;
        Ok(simulation)
    }

    pub(super) fn empty(gpu: &Gpu, footprint: Footprint, model: Model) -> Result<Self> {
        let program = Program::build(gpu, step::recipe(&model))?;
        let mut simulation = Self {
            liquid: Liquid::new(&model),
            clock: Clock::default(),
            stage_times: StageTimes::default(),
            gpu: gpu.clone(),
            state: State::new(gpu, model.particles as usize, &footprint)?,
            observer: Observer::new(gpu, &program)?,
            step: Step::new(gpu, &program, &footprint)?,
            footprint,
            settings: model.scene.settings.clone(),
            easing: false,
            model,
        };
        simulation.derive_constants();
        Ok(simulation)
    }

    pub fn count(&self) -> usize {
        self.clock.status.count as usize
    }

    /// The most particles that there can be.
    pub fn capacity(&self) -> usize {
        self.state.particles.capacity
    }

    pub fn device_bytes(&self) -> u64 {
        self.state.bytes()
    }

    /// Takes the live values of `settings` from the next step on.
    pub fn steer(&mut self, settings: &Settings) {
        self.settings = settings.clone();
        self.easing = true;
    }

    /// Enqueues `steps` steps and waits for them once. The result does not depend on how a run is
    /// cut into such batches.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.check_divergence()?;
        for index in 0..steps {
            self.follow_settings()?;
            if index + 1 == steps {
                self.gpu.stopwatch.time(|| self.step.advance(&self.state))?;
            } else {
                self.step.advance(&self.state)?;
            }
            self.clock.steps += 1;
        }
        if steps > 0 {
            self.read_status()?;
            self.gpu.stopwatch.collect(&mut self.stage_times)?;
        }
        self.check_divergence()
    }

    /// Returns how many particles it placed.
    fn seed(&self) -> Result<usize> {
        let (mut chunk, mut placed) = (Vec::<(Vec3, Vec3)>::new(), 0);
        seed::for_each_particle(&self.model, &self.liquid, |position, velocity| {
            chunk.push((position.as_vec3(), velocity.as_vec3()));
            if chunk.len() == CHUNK {
                self.state.particles.write(placed, &chunk)?;
                placed += CHUNK;
                chunk.clear();
            }
            Ok(())
        })?;
        self.state.particles.write(placed, &chunk)?;
        Ok(placed + chunk.len())
    }

    /// Finds the density at the start, then gives leapfrog its half kick.
    pub(super) fn start(&mut self, count: usize) -> Result<()> {
        let step = scheme::first_step(&self.model, &self.liquid) as f32;
        for kick in [0.0, step / 2.0] {
            self.state.status.write(0, &[Status { count: count as u32, kick, ..Status::default() }])?;
            self.step.prime(&self.state)?;
        }
        self.read_status()?;
        self.clock.status.kick = step;
        self.state.status.write(0, &[self.clock.status])
    }

    fn follow_settings(&mut self) -> Result<()> {
        if self.liquid.head.is_held_up() && self.clock.steps.is_multiple_of(RELAX_EVERY) {
            self.read_status()?;
            self.liquid.head.relax(self.summary()?.max_speed);
            self.easing = true;
        }
        if self.easing {
            self.easing = self.liquid.ease(&self.model, &self.settings, self.state.params.max_step.into());
            self.derive_constants();
        }
        Ok(())
    }

    fn derive_constants(&mut self) {
        self.state.params = scheme::params(&self.model, &self.liquid);
        self.state.grid = table::layout(&self.model, &self.footprint, self.liquid.h());
    }

    fn read_status(&mut self) -> Result<()> {
        self.state.status.read_into(0, std::slice::from_mut(&mut self.clock.status))
    }

    fn check_divergence(&self) -> Result<()> {
        let status = &self.clock.status;
        if status.diverged == 0 {
            return Ok(());
        }
        let when = text::short(status.diverged_ticks as f64 / TICKS_PER_SECOND);
        let place = text::point(status.diverged_at.as_dvec3() + self.model.origin);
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
