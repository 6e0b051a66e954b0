//! All that a step reads and writes on the device.

use super::emitters::Emitters;
use super::incompressible::Incompressible;
use super::liquids::Liquids;
use super::memory::Footprint;
use super::model::Model;
use super::particles::Particles;
use super::solids::World;
use super::structs::{Grid, Hand, Params, Status};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Group};

pub struct State {
    pub params: Params,
    pub grid: Grid,
    pub hand: Hand,
    pub status: Buffer<Status>,
    pub particles: Particles,
    /// At least the slots that hold a particle. The count itself is on the device.
    pub in_use: usize,
    /// Counts after the hash; after the scan, where each cell's particles start.
    pub cell_start: Buffer<u32>,
    /// The neighbour map. The sort keeps its tickets here, since the map is made after it.
    pub map: Buffer<u64>,
    pub map_extent: Buffer<u8>,
    pub world: World,
    pub emitters: Emitters,
    pub liquids: Liquids,
    pub incompressible: Option<Incompressible>,
}

impl State {
    pub fn new(gpu: &Gpu, model: &Model, footprint: &Footprint) -> Result<Self> {
        Ok(Self {
            world: World::new(gpu, model)?,
            emitters: Emitters::new(gpu, model)?,
            liquids: Liquids::new(gpu, model, footprint.slots)?,
            incompressible: model
                .is_incompressible()
                .then(|| Incompressible::new(gpu, model, footprint.slots))
                .transpose()?,
            params: Params::default(),
            grid: Grid::default(),
            hand: Hand::default(),
            status: Buffer::new(gpu, 1)?,
            particles: Particles::new(gpu, footprint)?,
            in_use: 0,
            cell_start: Buffer::new(gpu, footprint.cells)?,
            map: Buffer::new(gpu, footprint.slots * footprint.map_words)?,
            map_extent: Buffer::new(gpu, footprint.slots)?,
        })
    }

    /// What a kernel that loops over neighbours starts with: `Params`, `NEIGHBOUR_ARGUMENTS` and the status.
    pub fn neighbours(&self) -> Group<'_, 6> {
        self.neighbours_with(&self.params)
    }

    /// Only the stage that has the step's whole pressure may act for the nozzles.
    pub fn params_before_solve(&self) -> Params {
        Params {
            emitter_count: if self.incompressible.is_some() { 0 } else { self.params.emitter_count },
            ..self.params
        }
    }

    pub fn neighbours_with<'a>(&'a self, params: &'a Params) -> Group<'a, 6> {
        Group([params, &self.grid, &self.cell_start, &self.map, &self.map_extent, &self.status])
    }
}
