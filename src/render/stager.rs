//! Writing a run's liquid into the shared vertex buffer.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Scenery, Stage, Studio, VertexWriter};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::param::{Settings, Style};
use crate::scene::Scene;
use crate::sim::Simulation;

/// What drawing keeps of one run.
pub struct Stager {
    gpu: Gpu,
    scenery: Arc<Scenery>,
    /// Made when a style first needs it.
    studio: Option<Arc<Mutex<Studio>>>,
}

impl Stager {
    pub fn new(gpu: &Gpu, simulation: &Simulation, scene: &Scene) -> Self {
        Self { gpu: gpu.clone(), scenery: Arc::new(Scenery::new(&simulation.model, scene)), studio: None }
    }

    /// Writes the liquid at `time` into a vertex buffer, and returns what to draw around it. `frame` is
    /// its number in a recording.
    pub fn show(
        &mut self,
        simulation: &Simulation,
        settings: &Settings,
        time: f64,
        frame: Option<u64>,
        vertices: &VertexWriter,
    ) -> Result<Stage> {
        let mut stage = Stage { frame, ..Stage::new(simulation, time, settings, &self.scenery)? };
        if settings.view.style == Style::Particles {
            self.studio = None;
        } else if self.studio.is_none() {
            let studio = Studio::new(&self.gpu, &self.scenery, simulation.capacity())?;
            self.studio = Some(Arc::new(Mutex::new(studio)));
        }
        stage.studio = self.studio.clone();
        vertices.write(|buffer| {
            if let Some(studio) = &self.studio {
                studio
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .prepare(simulation, &mut stage, buffer)?;
            } else {
                simulation.write_vertices(time, settings.view.color_by, buffer)?;
                stage.layout.particles = 0..simulation.count();
            }
            Ok((stage.layout.end(), Some(stage.clone())))
        })?;
        Ok(stage)
    }
}
