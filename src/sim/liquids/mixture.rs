//! Several liquids, and dye.

use glam::Vec4;

use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Group, Kernel, Program};
use crate::sim::state::State;
use crate::sim::structs::Params;
use crate::sim::{Model, step};

pub struct Mixture {
    sort: Kernel,
    spread: Kernel,
    emit: Kernel,
    /// See `kernels/liquids/traits.cl`.
    pub traits: Buffer<Vec4>,
    sorted: Buffer<Vec4>,
    /// Until then there is nothing to diffuse.
    pub has_had_dye: bool,
}

impl Mixture {
    pub fn new(gpu: &Gpu, model: &Model, slots: usize) -> Result<Self> {
        let program = Program::build(gpu, step::recipe_of(&["liquids/mixture.cl"], model))?;
        let kernel = |name| Kernel::new(&program, name, "liquids, dye");
        Ok(Self {
            sort: kernel("sort_traits")?,
            spread: kernel("spread_dye")?,
            emit: kernel("emit_traits")?,
            traits: Buffer::new(gpu, slots)?,
            sorted: Buffer::new(gpu, slots)?,
            has_had_dye: model.scene.tints().any(|tint| tint.dye > 0.0),
        })
    }

    /// Before the neighbour map replaces the sort's tickets.
    pub fn sort(&self, state: &State) -> Result<()> {
        self.sort
            .launch(state.in_use, &[&state.status, &state.cell_start, &state.map, &self.traits, &self.sorted])
    }

    pub fn spread(&self, state: &State) -> Result<()> {
        let p = &state.particles;
        let fields =
            Group([&state.liquids.table, &p.position, &p.sorted_velocity, &self.sorted, &self.traits]);
        let dye_diffusion = if self.has_had_dye { state.params.dye_diffusion } else { 0.0 };
        let params = Params { dye_diffusion, ..state.params };
        self.spread.launch(state.in_use, &[&state.neighbours_with(&params), &state.hand, &fields])
    }

    pub fn emit(&self, State { params, status, emitters: e, .. }: &State) -> Result<()> {
        if e.most_births() == 0 {
            return Ok(());
        }
        self.emit.launch(
            e.most_births(),
            &[params, status, &e.emitters, &e.nozzles, &(e.site_count as u32), &self.traits],
        )
    }
}
