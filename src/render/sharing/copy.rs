//! The route that always works: OpenCL has a buffer of its own, and the host carries it to GL's.

use glam::Vec4;

use super::vertices::{Handover, new_texture};
use super::{Allocator, SharedVertices, VertexTexture};
use crate::error::Result;
use crate::gpu::{Buffer, Device, Gpu};
use crate::render::Gl;

/// Holds the vertices between the two threads, so that GL's never waits for the device.
#[derive(Default)]
struct Copy(Vec<Vec4>);

pub(super) fn open(device: &Device) -> Result<(Gpu, Box<dyn Allocator>)> {
    Ok((Gpu::open(device)?, Box::new(Copy::default())))
}

impl Allocator for Copy {
    fn allocate(&self, gl: &Gl, gpu: &Gpu, capacity: usize) -> Result<SharedVertices> {
        Ok(SharedVertices::new(
            gpu,
            Buffer::new(gpu, capacity)?,
            Self::default(),
            new_texture(gl, capacity)?,
            (),
        ))
    }
}

impl Handover for Copy {
    fn acquire(&mut self, _: &Gpu, _: &Buffer<Vec4>) -> Result<()> {
        Ok(())
    }

    fn release(&mut self, _: &Gpu, buffer: &Buffer<Vec4>, count: usize) -> Result<()> {
        self.0.resize(count, Vec4::ZERO);
        buffer.read_into(0, &mut self.0)
    }

    fn deliver(&mut self, texture: &VertexTexture) {
        if let Some(part) = texture.slice(0..self.0.len()).filter(|_| !self.0.is_empty()) {
            part.write(bytemuck::cast_slice(&self.0));
        }
    }

    fn is_direct(&self) -> bool {
        false
    }
}
