//! A model running on a device.

use glam::{Vec3, Vec4};

use super::clock::{Clock, TICKS_PER_SECOND};
use super::foam::Foam;
use super::liquid::Liquid;
use super::memory::Footprint;
use super::model::Model;
use super::observe::Observer;
use super::particles::CHUNK;
use super::probes::Probes;
use super::state::State;
use super::step::{self, Step};
use super::structs::Status;
use super::{Gesture, incompressible, scheme, seed, solids, table};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu, Program, StageTimes};
use crate::param::{Settings, fluid};
use crate::scene::Fill;
use crate::text;

/// Liquid that solids have cut settles in rounds of this many steps, while each eases its compression.
const SETTLING_STEPS: usize = 20;
const MOST_SETTLING_ROUNDS: usize = 15;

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
    pub(super) probes: Option<Probes>,
    pub(super) foam: Option<Foam>,
    step: Step,
    pub(super) footprint: Footprint,
    /// What `liquid` moves toward.
    pub(super) settings: Settings,
    pub(super) easing: bool,
    pub(super) is_restored: bool,
    pub(super) gesture: Gesture,
}

impl Simulation {
    pub fn new(gpu: &Gpu, model: Model) -> Result<Self> {
        scheme::check_step(&model, &Liquid::new(&model))?;
        let model = solids::raise_terrain(gpu, model)?;
        let mut simulation = Self::empty(gpu, Footprint::on(&gpu.device, &model)?, model)?;
        simulation.start(simulation.seed()?)?;
        Ok(simulation)
    }

    pub(super) fn empty(gpu: &Gpu, footprint: Footprint, model: Model) -> Result<Self> {
        let program = Program::build(gpu, step::recipe(gpu, &model))?;
        let mut simulation = Self {
            liquid: Liquid::new(&model),
            clock: Clock::default(),
            stage_times: StageTimes::default(),
            gpu: gpu.clone(),
            state: State::new(gpu, &model, &footprint)?,
            observer: Observer::new(gpu, &program)?,
            probes: Probes::new(gpu, &model)?,
            foam: None,
            step: Step::new(gpu, &program, &model, &footprint)?,
            footprint,
            settings: model.scene.settings.clone(),
            easing: false,
            is_restored: false,
            gesture: Gesture::None,
            model,
        };
        simulation.derive_constants()?;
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
        Footprint { for_liquids: self.state.liquids.bytes_each(), ..self.footprint }.bytes()
            + self.state.world.bytes()
    }

    /// Takes the live values of `settings` from the next step on.
    pub fn steer(&mut self, settings: &Settings) {
        self.settings = settings.clone();
        self.liquid.count = self.count() as u64;
        self.easing = true;
    }

    /// Lets the mouse act from the next step on, until the next call.
    pub fn touch(&mut self, gesture: Gesture) {
        (self.gesture, self.easing) = (gesture, true);
    }

    /// Frees the device's memory for a run that could not start beside this one. It is empty after.
    pub fn release(&mut self) -> Result<()> {
        let mut model = self.model.clone();
        (model.particles, model.supply.capacity) = (0, 0);
        (model.scene.emitters, model.scene.solids, model.scene.drains, model.scene.probes) =
            Default::default();
        *self = Self::empty(&self.gpu, Footprint::new(&model), model)?;
        self.start(0)
    }

    /// Enqueues `steps` steps and waits for them once. The result does not depend on how a run is
    /// cut into such batches.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.check_divergence()?;
        for index in 0..steps {
            self.follow_settings()?;
            self.state.in_use = (self.state.in_use + self.state.emitters.most_births()).min(self.capacity());
            if index + 1 == steps {
                self.gpu.stopwatch.time(|| self.step.advance(&mut self.state, self.clock.steps))?;
            } else {
                self.step.advance(&mut self.state, self.clock.steps)?;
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

    /// Returns how many particles it placed.
    fn seed(&self) -> Result<usize> {
        let (mut chunk, mut placed) = (Vec::new(), 0);
        seed::for_each_particle(&self.model, &self.liquid, |position, fill| {
            chunk.push((position.as_vec3(), fill));
            if chunk.len() == CHUNK {
                self.place(placed, &chunk)?;
                placed += CHUNK;
                chunk.clear();
            }
            Ok(())
        })?;
        self.place(placed, &chunk)?;
        Ok(placed + chunk.len())
    }

    fn place(&self, first: usize, particles: &[(Vec3, &Fill)]) -> Result<()> {
        if let Some(mixture) = &self.state.liquids.mixture {
            let traits = particles
                .iter()
                .map(|(_, Fill { tint, .. })| Vec4::new(0.0, 0.0, tint.liquid as f32, tint.dye as f32));
            mixture.traits.write(first, &Vec::from_iter(traits))?;
        }
        self.state
            .particles
            .write(first, &Vec::from_iter(particles.iter().map(|(at, fill)| (*at, fill.velocity.as_vec3()))))
    }

    /// Settles the liquid around the solids, finds the density, then gives leapfrog its half kick.
    pub(super) fn start(&mut self, count: usize) -> Result<()> {
        let (step, params) = (scheme::first_step(&self.model, &self.liquid) as f32, self.state.params);
        self.clock.status =
            Status { count: count as u32, next_id: count as u32, firmness: 1.0, ..Status::default() };
        self.state.in_use = count;
        if !self.model.scene.solids.is_empty() {
            self.state.particles.settled = Buffer::new(&self.gpu, self.footprint.slots)?;
            self.state.params = scheme::settling(params, &self.liquid);
            self.prime(0.0, 0.0, 1)?;
            let mut compression = f64::INFINITY;
            for _ in 0..MOST_SETTLING_ROUNDS {
                self.prime(step, 0.0, SETTLING_STEPS)?;
                if std::mem::replace(&mut compression, self.summary()?.mean_compression) < 1.05 * compression
                {
                    break;
                }
            }
            (self.state.params, self.state.particles.settled) = (params, Buffer::new(&self.gpu, 0)?);
        }
        self.prime(0.0, 0.0, 1)?;
        self.prime(0.0, step / 2.0, 1)?;
        self.clock.status.kick = step;
        self.state.status.write(0, &[self.clock.status])?;
        self.follow_probes()
    }

    fn follow_probes(&self) -> Result<()> {
        self.probes.iter().try_for_each(|probes| probes.follow(&self.state, self.clock.steps))
    }

    /// Steps that leave the clock alone.
    fn prime(&mut self, drift: f32, kick: f32, steps: usize) -> Result<()> {
        self.state.status.write(0, &[Status { drift, kick, ..self.clock.status }])?;
        (0..steps).try_for_each(|_| self.step.prime(&mut self.state))?;
        self.read_status()
    }

    fn follow_settings(&mut self) -> Result<()> {
        if self.liquid.head.is_held_up()
            && self.gesture == Gesture::None
            && self.clock.steps.is_multiple_of(RELAX_EVERY)
        {
            self.read_status()?;
            self.liquid.head.relax(self.summary()?.max_speed);
            self.easing = true;
        }
        if self.easing {
            if !matches!(self.gesture, Gesture::None | Gesture::Dye { .. }) {
                self.liquid.head.stir(&self.model, self.liquid.gravity);
            }
            self.easing = self.liquid.ease(&self.model, &self.settings, self.state.params.max_step.into());
            scheme::check_step(&self.model, &self.liquid)?;
            self.derive_constants()?;
        }
        Ok(())
    }

    pub(super) fn derive_constants(&mut self) -> Result<()> {
        self.state.params = scheme::params(&self.model, &self.liquid);
        self.state.hand = self.gesture.on_device(&self.model, &self.liquid, &self.clock);
        self.state.grid = table::layout(&self.model, &self.footprint, self.liquid.h());
        self.state
            .incompressible
            .iter_mut()
            .for_each(|solver| solver.constants = incompressible::constants(&self.liquid));
        self.state.liquids.follow(
            &self.gpu,
            &self.model,
            &self.liquid,
            self.footprint.slots,
            self.state.hand.dyes != 0,
        )
    }

    fn read_status(&mut self) -> Result<()> {
        self.state.status.read_into(0, std::slice::from_mut(&mut self.clock.status))?;
        self.state.in_use = (self.clock.status.count + self.clock.status.born) as usize;
        Ok(())
    }

    pub(super) fn check_divergence(&self) -> Result<()> {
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
