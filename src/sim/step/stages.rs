//! The stages that every step has. Each has its file under `kernels/step/`.

use crate::error::Result;
use crate::gpu::{Gpu, Group, Kernel, Program, Recipe, Scan};
use crate::sim::model::Model;
use crate::sim::state::Field::*;
use crate::sim::state::{MOST_REGISTERS, State, recipe_of};

const FILES: [&str; 7] = [
    "step/scatter.cl",
    "step/clock.cl",
    "step/hash.cl",
    Scan::FILE,
    "step/sort.cl",
    "step/density.cl",
    "step/acceleration.cl",
];

pub fn recipe(model: &Model) -> Recipe {
    let files = [&FILES[..], if model.has_objects() { &["solids/move.cl"] } else { &[] }].concat();
    recipe_of(&files, model).with_registers(MOST_REGISTERS)
}

pub struct Stages {
    scatter: Kernel,
    begin: Kernel,
    move_solids: Option<Kernel>,
    drift_and_hash: Kernel,
    scan: Scan,
    list_members: Kernel,
    reorder: Kernel,
    map_and_density: Kernel,
    accelerate_and_kick: Kernel,
}

impl Stages {
    pub fn new(gpu: &Gpu, model: &Model, cells: usize) -> Result<Self> {
        let program = Program::build(gpu, recipe(model))?;
        let kernel = |name, stage| Kernel::new(&program, name, stage);
        Ok(Self {
            scatter: kernel("scatter_lattice", "drift, hash")?,
            begin: kernel("begin_step", "drift, hash")?,
            move_solids: model.has_objects().then(|| kernel("move_solids", "solids")).transpose()?,
            drift_and_hash: kernel("drift_and_hash", "drift, hash")?,
            scan: Scan::new(gpu, &program, cells, "scan")?,
            list_members: kernel("list_members", "sort")?,
            reorder: kernel("reorder", "sort")?,
            map_and_density: kernel("map_and_density", "neighbours, density")?,
            accelerate_and_kick: kernel("accelerate_and_kick", "acceleration, kick")?,
        })
    }

    /// Chooses the time step, and moves the tank and the solids.
    pub fn begin(&self, state: &State) -> Result<()> {
        let State { params, hand, status, world, cell_start, .. } = state;
        let (quads, advance) = (cell_start.len() / 4, u32::from(state.step_number.is_some()));
        self.begin.launch(
            quads,
            &[params, hand, &world.tank_motion, status, &world.knots, cell_start, &(quads as u32), &advance],
        )?;
        let Some(kernel) = &self.move_solids else { return Ok(()) };
        kernel.launch(world.bodies.len(), &[params, status, &world.knots, &world.arguments()])
    }

    pub fn drift_and_hash(&self, state: &State) -> Result<()> {
        let State { params, grid, status, particles: p, cell_start, world, .. } = state;
        if state.step_number == Some(0) {
            self.scatter.launch(state.in_use, &[params, status, &p[Id], &p[Position]])?;
        }
        let fields = Group([
            &p[Position],
            &p[Velocity],
            &p[Id],
            &p[Airless],
            &p[NearestSolid],
            &p[Phase],
            &p[SortKeys],
        ]);
        self.drift_and_hash
            .launch(state.in_use, &[params, grid, status, &world.arguments(), &fields, cell_start])
    }

    pub fn sort(&self, state: &State) -> Result<()> {
        let State { params, grid, status, particles: p, cell_start, world, .. } = state;
        let (order, last_cell) = (Group([&p[SortKeys], &p[Members]]), cell_start.len() as u32 - 1);
        self.scan.run(cell_start)?;
        self.list_members.launch(state.in_use, &[status, cell_start, &last_cell, &order])?;
        let derived = Group([&p[Surface], &p[NearestSolid], &p[Tags]]);
        self.reorder.launch(
            state.in_use,
            &[params, grid, status, &world.arguments(), &p.carried(), cell_start, &order, &derived],
        )
    }

    pub fn map_and_density(&self, state: &State) -> Result<()> {
        let (p, keeps_pressure) = (&state.particles, u32::from(state.solves_pressure()));
        let fields = Group([&p[Tags], &p[Surface], &p[NearestSolid], &state.sources, &p[PressureRange]]);
        self.map_and_density.launch(
            state.in_use,
            &[&state.neighbours(), &state.world.arguments(), &p.carried(), &fields, &keeps_pressure],
        )
    }

    pub fn accelerate_and_kick(&self, state: &State) -> Result<()> {
        let State { hand, world, sources, particles: p, .. } = state;
        let from = Group([&p[Position], sources, &p[Surface], &p[NearestSolid], &p[Phase], &p[Acceleration]]);
        let to = Group([&p[Velocity], &p[Jitter], &p[LeastPressure]]);
        self.accelerate_and_kick
            .launch(state.in_use, &[&state.neighbours(), hand, &world.arguments(), &from, &to])
    }
}
