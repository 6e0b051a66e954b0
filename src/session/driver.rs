use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Checkpoint;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::param::{Effect, Param, Settings, Style, Value};
use crate::scene::Scene;
use crate::sim::{DEFAULT_PARTICLES, Footprint, Model, Simulation};

/// The most steps in the device's queue at once.
const MAX_BATCH: u64 = 256;

#[derive(Clone, Debug)]
pub enum Command {
    /// A live setting acts at once; any other waits for a [`Command::Reset`].
    Set(&'static Param, Value),
    /// Starts the scene again, with the settings that the user has made.
    Reset,
    /// Starts another scene.
    Load(Box<Scene>),
    /// The scene's file has changed to this: acts as the sliders would, and
    /// starts again only if it must.
    Edit(Box<Scene>),
    Resume(Arc<Checkpoint>),
}

/// What a command came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Applied {
    Live,
    Restarted,
}

pub struct Session {
    pub gpu: Gpu,
    /// As the user has set it. Events leave it alone, so a reset or a save undoes them.
    pub scene: Scene,
    /// The scene's settings, and the events so far on top.
    pub settings: Settings,
    pub simulation: Simulation,
    /// Wall time spent stepping since the last start.
    pub stepping: Duration,
    /// The count for a scene that leaves it open. The window's suits the device.
    pub(crate) auto_count: fn(&Gpu, &Scene) -> Result<u64>,
    /// The settings of the last load or edit that was taken up, which the next edit is held against.
    filed: Settings,
    /// Whether anything draws it. Only then is foam worth its time.
    pub is_drawn: bool,
    pub(super) next_event: usize,
    pub(super) probe_rows: u64,
    /// The wall time of a step in the last batch.
    step_cost: Option<Duration>,
}

impl Session {
    pub fn new(gpu: &Gpu, model: Model) -> Result<Self> {
        let mut session = Self::around(gpu, model.scene.clone(), Simulation::new(gpu, model)?);
        session.read_probes()?;
        Ok(session)
    }

    pub(super) fn around(gpu: &Gpu, scene: Scene, simulation: Simulation) -> Self {
        Self {
            gpu: gpu.clone(),
            settings: scene.settings.clone(),
            filed: scene.settings.clone(),
            scene,
            simulation,
            stepping: Duration::ZERO,
            auto_count: |_, _| Ok(DEFAULT_PARTICLES),
            is_drawn: false,
            next_event: 0,
            step_cost: None,
            probe_rows: 0,
        }
    }

    /// Simulated seconds.
    pub fn seconds(&self) -> f64 {
        self.simulation.clock.seconds()
    }

    /// After an error, the scene that was running runs on.
    pub fn apply(&mut self, command: Command) -> Result<Applied> {
        match command {
            Command::Set(param, value) => {
                self.scene.set(param, value);
                self.set_for_now(param, value);
                Ok(Applied::Live)
            }
            Command::Reset => self.restart(&self.scene.clone(), self.filed.clone()),
            Command::Load(scene) => self.restart(&scene, scene.settings.clone()),
            Command::Edit(scene) => self.edit(&scene),
            Command::Resume(checkpoint) => {
                self.make_room_for(&checkpoint.model)?;
                *self = Self {
                    auto_count: self.auto_count,
                    is_drawn: self.is_drawn,
                    ..Self::resume(&self.gpu, &checkpoint)?
                };
                Ok(Applied::Restarted)
            }
        }
    }

    /// The settings that wait for a reset.
    pub fn awaiting_restart(&self) -> Vec<&'static Param> {
        let started_with = &self.simulation.model.scene.settings;
        started_with
            .differences(&self.scene.settings)
            .filter(|param| param.effect == Effect::Restart)
            .collect()
    }

    /// Steps until `time` lies within the last step.
    pub fn run_to(&mut self, time: f64) -> Result<()> {
        while self.seconds() < time {
            self.advance_toward(time, Duration::MAX)?;
        }
        Ok(())
    }

    /// Runs one batch of steps: at least one, none after `time` is reached, and no more than fit
    /// in about `budget` of wall time.
    pub fn advance_toward(&mut self, time: f64, budget: Duration) -> Result<()> {
        self.fire_events();
        self.follow_foam()?;
        let stop = self
            .scene
            .events
            .get(self.next_event)
            .map_or(time, |event| event.at.min(time))
            .min(self.next_row());
        let affordable = self.step_cost.map_or(1, |cost| budget.div_duration_f64(cost) as u64);
        let steps = self.simulation.clock.safe_steps_to(stop).min(affordable).clamp(1, MAX_BATCH);
        let start = Instant::now();
        let result = self.simulation.advance(steps).and_then(|()| self.read_probes());
        self.stepping += start.elapsed();
        self.step_cost = Some(start.elapsed() / steps as u32);
        self.fire_events();
        result
    }

    pub(crate) fn follow_foam(&mut self) -> Result<()> {
        let Settings { view, output, .. } = &self.settings;
        let has_foam = output.foam || self.is_drawn && view.style != Style::Particles;
        self.simulation.set_foam(if has_foam { view.foam } else { 0.0 })
    }

    fn next_row(&self) -> f64 {
        let scene = &self.simulation.model.scene;
        if scene.probes.is_empty() {
            f64::INFINITY
        } else {
            self.probe_rows as f64 / scene.settings.output.probe_rate
        }
    }

    fn read_probes(&mut self) -> Result<()> {
        while self.next_row() <= self.seconds() {
            self.simulation.read_probes(self.next_row())?;
            self.probe_rows += 1;
        }
        Ok(())
    }

    /// An event acts from the first step that starts at or after its time.
    fn fire_events(&mut self) {
        while let Some(event) =
            self.scene.events.get(self.next_event).filter(|event| event.at <= self.seconds())
        {
            event.changes.clone().into_iter().for_each(|(param, value)| self.set_for_now(param, value));
            self.next_event += 1;
        }
    }

    fn set_for_now(&mut self, param: &Param, value: Value) {
        self.settings.set(param, value);
        if param.steers() {
            self.simulation.steer(&self.settings);
        }
    }

    fn restart(&mut self, scene: &Scene, filed: Settings) -> Result<Applied> {
        let running = &self.simulation.model;
        // A plain reset keeps the count, wherever the sliders stand.
        let is_the_same = scene.has_objects_of(&self.scene)
            && running
                .scene
                .settings
                .differences(&scene.settings)
                .all(|param| param.effect != Effect::Restart);
        let model = Model::new(
            scene,
            if is_the_same { running.auto_particles } else { (self.auto_count)(&self.gpu, scene)? },
        )?;
        self.make_room_for(&model)?;
        *self = Self {
            auto_count: self.auto_count,
            is_drawn: self.is_drawn,
            filed,
            ..Self::new(&self.gpu, model)?
        };
        Ok(Applied::Restarted)
    }

    fn make_room_for(&mut self, model: &Model) -> Result<()> {
        let fits = Footprint::on(&self.gpu.device, model)?
            .fits_beside(self.simulation.device_bytes(), &self.gpu.device);
        if fits { Ok(()) } else { self.simulation.release() }
    }

    fn edit(&mut self, after: &Scene) -> Result<Applied> {
        let changed: Vec<_> = self.filed.differences(&after.settings).collect();
        // What the user has set on the panel stays, unless the edit is to the same key.
        let mut scene = after.clone();
        let stays =
            |param: &&Param| !changed.contains(param) && after.key_of(param) == self.scene.key_of(param);
        for param in after.settings.differences(&self.scene.settings).filter(stays) {
            scene.set(param, self.scene.settings.get(param));
        }
        let overruled: Vec<_> =
            changed.iter().filter(|param| scene.settings.get(param) != after.settings.get(param)).collect();
        overruled.into_iter().for_each(|param| scene.set(param, after.settings.get(param)));
        let started_with = &self.simulation.model.scene.settings;
        let needs_restart = |param: &&Param| {
            param.effect == Effect::Restart && started_with.get(param) != after.settings.get(param)
        };
        if !scene.has_objects_of(&self.scene) || changed.iter().any(needs_restart) {
            return self.restart(&scene, after.settings.clone());
        }
        self.filed = after.settings.clone();
        if scene.events != self.scene.events {
            self.next_event = scene.events.partition_point(|event| event.at <= self.seconds());
        }
        self.scene = scene;
        changed.into_iter().for_each(|param| self.set_for_now(param, after.settings.get(param)));
        Ok(Applied::Live)
    }
}
