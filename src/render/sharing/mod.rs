//! How the vertices that a kernel writes reach GL: three routes behind one interface.
//!
//! Drivers advertise sharing that fails and lack sharing that works another way, so each route is
//! tried with a real buffer. Shaders read the buffer as a texture, because glium cannot adopt a
//! vertex buffer that it did not make.

mod copy;
#[cfg(target_os = "linux")]
mod external;
mod gl_sharing;
mod probe;
mod route;
mod vertices;

pub use route::{Route, Wish};
pub use vertices::{SharedVertices, VertexTexture, VertexWriter};

use super::{Gl, Layout, Studio};
use crate::error::{Error, Result};
use crate::gpu::{Device, Gpu};
use crate::sim::{Footprint, Model};
use crate::{files, text};

/// Makes buffers that both APIs see, by one route.
trait Allocator {
    fn allocate(&self, gl: &Gl, gpu: &Gpu, capacity: usize) -> Result<SharedVertices>;
}

pub struct Sharing {
    /// The solver must run on this: a route may need a context made for it.
    pub gpu: Gpu,
    pub route: Route,
    /// Why each better route was not taken.
    pub refusals: Vec<String>,
    allocator: Box<dyn Allocator>,
}

impl Sharing {
    pub fn open(gl: &Gl, device: &Device, wish: Wish) -> Result<Self> {
        let marker = |route: Route| files::cache_file(&format!("trying-{route:?}-{}", device.fingerprint()));
        let ((gpu, allocator), route, refusals) = route::first_that_works(wish, marker, |route| {
            let (gpu, allocator) = match route {
                Route::GlSharing => gl_sharing::open(gl, device),
                #[cfg(target_os = "linux")]
                Route::ExternalMemory => external::open(gl, device),
                #[cfg(not(target_os = "linux"))]
                Route::ExternalMemory => Err(Error::failure("it is built for Linux only")),
                Route::Copy => copy::open(device),
            }?;
            probe::check(gl, &gpu, &allocator.allocate(gl, &gpu, probe::VERTICES)?)?;
            Ok((gpu, allocator))
        })?;
        Ok(Self { gpu, route, refusals, allocator })
    }

    /// The vertex buffer of a run with room for `particles`.
    pub fn vertices(&self, gl: &Gl, particles: usize) -> Result<SharedVertices> {
        self.buffer(gl, Layout::capacity(particles))
    }

    pub(super) fn buffer(&self, gl: &Gl, vertices: usize) -> Result<SharedVertices> {
        check_vertices(vertices, gl.most_vertices())?;
        self.allocator.allocate(gl, &self.gpu, vertices)
    }

    /// Whether `device` has room to run and to draw `model`, with a GL whose buffers hold `most_vertices`.
    pub fn check_room(device: &Device, model: &Model, most_vertices: u64) -> Result<()> {
        let particles = model.supply.capacity as usize;
        if !Footprint::on(device, model)?.fits_beside(Studio::bytes(particles), device) {
            let message = format!(
                "\"{}\" has the memory to run {} particles, but not to draw them too",
                device.name,
                text::count(particles as u64)
            );
            return Err(Error::failure(message).help("use a third fewer particles, or `undine run`"));
        }
        check_vertices(Layout::capacity(particles), most_vertices)
    }
}

fn check_vertices(needed: usize, most: u64) -> Result<()> {
    if needed as u64 <= most {
        return Ok(());
    }
    let [needed, most] = [needed as u64, most].map(text::count);
    Err(Error::failure(format!("the picture needs a buffer of {needed} vertices, and this GL's hold {most}"))
        .help("use fewer particles, or a smaller size for a traced picture"))
}
