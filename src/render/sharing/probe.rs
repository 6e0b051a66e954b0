//! Checks that a shader sees what OpenCL wrote, and times the way from one to the other.

use std::time::{Duration, Instant};

use glam::Vec4;
use glium::texture::{Texture2d, UncompressedFloatFormat};
use glium::uniform;

use super::{Allocator, SharedVertices};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Kernel, Program, Recipe};
use crate::render::Gl;
use crate::render::canvas::texture;
use crate::render::shader::Shader;

/// The vertices that are compared.
const SEEN: usize = 1024;

/// Those of a frame on a laptop's GPU.
const TIMED: usize = 1 << 18;

pub(super) struct Probe<'a> {
    gl: &'a Gl,
    gpu: &'a Gpu,
    vertices: SharedVertices,
    count: usize,
    shader: Shader,
    row: Texture2d,
}

impl<'a> Probe<'a> {
    /// Twice, with other values, since a stale cache would pass once.
    pub fn check(gl: &'a Gl, gpu: &'a Gpu, allocator: &dyn Allocator) -> Result<()> {
        let probe = Self::new(gl, gpu, allocator, SEEN)?;
        probe.hand_over(1.0).and_then(|()| probe.hand_over(2.0))
    }

    /// Of the quickest of a few frames, since other programs only ever make one slower.
    pub fn time(gl: &'a Gl, gpu: &'a Gpu, allocator: &dyn Allocator) -> Result<Duration> {
        let probe = Self::new(gl, gpu, allocator, TIMED)?;
        (1..=5u8).try_fold(Duration::MAX, |quickest, round| {
            let start = Instant::now();
            probe.hand_over(round.into()).map(|()| quickest.min(start.elapsed()))
        })
    }

    fn new(gl: &'a Gl, gpu: &'a Gpu, allocator: &dyn Allocator, count: usize) -> Result<Self> {
        let count = count.min(gl.most_vertices() as usize);
        Ok(Self {
            gl,
            gpu,
            vertices: allocator.allocate(gl, gpu, count)?,
            count,
            shader: Shader::new(gl, "screen.vert", "probe.frag")?,
            row: texture(gl, UncompressedFloatFormat::F32F32F32F32, (SEEN as u32, 1))?,
        })
    }

    fn hand_over(&self, round: f32) -> Result<()> {
        let (gpu, writer, count) = (self.gpu, &self.vertices.writer, self.count);
        let write = || {
            let kernel =
                Kernel::new(&Program::build(gpu, Recipe::new(&["sharing_test.cl"]))?, "probe", "probe")?;
            writer.write(|buffer| {
                kernel.launch(count, &[&round, &(count as u32), buffer]).map(|()| (count, None))
            })
        };
        // As in the window: by a kernel, from a thread that has no GL context.
        std::thread::scope(|scope| scope.spawn(write).join())
            .unwrap_or_else(|_| Err(Error::failure("writing the buffer crashed")))?;
        self.vertices.read(self.gl, |vertices, _| {
            self.shader.draw(
                &mut self.row.as_surface(),
                1,
                &uniform! { vertices: vertices },
                &Default::default(),
            )
        })?;
        // SAFETY: desktop GL can read any texture as floats; only GL ES limits the formats.
        let seen: Vec<Vec<(f32, f32, f32, f32)>> = unsafe { self.row.unchecked_read() };
        let written = (0..SEEN).map(|index| Vec4::new(index as f32, round, 0.5, 1.0) / 1024.0);
        if !seen.concat().into_iter().map(Vec4::from).eq(written) {
            return Err(Error::failure("GL read back other values than OpenCL wrote"));
        }
        Ok(())
    }
}
