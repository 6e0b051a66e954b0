//! Writing a session's liquid into the shared vertex buffer.

use std::sync::{Arc, Mutex, PoisonError};

use super::Session;
use crate::error::Result;
use crate::param::Style;
use crate::render::{Scenery, Stage, Studio, VertexWriter};

/// What drawing keeps of a run. Each part is made when it is first needed.
#[derive(Default)]
pub(super) struct Drawing {
    scenery: Option<Arc<Scenery>>,
    studio: Option<Arc<Mutex<Studio>>>,
}

impl Session {
    /// Writes the liquid at `time` into a vertex buffer, and returns what to draw around it. `frame` is
    /// its number in a recording.
    pub fn show(&mut self, time: f64, frame: Option<u64>, vertices: &VertexWriter) -> Result<Stage> {
        self.follow_foam()?;
        let Self { simulation, settings, drawing, gpu, scene, .. } = self;
        let scenery = drawing.scenery.get_or_insert_with(|| Arc::new(Scenery::new(&simulation.model, scene)));
        let mut stage = Stage { frame, ..Stage::new(simulation, time, settings, scenery)? };
        if settings.view.style == Style::Particles {
            drawing.studio = None;
        } else if drawing.studio.is_none() {
            drawing.studio = Some(Arc::new(Mutex::new(Studio::new(gpu, scenery, simulation.capacity())?)));
        }
        stage.studio = drawing.studio.clone();
        vertices.write(|buffer| {
            if let Some(studio) = &drawing.studio {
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
