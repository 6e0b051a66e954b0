//! What a run that was drawn came to, as `--json` prints it.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::render::{Gl, Route};
use crate::session::Report;

#[derive(Clone, Debug, Serialize)]
pub struct DrawnReport {
    #[serde(flatten)]
    pub run: Report,
    pub frames: u64,
    pub fps: f64,
    /// Of one frame, on average.
    pub draw_seconds: f64,
    /// `direct` or `copy`
    pub sharing: &'static str,
    pub sharing_route: &'static str,
    pub gl_renderer: String,
}

impl DrawnReport {
    /// `drawing` is the time spent drawing, within the `wall` time in which the frames came.
    pub fn new(run: Report, gl: &Gl, route: Route, frames: u64, drawing: Duration, wall: Duration) -> Self {
        Self {
            run,
            frames,
            fps: if frames == 0 { 0.0 } else { frames as f64 / wall.as_secs_f64() },
            draw_seconds: drawing.as_secs_f64() / frames.max(1) as f64,
            sharing: route.kind(),
            sharing_route: route.name(),
            gl_renderer: gl.renderer().to_owned(),
        }
    }
}

impl fmt::Display for DrawnReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}\ndrawn by {}; sharing: {}, {}",
            self.run, self.gl_renderer, self.sharing, self.sharing_route
        )
    }
}
