//! A picture in GL's memory, to draw into and read back.

use glium::CapabilitiesSource;
use glium::backend::Facade;
use glium::framebuffer::{DepthRenderBuffer, SimpleFrameBuffer};
use glium::texture::{DepthFormat, MipmapsOption, RawImage2d, Texture2d, UncompressedFloatFormat};

use super::Gl;
use crate::error::{Doing, Result};
use crate::output::Picture;

pub struct Canvas {
    pub(super) color: Texture2d,
    depth: DepthRenderBuffer,
}

impl Canvas {
    pub fn new(gl: &Gl, (width, height): (u32, u32)) -> Result<Self> {
        let action =
            format!("make a picture of {width}×{height}; this GL allows {} a side", Self::longest_side(gl));
        Ok(Self {
            color: Texture2d::empty_with_format(
                gl,
                UncompressedFloatFormat::U8U8U8U8,
                MipmapsOption::NoMipmap,
                width,
                height,
            )
            .doing(&action)?,
            depth: DepthRenderBuffer::new(gl, DepthFormat::I24, width, height).doing(&action)?,
        })
    }

    pub fn longest_side(gl: &Gl) -> u32 {
        gl.get_context().get_capabilities().max_texture_size as u32
    }

    pub fn size(&self) -> (u32, u32) {
        self.color.dimensions()
    }

    pub fn surface(&self, gl: &Gl) -> Result<SimpleFrameBuffer<'_>> {
        SimpleFrameBuffer::with_depth_buffer(gl, &self.color, &self.depth).doing("draw into a picture")
    }

    pub fn picture(&self) -> Picture {
        let RawImage2d { data, width, height, .. } = self.color.read::<RawImage2d<u8>>();
        let rows_from_top = data.chunks(4 * width as usize).rev();
        Picture {
            width,
            height,
            rgb: rows_from_top.flat_map(|row| row.chunks(4)).flat_map(|pixel| &pixel[..3]).copied().collect(),
        }
    }
}
