use std::time::{Duration, Instant};

use crate::error::Result;
use crate::gpu::Gpu;
use crate::param::{Effect, Param, Settings, Value};
use crate::render::{Stage, VertexWriter};
use crate::scene::Scene;
use crate::sim::{DEFAULT_PARTICLES, Model, Simulation};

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
    /// The scene's file has changed from the first to the second: acts as the sliders would, and
    /// starts again only if it must.
    Edit(Box<[Scene; 2]>),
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
    /// Makes the model for each restart. The window's picks a particle count to suit the device.
    pub(super) build: fn(&Gpu, &Scene) -> Result<Model>,
    next_event: usize,
    /// The wall time of a step in the last batch.
    step_cost: Option<Duration>,
}

impl Session {
    pub fn new(gpu: &Gpu, model: Model) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            scene: model.scene.clone(),
            settings: model.scene.settings.clone(),
            simulation: Simulation::new(gpu, model)?,
            stepping: Duration::ZERO,
            build: |_, scene| Model::new(scene, DEFAULT_PARTICLES),
            next_event: 0,
            step_cost: None,
        })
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
            Command::Reset => self.restart(&self.scene.clone()),
            Command::Load(scene) => self.restart(&scene),
            Command::Edit(versions) => self.edit(*versions),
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
        let stop = self.scene.events.get(self.next_event).map_or(time, |event| event.at.min(time));
        let affordable = self.step_cost.map_or(1, |cost| budget.div_duration_f64(cost) as u64);
        let steps = self.simulation.clock.safe_steps_to(stop).min(affordable).clamp(1, MAX_BATCH);
        let start = Instant::now();
        let result = self.simulation.advance(steps);
        self.stepping += start.elapsed();
        self.step_cost = Some(start.elapsed() / steps as u32);
        self.fire_events();
        result
    }

    /// Writes the liquid at `time` into a vertex buffer, and returns what to draw around it.
    pub fn show(&self, time: f64, vertices: &VertexWriter) -> Result<Stage> {
        let (simulation, field) = (&self.simulation, self.settings.view.color_by);
        vertices.write(simulation.count(), |buffer| simulation.write_vertices(time, field, buffer))?;
        Ok(Stage::new(simulation, field))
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
        self.simulation.steer(&self.settings);
    }

    fn restart(&mut self, scene: &Scene) -> Result<Applied> {
        *self = Self { build: self.build, ..Self::new(&self.gpu, (self.build)(&self.gpu, scene)?)? };
        Ok(Applied::Restarted)
    }

    fn edit(&mut self, [before, after]: [Scene; 2]) -> Result<Applied> {
        let changed: Vec<_> = before.settings.differences(&after.settings).collect();
        // What the user has set on the panel stays, unless the edit is to the same key.
        let mut scene = after.clone();
        for param in after.settings.differences(&self.scene.settings).filter(|param| !changed.contains(param))
        {
            scene.set(param, self.scene.settings.get(param));
        }
        changed.iter().for_each(|param| scene.set(param, after.settings.get(param)));
        let started_with = &self.simulation.model.scene.settings;
        let needs_restart = |param: &&Param| {
            param.effect == Effect::Restart && started_with.get(param) != after.settings.get(param)
        };
        if before.fills != after.fills || changed.iter().any(needs_restart) {
            return self.restart(&scene);
        }
        if scene.events != self.scene.events {
            self.next_event = scene.events.partition_point(|event| event.at <= self.seconds());
        }
        self.scene = scene;
        changed.into_iter().for_each(|param| self.set_for_now(param, after.settings.get(param)));
        Ok(Applied::Live)
    }
}
