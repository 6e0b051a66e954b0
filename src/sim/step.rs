//! One time step, stage by stage. Each stage has its file under `kernels/`.

use super::clock::{MAX_STEP_GROWTH, TICKS_PER_SECOND};
use super::memory::Footprint;
use super::model::Model;
use super::state::State;
use super::{structs, table};
use crate::error::Result;
use crate::gpu::{Gpu, Kernel, Program, Recipe, Scan};
use crate::param::Field;

/// The solver's kernels. Only the periodic axes are built into them.
pub fn recipe(model: &Model) -> Recipe {
    let [x, y, z] = model.periodic().map(u8::from);
    let recipe = Recipe::new(&[
        "clock.cl",
        "hash.cl",
        Scan::FILE,
        "sort.cl",
        "density.cl",
        "acceleration.cl",
        "observe.cl",
    ])
    .generate("generated/structs.cl", structs::c_declarations())
    .define("PERIODIC_X", x)
    .define("PERIODIC_Y", y)
    .define("PERIODIC_Z", z)
    .define("CELLS_PER_H", table::CELLS_PER_H)
    .define("MAX_STEP_GROWTH", format!("{MAX_STEP_GROWTH:?}f"))
    .define("TICKS_PER_SECOND", format!("{TICKS_PER_SECOND:?}f"));
    Field::WORDS
        .iter()
        .enumerate()
        .fold(recipe, |recipe, (index, word)| recipe.define(&format!("FIELD_{}", word.to_uppercase()), index))
}

pub struct Step {
    begin: Kernel,
    drift_and_hash: Kernel,
    scan: Scan,
    list_members: Kernel,
    reorder: Kernel,
    map_and_density: Kernel,
    accelerate_and_kick: Kernel,
    cells: usize,
}

impl Step {
    pub fn new(gpu: &Gpu, program: &Program, footprint: &Footprint) -> Result<Self> {
        Ok(Self {
            begin: Kernel::new(program, "begin_step", "drift, hash")?,
            drift_and_hash: Kernel::new(program, "drift_and_hash", "drift, hash")?,
            scan: Scan::new(gpu, program, footprint.cells, "scan")?,
            list_members: Kernel::new(program, "list_members", "sort")?,
            reorder: Kernel::new(program, "reorder", "sort")?,
            map_and_density: Kernel::new(program, "map_and_density", "neighbours, density")?,
            accelerate_and_kick: Kernel::new(program, "accelerate_and_kick", "acceleration, kick")?,
            cells: footprint.cells,
        })
    }

    /// Advances the liquid by one time step. Only enqueues: nothing here waits for the device.
    pub fn advance(&self, state: &State) -> Result<()> {
        self.run(state, true)
    }

    /// A step with the drift and kick that the status already holds, which leaves the clock alone.
    pub fn prime(&self, state: &State) -> Result<()> {
        self.run(state, false)
    }

    fn run(&self, state: &State, advance_clock: bool) -> Result<()> {
        self.begin(state, advance_clock)?;
        self.drift_and_hash(state)?;
        self.sort(state)?;
        self.map_and_density(state)?;
        self.accelerate_and_kick(state)
    }

    fn begin(&self, state: &State, advance_clock: bool) -> Result<()> {
        let quads = self.cells / 4;
        self.begin.launch(
            quads,
            &[&state.params, &state.status, &state.cell_start, &(quads as u32), &u32::from(advance_clock)],
        )
    }

    fn drift_and_hash(&self, state: &State) -> Result<()> {
        let State { params, grid, status, particles: p, cell_start, map: tickets, .. } = state;
        self.drift_and_hash
            .launch(p.capacity, &[params, grid, status, &p.position, &p.velocity, &p.id, tickets, cell_start])
    }

    fn sort(&self, state: &State) -> Result<()> {
        let State { status, particles: p, cell_start, map: tickets, .. } = state;
        self.scan.run(cell_start)?;
        self.list_members.launch(p.capacity, &[status, cell_start, tickets])?;
        self.reorder.launch(
            p.capacity,
            &[
                status,
                cell_start,
                tickets,
                &p.position,
                &p.velocity,
                &p.id,
                &p.sorted_position,
                &p.sorted_velocity,
            ],
        )
    }

    fn map_and_density(&self, state: &State) -> Result<()> {
        let p = &state.particles;
        self.map_and_density.launch(
            p.capacity,
            &state.with_neighbours(&[&p.sorted_position, &p.sorted_velocity, &p.position, &p.id]),
        )
    }

    fn accelerate_and_kick(&self, state: &State) -> Result<()> {
        let p = &state.particles;
        self.accelerate_and_kick
            .launch(p.capacity, &state.with_neighbours(&[&p.position, &p.sorted_velocity, &p.velocity]))
    }
}
