//! External memory: Vulkan allocates and exports it, and OpenCL and GL both import it.

mod cl_import;
mod gl_import;
mod vulkan;

use std::rc::Rc;

use glam::Vec4;

use super::{Allocator, SharedVertices};
use crate::error::{Error, Result};
use crate::gpu::{Device, Gpu};
use crate::render::Gl;

type Uuid = [u8; 16];

struct External {
    vulkan: Rc<vulkan::Vulkan>,
    cl: cl_import::Importer,
    gl: gl_import::Importer,
}

pub(super) fn open(gl: &Gl, device: &Device) -> Result<(Gpu, Box<dyn Allocator>)> {
    let (cl, uuid) = (cl_import::Importer::new(device)?, cl_import::uuid(device)?);
    let gl = gl_import::Importer::new(gl)?;
    if gl.uuid() != uuid {
        return Err(Error::failure("OpenCL and GL run on different devices"));
    }
    Ok((
        Gpu::open(device)?,
        Box::new(External { vulkan: Rc::new(vulkan::Vulkan::new(uuid, gl.driver_uuid())?), cl, gl }),
    ))
}

impl Allocator for External {
    fn allocate(&self, gl: &Gl, gpu: &Gpu, capacity: usize) -> Result<SharedVertices> {
        let memory = vulkan::Memory::new(&self.vulkan, (capacity * size_of::<Vec4>()) as u64)?;
        let (texture, imported) = self.gl.import(gl, &memory, capacity)?;
        let buffer = self.cl.import(gpu, &memory, capacity)?;
        Ok(SharedVertices::new(gpu, buffer, self.cl.clone(), texture, (imported, memory)))
    }
}
