//! A buffer that one thread writes through OpenCL and another draws through GL. A lock gives it to
//! one API at a time, and each side finishes its work before it lets go.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec4;
use glium::texture::buffer_texture::{BufferTexture, BufferTextureType};

use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu};
use crate::param::Style;
use crate::render::{Gl, Stage};
use crate::text;

/// Each vertex is four floats: see [`Layout`](crate::render::Layout).
pub type VertexTexture = BufferTexture<[f32; 4]>;

/// What a route does around the kernel that writes the vertices.
pub(super) trait Handover: Send {
    fn acquire(&mut self, gpu: &Gpu, buffer: &Buffer<Vec4>) -> Result<()>;

    fn release(&mut self, gpu: &Gpu, buffer: &Buffer<Vec4>, count: usize) -> Result<()>;

    /// Runs on GL's thread before it first draws new vertices.
    fn deliver(&mut self, _texture: &VertexTexture) {}

    /// Whether GL draws from the very memory that OpenCL writes.
    fn is_direct(&self) -> bool {
        true
    }
}

struct OpenClSide {
    gpu: Gpu,
    buffer: Buffer<Vec4>,
    handover: Box<dyn Handover>,
    stage: Option<Stage>,
    fresh: bool,
}

/// The OpenCL end of a [`SharedVertices`]. It does nothing once that is gone.
#[derive(Clone)]
pub struct VertexWriter(Arc<Mutex<Option<OpenClSide>>>);

impl VertexWriter {
    /// `enqueue` fills the buffer that it is given, and returns how many vertices it has used and what they show.
    pub fn write(&self, enqueue: impl FnOnce(&Buffer<Vec4>) -> Result<(usize, Option<Stage>)>) -> Result<()> {
        let mut side = self.lock();
        let Some(OpenClSide { gpu, buffer, handover, stage, fresh }) = side.as_mut() else {
            return Ok(());
        };
        handover.acquire(gpu, buffer)?;
        let written = enqueue(buffer);
        handover.release(gpu, buffer, written.as_ref().map_or(0, |(count, _)| *count))?;
        (*stage, *fresh) = (written?.1, true);
        gpu.finish()
    }

    /// Whether GL has drawn what was last written, so that writing again is worth it.
    pub fn was_drawn(&self) -> bool {
        self.0.try_lock().is_ok_and(|side| side.as_ref().is_some_and(|side| !side.fresh))
    }

    fn lock(&self) -> MutexGuard<'_, Option<OpenClSide>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct SharedVertices {
    pub writer: VertexWriter,
    texture: VertexTexture,
    /// What the route must keep until both APIs have let go.
    _backing: Box<dyn Any>,
}

impl SharedVertices {
    pub(super) fn new(
        gpu: &Gpu,
        buffer: Buffer<Vec4>,
        handover: impl Handover + 'static,
        texture: VertexTexture,
        backing: impl Any,
    ) -> Self {
        let side =
            OpenClSide { gpu: gpu.clone(), buffer, handover: Box::new(handover), stage: None, fresh: false };
        Self { writer: VertexWriter(Arc::new(Mutex::new(Some(side)))), texture, _backing: Box::new(backing) }
    }

    /// Lets `draw` use the vertices that were last written, and what they show.
    pub fn read(
        &self,
        gl: &Gl,
        draw: impl FnOnce(&VertexTexture, Option<&Stage>) -> Result<()>,
    ) -> Result<()> {
        let mut lock = self.writer.lock();
        let Some(side) = lock.as_mut() else { return Ok(()) };
        if std::mem::take(&mut side.fresh) {
            side.handover.deliver(&self.texture);
        }
        let stage = side.stage.clone();
        // The tracer reads what the writer has left in the studio.
        let is_traced = stage.as_ref().is_some_and(|stage| stage.view.style == Style::Traced);
        let in_use = (side.handover.is_direct() || is_traced).then_some(lock);
        let drawn = draw(&self.texture, stage.as_ref());
        if in_use.is_some() {
            gl.finish();
        }
        drawn
    }
}

impl Drop for SharedVertices {
    /// OpenCL must let go of a shared buffer before GL deletes it.
    fn drop(&mut self) {
        self.writer.lock().take();
    }
}

pub(super) fn new_texture(gl: &Gl, capacity: usize) -> Result<VertexTexture> {
    BufferTexture::empty(gl, capacity, BufferTextureType::Float).map_err(|reason| {
        Error::failure(format!("GL cannot hold {} vertices: {reason}", text::count(capacity as u64)))
            .help("use fewer particles, or a smaller size for a traced picture")
    })
}
