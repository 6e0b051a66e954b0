//! The window's picture of the liquid: its vertex buffer, and the pictures and video taken of it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use glium::{Rect, Surface};

use super::pace::Pace;
use super::recording::Recording;
use crate::error::{Error, Result};
use crate::param::Settings;
use crate::render::{Canvas, Detail, Drawn, Gl, Renderer, SharedVertices, Sharing, Stage};
use crate::runner::{Request, Snapshot};

/// A screenshot is one frame, so it can take its time.
const SCREENSHOT_QUALITY: f64 = 2.0;

pub struct Picture {
    renderer: Renderer,
    pub pace: Pace,
    /// The run on show, and what was last known of it.
    shown: Option<(SharedVertices, Stage)>,
    /// The next run's buffer, until something has been written into it.
    coming: Option<SharedVertices>,
    run: Option<u64>,
    settings: Settings,
    /// In pixels, as it was last drawn.
    size: Option<(u32, u32)>,
    pub recording: Option<Recording>,
}

impl Picture {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            renderer: Renderer::new(gl)?,
            pace: Pace::new(gl.is_software()),
            shown: None,
            coming: None,
            run: None,
            settings: Settings::default(),
            size: None,
            recording: None,
        })
    }

    /// Keeps up with the session. A new run gets a new buffer, which the request hands to it.
    pub fn follow(&mut self, gl: &Gl, sharing: &Sharing, snapshot: &Snapshot) -> Result<Option<Request>> {
        self.settings.clone_from(&snapshot.settings);
        self.pace.is_paused = snapshot.paused;
        if self.run.replace(snapshot.run) != Some(snapshot.run) {
            self.coming = None;
            let vertices = self.coming.insert(sharing.vertices(gl, snapshot.capacity)?);
            return Ok(Some(Request::Attach(snapshot.run, vertices.writer.clone())));
        }
        if let Some(stage) = snapshot.stage.clone() {
            let vertices = self.coming.take().or(self.shown.take().map(|(vertices, _)| vertices));
            self.shown = vertices.map(|vertices| (vertices, stage));
        }
        Ok(None)
    }

    pub fn stage(&self) -> Option<&Stage> {
        self.shown.as_ref().map(|(_, stage)| stage)
    }

    pub fn aspect(&self) -> f32 {
        self.size.map_or(1.0, |(width, height)| width as f32 / height as f32)
    }

    /// `None` if there was nothing to draw.
    pub fn draw(
        &mut self,
        gl: &Gl,
        sharing: &Sharing,
        target: &mut impl Surface,
        area: Rect,
    ) -> Result<Option<Drawn>> {
        let Some((vertices, stage)) = self.shown.as_ref().filter(|_| area.width > 0 && area.height > 0)
        else {
            return Ok(None);
        };
        let (viewpoint, quality) = (&self.settings.camera, self.settings.view.quality);
        self.size = Some((area.width, area.height));
        if let Some(Recording { canvas, .. }) = &self.recording {
            let film = (&mut canvas.surface(gl)?, canvas.area());
            let drawn =
                self.renderer.draw((gl, sharing), film, viewpoint, vertices, Detail::full(quality))?;
            canvas.copy_to(target, area);
            return Ok(Some(drawn));
        }
        let (start, detail) = (Instant::now(), self.pace.detail(stage, viewpoint));
        let drawn = self.renderer.draw((gl, sharing), (target, area), viewpoint, vertices, detail)?;
        let is_coarse = self.pace.learn(stage, detail, start.elapsed());
        Ok(Some(Drawn { is_rough: drawn.is_rough || is_coarse, ..drawn }))
    }

    /// The liquid alone, with no panel.
    pub fn save(&mut self, gl: &Gl, sharing: &Sharing, path: &Path) -> Result<()> {
        let ((vertices, _), size) = self.shown.as_ref().zip(self.size).ok_or_else(nothing_drawn)?;
        let canvas = Canvas::new(gl, size)?;
        let (target, detail) =
            ((&mut canvas.surface(gl)?, canvas.area()), Detail::full(Some(SCREENSHOT_QUALITY)));
        self.renderer.draw((gl, sharing), target, &self.settings.camera, vertices, detail)?;
        canvas.picture().save(path)
    }

    pub fn start_recording(&mut self, gl: &Gl, path: PathBuf) -> Result<()> {
        self.recording =
            Some(Recording::start(gl, path, self.size.ok_or_else(nothing_drawn)?, self.settings.output.fps)?);
        Ok(())
    }
}

fn nothing_drawn() -> Error {
    Error::input("the scene is still starting").help("try again once the liquid shows")
}
