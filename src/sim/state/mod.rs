//! All that a step reads and writes on the device.

mod clock;
mod emitters;
pub mod fields;
mod gesture;
pub mod grid;
pub mod particles;
mod recipe;
pub mod solids;
pub mod structs;

pub use clock::{Clock, TICKS_PER_SECOND};
pub use fields::Field;
pub use gesture::Gesture;
pub use recipe::{MOST_REGISTERS, recipe_of};
pub use solids::Plan;
pub use structs::Sample;

use self::emitters::Emitters;
use self::particles::Particles;
use self::solids::World;
use self::structs::{Grid, Hand, Liquid, Params, Status};
use super::live::LiveValues;
use super::model::Model;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Group};

/// One for each row of the grid around a particle.
pub const MAP_WORDS: usize = 9;

/// The sizes of the buffers.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The length of each field.
    pub slots: usize,
    /// The length of the cell table.
    pub cells: usize,
    pub map_words: usize,
    /// Of a particle: see `kernels/neighbours/sources.cl`.
    pub source_bytes: usize,
}

pub struct State {
    pub layout: Layout,
    pub params: Params,
    pub grid: Grid,
    pub hand: Hand,
    pub status: Buffer<Status>,
    pub particles: Particles,
    /// At least the slots that hold a particle. The count itself is on the device.
    pub in_use: usize,
    /// The steps before this one. `None` in those before the run, which leave the clock alone.
    pub step_number: Option<u64>,
    pub has_pressure_solve: bool,
    /// Counts after the hash; after the scan, where each cell's particles start.
    pub cell_start: Buffer<u32>,
    pub map: Buffer<u64>,
    pub map_extent: Buffer<u8>,
    pub sources: Buffer<u8>,
    pub world: World,
    pub emitters: Emitters,
    pub liquids: Buffer<Liquid>,
    written_liquids: Vec<Liquid>,
}

impl State {
    pub fn new(gpu: &Gpu, model: &Model, layout: Layout) -> Result<Self> {
        Ok(Self {
            layout,
            world: World::new(gpu, model)?,
            emitters: Emitters::new(gpu, model)?,
            liquids: Buffer::new(gpu, model.scene.liquid_count())?,
            written_liquids: Vec::new(),
            params: Params::default(),
            grid: Grid::default(),
            hand: Hand::default(),
            status: Buffer::new(gpu, 1)?,
            particles: Particles::new(gpu, layout.slots),
            in_use: 0,
            step_number: None,
            has_pressure_solve: false,
            cell_start: Buffer::new(gpu, layout.cells)?,
            map: Buffer::new(gpu, layout.slots * layout.map_words)?,
            map_extent: Buffer::new(gpu, layout.slots)?,
            sources: Buffer::new(gpu, layout.slots * layout.source_bytes)?,
        })
    }

    /// What a kernel that loops over neighbours starts with: `Params`, `NEIGHBOUR_ARGUMENTS` and the status.
    pub fn neighbours(&self) -> Group<'_, 6> {
        Group([&self.params, &self.grid, &self.cell_start, &self.map, &self.map_extent, &self.status])
    }

    /// Whether a solve finds this step's pressure. Before the run, the equation of state always does.
    pub fn solves_pressure(&self) -> bool {
        self.step_number.is_some() && self.has_pressure_solve
    }

    pub fn write_liquids(&mut self, live: &LiveValues) -> Result<()> {
        let liquids = live.liquids.iter().map(|liquid| Liquid {
            mass_ratio: liquid.mass_ratio as f32,
            viscosity: liquid.viscosity as f32,
            surface_tension: liquid.surface_tension as f32,
        });
        // A write waits for the device.
        if !liquids.clone().eq(self.written_liquids.iter().copied()) {
            self.written_liquids = liquids.collect();
            self.liquids.write(0, &self.written_liquids)?;
        }
        Ok(())
    }
}
