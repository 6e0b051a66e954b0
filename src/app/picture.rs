//! The window's picture of the liquid: its vertex buffer and its camera.

use std::time::{Duration, Instant};

use glium::{Rect, Surface};

use crate::error::Result;
use crate::geometry::Bounds;
use crate::render::{Camera, Gl, Renderer, SharedVertices, Sharing, Stage};
use crate::session::{Request, Snapshot};

/// A picture that takes longer than this would make the panel sluggish, so it shows fewer particles.
const SLOWEST_DRAW: Duration = Duration::from_millis(80);
const LEAST_DRAWN: usize = 10_000;

pub struct Picture {
    renderer: Renderer,
    /// The run on show, and what was last known of it.
    shown: Option<(SharedVertices, Stage)>,
    /// The next run's buffer, until something has been written into it.
    coming: Option<SharedVertices>,
    run: Option<u64>,
    /// `None` while the camera frames the tank, which it then does at any size of the window.
    moved_camera: Option<Camera>,
    aspect: f32,
}

impl Picture {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            renderer: Renderer::new(gl, !gl.is_software())?,
            shown: None,
            coming: None,
            run: None,
            moved_camera: None,
            aspect: 1.0,
        })
    }

    /// Keeps up with the session. A new run gets a new buffer, which the request hands to it.
    pub fn follow(&mut self, gl: &Gl, sharing: &Sharing, snapshot: &Snapshot) -> Result<Option<Request>> {
        if self.run.replace(snapshot.run) != Some(snapshot.run) {
            self.coming = None;
            let vertices = self.coming.insert(sharing.vertices(gl, snapshot.capacity)?);
            return Ok(Some(Request::Attach(snapshot.run, vertices.writer.clone())));
        }
        if let Some(stage) = snapshot.stage.clone() {
            let size = |stage: &Stage| Bounds::size(stage.tank);
            if self
                .shown
                .as_ref()
                .is_some_and(|(_, old)| !size(old).abs_diff_eq(size(&stage), 1e-3 * stage.spacing))
            {
                self.frame_tank();
            }
            // An edit moves the origin that the camera counts from.
            if let Some(((_, old), camera)) = self.shown.as_ref().zip(self.moved_camera.as_mut()) {
                camera.shift((old.origin - stage.origin).as_vec3());
            }
            self.shown = self
                .coming
                .take()
                .or(self.shown.take().map(|(vertices, _)| vertices))
                .map(|vertices| (vertices, stage));
        }
        Ok(None)
    }

    pub fn thinning(&self) -> usize {
        self.renderer.thinning
    }

    pub fn stage(&self) -> Option<&Stage> {
        self.shown.as_ref().map(|(_, stage)| stage)
    }

    pub fn camera(&self, aspect: f32) -> Option<Camera> {
        self.moved_camera.or(self.stage().map(|stage| Camera::framing(stage.tank, aspect)))
    }

    pub fn frame_tank(&mut self) {
        self.moved_camera = None;
    }

    pub fn move_camera(&mut self, change: impl FnOnce(&mut Camera)) {
        if let Some((_, stage)) = &self.shown {
            change(self.moved_camera.get_or_insert_with(|| Camera::framing(stage.tank, self.aspect)));
        }
    }

    /// Returns whether there was anything to draw.
    pub fn draw(&mut self, gl: &Gl, target: &impl Surface, area: Rect) -> Result<bool> {
        let Some((vertices, stage)) = self.shown.as_ref().filter(|_| area.width > 0 && area.height > 0)
        else {
            return Ok(false);
        };
        self.aspect = area.width as f32 / area.height as f32;
        let camera = self.moved_camera.unwrap_or_else(|| Camera::framing(stage.tank, self.aspect));
        let start = Instant::now();
        self.renderer.draw(gl, target, area, &camera, stage, vertices)?;
        let time = start.elapsed().as_secs_f64() / SLOWEST_DRAW.as_secs_f64();
        let most = (stage.particles / LEAST_DRAWN).max(1);
        let thinning = &mut self.renderer.thinning;
        // In between it stays, so that the picture does not flicker from one share to another.
        if !(0.3..=1.0).contains(&time) {
            *thinning = (*thinning as f64 * 1.4 * time).ceil() as usize;
        }
        *thinning = (*thinning).clamp(1, most);
        Ok(true)
    }
}
