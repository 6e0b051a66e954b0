//! How much device memory a model takes, and whether a device has it.

use super::Schedule;
use crate::error::{Error, Result};
use crate::gpu::{Device, Scan};
use crate::sim::live::LiveValues;
use crate::sim::model::{Model, SPACE, resolution};
use crate::sim::state::solids::book_values;
use crate::sim::state::{Field, Layout, MAP_WORDS};
use crate::text;

/// The map is laid out in tiles of this many particles, and loads may run twice as far past the last.
const TILE: usize = 32;

/// With fewer, most neighbours would be read from the grid again.
const LEAST_MAP_WORDS: usize = 2;

/// See `kernels/neighbours/sources.cl`: two records, or a float in each of thirteen planes.
const PACKED_SOURCE_BYTES: usize = 32;
const PLAIN_SOURCE_BYTES: usize = 52;

const CELLS_PER_PARTICLE: usize = 2;
const LEAST_CELLS: usize = 4096;

/// The driver, the display and the vertex buffer need the rest.
const USABLE_SHARE: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub(in crate::sim) layout: Layout,
    /// Of a particle.
    field_bytes: usize,
    book_bytes: usize,
}

impl Footprint {
    /// At the start, on a GPU that has room for it.
    pub fn new(model: &Model) -> Self {
        let particles = model.supply.capacity as usize;
        let layout = Layout {
            slots: (particles + 2 * TILE).next_multiple_of(TILE),
            cells: (particles * CELLS_PER_PARTICLE).max(LEAST_CELLS).next_multiple_of(Scan::GRAIN),
            map_words: MAP_WORDS,
            source_bytes: PACKED_SOURCE_BYTES,
        };
        Self::with(layout, model, &LiveValues::new(model))
    }

    pub(in crate::sim) fn with(layout: Layout, model: &Model, live: &LiveValues) -> Self {
        let fields = Schedule::new(model, live).fields(model);
        let field_bytes = fields.iter().map(|field| field.bytes_each()).sum();
        Self { layout, field_bytes, book_bytes: book_values(model) * size_of::<i32>() }
    }

    /// The footprint on `device`. A map that would pass its limit on one buffer gets fewer words.
    pub fn on(device: &Device, model: &Model) -> Result<Self> {
        let mut footprint = Self::new(model);
        if device.lanes() > 1 {
            footprint.layout.source_bytes = PLAIN_SOURCE_BYTES;
        }
        let (full, Layout { slots, source_bytes, .. }) = (footprint.bytes(), footprint.layout);
        let room = device.largest_buffer_bytes as usize / (slots * size_of::<u64>());
        footprint.layout.map_words = room.clamp(LEAST_MAP_WORDS, MAP_WORDS);
        let excess = f64::max(
            footprint.bytes() as f64 / (USABLE_SHARE * device.memory_bytes as f64),
            (slots * source_bytes) as f64 / device.largest_buffer_bytes as f64,
        );
        if excess <= 1.0 {
            return Ok(footprint);
        }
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
        .help(resolution::advice(&model.scene, model.spacing, model.spacing * SPACE.side(shrink)) + or);
        Err(resolution::blame(&model.scene, error))
    }

    /// Whether the device has room for this beside `others`.
    pub fn fits_beside(&self, others: u64, device: &Device) -> bool {
        (self.bytes() + others) as f64 <= USABLE_SHARE * device.memory_bytes as f64
    }

    /// Without the solids' shapes and contacts.
    pub fn bytes(&self) -> u64 {
        let Layout { slots, cells, map_words, source_bytes } = self.layout;
        let map = map_words * size_of::<u64>() + size_of::<u8>();
        (slots * (self.field_bytes + map + source_bytes) + cells * size_of::<u32>() + self.book_bytes) as u64
    }
}

/// A particle's words of the map that are in use, in a liquid at rest.
const USUAL_WORDS: f64 = 6.5;

/// The bytes that a stage of plain water must read and write for each particle, with perfect caches.
pub fn traffic_of(stage: &str) -> Option<f64> {
    let bytes = |field: Field| field.row().bytes as f64;
    let carried: f64 = Field::OF_THE_STEP.iter().copied().filter(|field| field.is_carried()).map(bytes).sum();
    let (record, word, key) = (bytes(Field::Position), bytes(Field::Id), bytes(Field::SortKeys));
    let (table, map, source) =
        (word * CELLS_PER_PARTICLE as f64, 8.0 * USUAL_WORDS, PACKED_SOURCE_BYTES as f64);
    Some(match stage {
        "drift, hash" => 3.0 * record + word + key + table,
        "scan" => 3.0 * table,
        "sort" => 2.0 * (carried + key) + 3.0 * word,
        "neighbours, density" => carried + 2.0 * (record + word) + source + map,
        "acceleration, kick" => 3.0 * record + bytes(Field::Jitter) + word + source + map,
        _ => return None,
    })
}
