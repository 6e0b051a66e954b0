//! All that a step reads and writes on the device.

use super::memory::Footprint;
use super::particles::Particles;
use super::structs::{Grid, Params, Status};
use crate::error::Result;
use crate::gpu::{Argument, Buffer, Gpu};

pub struct State {
    pub params: Params,
    pub grid: Grid,
    pub status: Buffer<Status>,
    pub particles: Particles,
    /// Counts after the hash; after the scan, where each cell's particles start.
    pub cell_start: Buffer<u32>,
    /// The neighbour map. The sort keeps its tickets here, since the map is made after it.
    pub map: Buffer<u64>,
    pub map_extent: Buffer<u8>,
}

impl State {
    pub fn new(gpu: &Gpu, capacity: usize, footprint: &Footprint) -> Result<Self> {
        Ok(Self {
            params: Params::default(),
            grid: Grid::default(),
            status: Buffer::new(gpu, 1)?,
            particles: Particles::new(gpu, capacity, footprint.slots)?,
            cell_start: Buffer::new(gpu, footprint.cells)?,
            map: Buffer::new(gpu, footprint.slots * footprint.map_words)?,
            map_extent: Buffer::new(gpu, footprint.slots)?,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.status.bytes()
            + self.particles.bytes()
            + self.cell_start.bytes()
            + self.map.bytes()
            + self.map_extent.bytes()
    }

    /// The arguments of a kernel that loops over neighbours: `Params`, `NEIGHBOUR_ARGUMENTS`, the
    /// status, and then its own.
    pub fn with_neighbours<'a>(&'a self, own: &[&'a dyn Argument]) -> Vec<&'a dyn Argument> {
        [
            &[
                &self.params as &dyn Argument,
                &self.grid,
                &self.cell_start,
                &self.map,
                &self.map_extent,
                &self.status,
            ],
            own,
        ]
        .concat()
    }
}
