//! The window: the winit loop, and what joins the panel, the renderer and the running session.

mod actions;
mod document;
mod event_loop;
mod frame_clock;
mod given_files;
mod leaving;
mod memory;
mod pace;
mod picture;
mod recording;
mod report;
mod surface;
mod window;

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

pub use event_loop::run;

use crate::error::Result;
use crate::gpu::Device;
use crate::render::{Sharing, Wish};
use crate::scene::{Scene, SceneSource};
use crate::session::Start;
pub use report::DrawnReport;

type OpenSharing<'a> = &'a dyn Fn() -> Result<Sharing>;

pub struct Options {
    pub source: SceneSource,
    pub scene: Scene,
    pub start: Start,
    pub device: Device,
    /// Why no faster device is used.
    pub driver_advice: Option<String>,
    pub sharing: Wish,
    /// Runs it, and says so outside the window, which cannot draw yet.
    pub show_sharing_trial: fn(OpenSharing) -> Result<Sharing>,
    /// Counts from the first frame that shows the liquid.
    pub exit_after: Option<Duration>,
    pub screenshot: Option<PathBuf>,
    /// A file to keep the list of the panel's controls in.
    pub controls: Option<PathBuf>,
    /// Whether the user has asked, from outside the window, for it to close.
    pub is_interrupted: fn() -> bool,
}

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub report: DrawnReport,
    /// From the launch to the first frame that showed the liquid.
    pub startup_seconds: f64,
    /// The scene as it stood at the end.
    pub settings: serde_json::Value,
}
