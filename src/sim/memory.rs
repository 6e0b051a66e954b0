//! How much device memory a model takes, and whether a device has it.

use super::incompressible::Incompressible;
use super::model::Model;
use super::particles::Particles;
use super::{liquids, resolution};
use crate::error::{Error, Result};
use crate::gpu::{Device, Scan};
use crate::text;

/// The map is laid out in tiles of this many particles, and loads may run twice as far past the last.
const TILE: usize = 32;

/// One for each row of the grid around a particle.
pub(super) const MAP_WORDS: usize = 9;

/// The sort's tickets borrow the map's memory, and need this much of it.
const LEAST_MAP_WORDS: usize = 2;

const CELLS_PER_PARTICLE: usize = 2;
const LEAST_CELLS: usize = 4096;

/// The driver, the display and the vertex buffer need the rest.
const USABLE_SHARE: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// The length of each particle buffer.
    pub slots: usize,
    /// The length of the cell table.
    pub cells: usize,
    pub map_words: usize,
    /// The length of the buffers that say where a particle's nearest solid is.
    pub beside_solids: usize,
    /// Bytes a particle for the models of `liquids`, and for the pressure solves.
    pub for_liquids: usize,
    pub for_solves: usize,
}

impl Footprint {
    pub fn new(model: &Model) -> Self {
        let particles = model.supply.capacity;
        let slots = (particles as usize + 2 * TILE).next_multiple_of(TILE);
        Self {
            slots,
            beside_solids: if model.has_objects() { slots } else { 0 },
            cells: (particles as usize * CELLS_PER_PARTICLE).max(LEAST_CELLS).next_multiple_of(Scan::GRAIN),
            map_words: MAP_WORDS,
            for_liquids: liquids::bytes_each_at_start(model),
            for_solves: if model.is_incompressible() { Incompressible::BYTES_EACH } else { 0 },
        }
    }

    /// The footprint on `device`. A map that would pass its limit on one buffer gets fewer words.
    pub fn on(device: &Device, model: &Model) -> Result<Self> {
        let mut footprint = Self::new(model);
        let word_bytes = (footprint.slots * size_of::<u64>()) as u64;
        footprint.map_words =
            footprint.map_words.min((device.largest_buffer_bytes / word_bytes) as usize).max(LEAST_MAP_WORDS);
        let excess = f64::max(
            footprint.bytes() as f64 / (USABLE_SHARE * device.memory_bytes as f64),
            (footprint.map_words as u64 * word_bytes) as f64 / device.largest_buffer_bytes as f64,
        );
        if excess <= 1.0 {
            return Ok(footprint);
        }
        let full = Self::new(model).bytes();
        let shrink = excess.max(full as f64 / (USABLE_SHARE * device.memory_bytes as f64));
        let (particles, has) = (text::count(model.supply.capacity), text::bytes(device.memory_bytes));
        let (which, or) = if model.supply.capacity > model.particles {
            (", with those that the emitters may bring,", "; or lower fluid.max_particles")
        } else {
            ("", "")
        };
        let error = Error::failure(format!(
            "{particles} particles{which} need {}, more than \"{}\" can spare of its {has}",
            text::bytes(full),
            device.name
        ))
        .help(resolution::advice(&model.scene, model.spacing, model.spacing * shrink.cbrt()) + or);
        Err(resolution::blame(&model.scene, error))
    }

    /// Whether the device has room for this beside `others`.
    pub fn fits_beside(&self, others: u64, device: &Device) -> bool {
        (self.bytes() + others) as f64 <= USABLE_SHARE * device.memory_bytes as f64
    }

    /// Without the solids' own.
    pub fn bytes(&self) -> u64 {
        let map = self.map_words * size_of::<u64>() + size_of::<u8>();
        (self.slots * (Particles::BYTES_EACH + map + self.for_liquids + self.for_solves)
            + self.cells * size_of::<u32>()
            + self.beside_solids * Particles::BYTES_BESIDE_SOLIDS) as u64
    }
}

/// A particle's words of the map that are in use, in a liquid at rest.
const USUAL_WORDS: f64 = 6.5;

/// The bytes that a stage of plain water must read and write for each particle, with perfect caches.
pub fn traffic_of(stage: &str) -> Option<f64> {
    let (record, id, ticket) = (16.0, 4.0, 8.0);
    let (table, map) = (4.0 * CELLS_PER_PARTICLE as f64, 8.0 * USUAL_WORDS);
    Some(match stage {
        "drift, hash" => 3.0 * record + id + ticket + table,
        "scan" => 3.0 * table,
        "sort" => 4.0 * record + 4.0 * id + 2.0 * ticket,
        "neighbours, density" => 5.0 * record + 2.0 * id + map,
        "acceleration, kick" => 4.0 * record + map,
        _ => return None,
    })
}
