//! What the window knows of a session that runs on another thread.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::error::Error;
use crate::geometry::Bounds;
use crate::param::{Param, Settings};
use crate::render::Stage;
use crate::session::Chart;
use crate::sim::{Histogram, Limit, LiveValues, Summary};

#[derive(Clone)]
pub struct Snapshot {
    /// Goes up with each start of a scene; a new one needs a new vertex buffer.
    pub run: u64,
    /// What to draw around this run's vertices, once they have been written.
    pub stage: Option<Stage>,
    pub capacity: usize,
    /// What the sliders show: events move them too.
    pub settings: Settings,
    /// Without the events: what a save writes.
    pub user_settings: Settings,
    pub awaiting_restart: Vec<&'static Param>,
    pub live: LiveValues,
    pub limits: Vec<Limit>,
    pub notes: Vec<String>,
    /// The spacing that the run started with.
    pub spacing: f64,
    pub paused: bool,
    /// Why the run cannot go on until it is reset.
    pub fault: Option<Error>,
    /// Why the last command was refused.
    pub refusal: Option<Error>,
    /// The last load or edit was refused, so this is not the scene of the file.
    pub is_behind_file: bool,
    pub seconds: f64,
    /// The times that can be rewound to.
    pub history: RangeInclusive<f64>,
    pub is_exporting: bool,
    /// How many requests for files have come to an end, and what the last has written.
    pub filed: Option<(u64, Result<PathBuf, Error>)>,
    pub particles: usize,
    pub measures: Measures,
    /// This run's probes, then its energy and compression.
    pub charts: Arc<Mutex<Vec<Chart>>>,
    pub histogram: Option<Histogram>,
    /// How many requests it reflects.
    pub(super) requests_done: u64,
}

impl Snapshot {
    /// As the panel has it.
    pub fn tank(&self) -> Bounds {
        Bounds { min: self.user_settings.domain.min, max: self.user_settings.domain.max }
    }
}

/// Figures that are taken a few times a second.
#[derive(Clone, Debug, Default)]
pub struct Measures {
    pub summary: Summary,
    /// Simulated seconds per second.
    pub pace: f64,
    pub time_step: f64,
    /// What keeps it from being longer.
    pub step_limit: &'static str,
    /// Of the last density solve, if there are any.
    pub iterations: u32,
    /// Seconds a step.
    pub stages: Vec<(&'static str, f64)>,
}
