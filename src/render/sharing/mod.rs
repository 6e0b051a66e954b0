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
mod trial;
mod vertices;

pub use route::{Route, Wish};
pub use trial::try_route;
pub use vertices::{SharedVertices, VertexTexture, VertexWriter};

use self::probe::Probe;
use super::{Gl, Layout, Studio};
use crate::error::{Error, Result};
use crate::gpu::{Device, Gpu};
use crate::sim::{Footprint, Model};
use crate::text;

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
        let ((gpu, allocator), route, refusals) = route::first_that_works(wish, |route| {
            require(device, route)?;
            if route != Route::Copy {
                trial::pass(gl, device, route, wish)?;
            }
            open_route(gl, device, route)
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

/// What the driver must advertise for a route.
fn require(device: &Device, route: Route) -> Result<()> {
    match route {
        Route::GlSharing => device.require(gl_sharing::EXTENSION),
        Route::ExternalMemory => device.require("cl_khr_external_memory_opaque_fd"),
        Route::Copy => Ok(()),
    }
}

/// It has carried vertices when this returns.
fn open_route(gl: &Gl, device: &Device, route: Route) -> Result<(Gpu, Box<dyn Allocator>)> {
    let (gpu, allocator) = match route {
        Route::GlSharing => gl_sharing::open(gl, device),
        #[cfg(target_os = "linux")]
        Route::ExternalMemory => external::open(gl, device),
        #[cfg(not(target_os = "linux"))]
        Route::ExternalMemory => Err(Error::failure("it is built for Linux only")),
        Route::Copy => copy::open(device),
    }?;
    Probe::check(gl, &gpu, &*allocator)?;
    Ok((gpu, allocator))
}

fn check_vertices(needed: usize, most: u64) -> Result<()> {
    if needed as u64 <= most {
        return Ok(());
    }
    let [needed, most] = [needed as u64, most].map(text::count);
    Err(Error::failure(format!("the picture needs a buffer of {needed} vertices, and this GL's hold {most}"))
        .help("use fewer particles, or a smaller size for a traced picture"))
}
