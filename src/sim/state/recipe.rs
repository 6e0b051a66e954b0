//! What is built into the solver's kernels: the periodic axes, whether there are solids, and the number of liquids.

use super::clock::{MAX_STEP_GROWTH, TICKS_PER_SECOND};
use super::{MAP_WORDS, fields, grid, solids, structs};
use crate::gpu::Recipe;
use crate::sim::model::{Model, SPACE};

/// A kernel gets the registers of its hungriest branch. That is the one for the few particles beside
/// a wall or a solid, and would halve how many of the others run at once.
pub const MOST_REGISTERS: u32 = 56;

/// For kernels that work on the solver's state.
pub fn recipe_of(files: &[&'static str], model: &Model) -> Recipe {
    let [x, y, z] = model.periodic().map(u8::from);
    let recipe = Recipe::new(files);
    solids::define(if model.has_objects() { recipe.with_registers(MOST_REGISTERS) } else { recipe })
        .generate("generated/structs.cl", structs::c_declarations())
        .generate("generated/fields.cl", fields::c_macros())
        .define("DIMENSIONS", SPACE.dimensions)
        .define("PERIODIC_X", x)
        .define("PERIODIC_Y", y)
        .define("PERIODIC_Z", z)
        .define("OBJECTS", u8::from(model.has_objects()))
        .define("SEVERAL_LIQUIDS", u8::from(model.scene.liquid_count() > 1))
        .define("MOST_WORDS", MAP_WORDS)
        .define("TAG_RANGE", format!("{:?}f", grid::TAG_RANGE))
        .define("CELLS_PER_H", grid::CELLS_PER_H)
        .define("MAX_STEP_GROWTH", format!("{MAX_STEP_GROWTH:?}f"))
        .define("TICKS_PER_SECOND", format!("{TICKS_PER_SECOND:?}f"))
}
