//! The particles on the device.

use glam::{Vec3, Vec4};

use super::memory::Footprint;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};

/// Particles that the host moves at a time, so that its memory does not grow with the scene.
pub const CHUNK: usize = 1 << 18;

/// The state is `position`, `velocity` and `id`. A step sorts it into the other two buffers, and
/// the density and the kick write it back in the new order.
pub struct Particles {
    /// x, y, z and p/ρ².
    pub position: Buffer<Vec4>,
    /// x, y, z and the density.
    pub velocity: Buffer<Vec4>,
    pub id: Buffer<u32>,
    /// x, y, z and the bits of the id. After the density it is spare.
    pub sorted_position: Buffer<Vec4>,
    /// x, y, z before the step's kick; and the last density, then from the density on 1/ρ.
    pub sorted_velocity: Buffer<Vec4>,
    /// See `kernels/neighbours/tags.cl`.
    pub tags: Buffer<u32>,
    /// Where the liquid is to move to, while it settles before the run. Else empty.
    pub settled: Buffer<Vec4>,
    /// The normal of the solids nearby, and the distance to them. Empty in a scene with none.
    pub surface: Buffer<Vec4>,
    pub nearest_solid: Buffer<u8>,
}

impl Particles {
    pub const BYTES_EACH: usize = 4 * size_of::<Vec4>() + 2 * size_of::<u32>();

    pub const BYTES_BESIDE_SOLIDS: usize = size_of::<Vec4>() + size_of::<u8>();

    pub fn new(gpu: &Gpu, footprint: &Footprint) -> Result<Self> {
        let field = || Buffer::new(gpu, footprint.slots);
        Ok(Self {
            position: field()?,
            velocity: field()?,
            id: Buffer::new(gpu, footprint.slots)?,
            sorted_position: field()?,
            sorted_velocity: field()?,
            tags: Buffer::new(gpu, footprint.slots)?,
            settled: Buffer::new(gpu, 0)?,
            surface: Buffer::new(gpu, footprint.beside_solids)?,
            nearest_solid: Buffer::new(gpu, footprint.beside_solids)?,
        })
    }

    /// Writes positions and velocities from slot `first` on. A particle's id is its first slot.
    pub fn write(&self, first: usize, particles: &[(Vec3, Vec3)]) -> Result<()> {
        let (position, velocity): (Vec<_>, Vec<_>) =
            particles.iter().map(|(at, speed)| (at.extend(0.0), speed.extend(0.0))).unzip();
        self.position.write(first, &position)?;
        self.velocity.write(first, &velocity)?;
        self.id.write(first, &(first as u32..).take(particles.len()).collect::<Vec<_>>())
    }

    /// A hash of the state of the first `count` particles.
    pub fn hash(&self, count: usize) -> Result<u64> {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        for chunk in chunks(count) {
            hash.update(bytemuck::cast_slice(&self.position.read(chunk.clone())?));
            hash.update(bytemuck::cast_slice(&self.velocity.read(chunk.clone())?));
            hash.update(bytemuck::cast_slice(&self.id.read(chunk)?));
        }
        Ok(hash.digest())
    }
}

pub fn chunks(count: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..count).step_by(CHUNK).map(move |first| first..count.min(first + CHUNK))
}
