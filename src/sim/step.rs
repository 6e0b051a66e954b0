//! One time step, stage by stage. Each stage has its file under `kernels/`.

use super::clock::{MAX_STEP_GROWTH, TICKS_PER_SECOND};
use super::liquids::Liquids;
use super::memory::{Footprint, MAP_WORDS};
use super::model::Model;
use super::state::State;
use super::{histogram, solids, structs, table};
use crate::error::Result;
use crate::gpu::{Gpu, Group, Kernel, Program, Recipe, Scan};
use crate::param::Field;

const FILES: [&str; 9] = [
    "clock.cl",
    "hash.cl",
    Scan::FILE,
    "sort.cl",
    "density.cl",
    "acceleration.cl",
    "flow/emit.cl",
    "observe.cl",
    "histogram.cl",
];
const SOLID_FILES: [&str; 3] = ["solids/move.cl", "solids/bodies.cl", "solids/film.cl"];

/// A kernel gets the registers of its hungriest branch. That is the one for the few particles beside
/// a wall or a solid, and would halve how many of the others run at once.
const MOST_REGISTERS: u32 = 56;

/// Finding the film under a body takes a search. Held for longer, the spike of an impact throws the body.
const FILM_EVERY: u64 = 4;

/// In crossings of the liquid by sound. Until the liquid has closed in on a body, the film would shove it.
const FILM_ONSET: f32 = 4.0;

/// The solver's kernels. Only the periodic axes are built into them, and whether there are solids
/// or several liquids.
pub fn recipe(gpu: &Gpu, model: &Model) -> Recipe {
    let files = [&FILES[..], if model.has_objects() { &SOLID_FILES } else { &[] }].concat();
    recipe_of(&files, model).define("PACKED", u8::from(is_packed(gpu, model))).with_registers(MOST_REGISTERS)
}

/// Whether the forces read `kernels/neighbours/packed.cl`'s particles. The pressure solves change them after that.
pub fn is_packed(gpu: &Gpu, model: &Model) -> bool {
    gpu.lanes() == 1 && !model.is_incompressible()
}

/// Other kernels that work on the solver's state.
pub fn recipe_of(files: &[&'static str], model: &Model) -> Recipe {
    let [x, y, z] = model.periodic().map(u8::from);
    let recipe = Recipe::new(files);
    solids::define(if model.has_objects() { recipe.with_registers(MOST_REGISTERS) } else { recipe })
        .generate("generated/structs.cl", structs::c_declarations())
        .define("PERIODIC_X", x)
        .define("PERIODIC_Y", y)
        .define("PERIODIC_Z", z)
        .define("OBJECTS", u8::from(model.has_objects()))
        .define("SEVERAL_LIQUIDS", u8::from(!model.scene.liquids.is_empty()))
        .define("MOST_WORDS", MAP_WORDS)
        .define("TAG_RANGE", format!("{:?}f", table::TAG_RANGE))
        .define("CELLS_PER_H", table::CELLS_PER_H)
        .define("MAX_STEP_GROWTH", format!("{MAX_STEP_GROWTH:?}f"))
        .define("TICKS_PER_SECOND", format!("{TICKS_PER_SECOND:?}f"))
        .define("HISTOGRAM_BINS", histogram::BINS)
        .enumerate("BINNED", &histogram::BINNED)
        .enumerate("FIELD", Field::WORDS)
}

pub struct Step {
    begin: Kernel,
    drift_and_hash: Kernel,
    scan: Scan,
    list_members: Kernel,
    reorder: Kernel,
    map_and_density: Kernel,
    accelerate_and_kick: Kernel,
    /// These are left out where the scene has nothing for them.
    move_solids: Option<Kernel>,
    contacts_and_kick: Option<[Kernel; 2]>,
    sense_film: Option<Kernel>,
    emit: Option<Kernel>,
    cells: usize,
    is_packed: bool,
}

impl Step {
    pub fn new(gpu: &Gpu, program: &Program, model: &Model, footprint: &Footprint) -> Result<Self> {
        let kernel = |name, stage| Kernel::new(program, name, stage);
        let has_bodies = model.has_bodies();
        Ok(Self {
            begin: kernel("begin_step", "drift, hash")?,
            drift_and_hash: kernel("drift_and_hash", "drift, hash")?,
            scan: Scan::new(gpu, program, footprint.cells, "scan")?,
            list_members: kernel("list_members", "sort")?,
            reorder: kernel("reorder", "sort")?,
            map_and_density: kernel("map_and_density", "neighbours, density")?,
            accelerate_and_kick: kernel("accelerate_and_kick", "acceleration, kick")?,
            move_solids: model.has_objects().then(|| kernel("move_solids", "solids")).transpose()?,
            contacts_and_kick: if has_bodies {
                Some([kernel("find_contacts", "solids")?, kernel("kick_bodies", "solids")?])
            } else {
                None
            },
            sense_film: has_bodies.then(|| kernel("sense_film", "solids")).transpose()?,
            emit: (!model.scene.emitters.is_empty()).then(|| kernel("emit", "emitters")).transpose()?,
            cells: footprint.cells,
            is_packed: is_packed(gpu, model),
        })
    }

    /// Advances the liquid by one time step. Only enqueues: nothing here waits for the device.
    pub fn advance(&self, state: &mut State, number: u64) -> Result<()> {
        self.run(state, true)?;
        let Some(kernel) = self.sense_film.as_ref().filter(|_| number.is_multiple_of(FILM_EVERY)) else {
            return Ok(());
        };
        let State { world, particles: p, .. } = &*state;
        kernel.launch_teams(
            state.params.solid_count as usize,
            &[
                &state.neighbours(),
                &world.arguments(),
                &world.patches,
                &p.position,
                &p.surface,
                state.liquids.traits(),
                &(number as f32 * state.params.per_crossing / FILM_ONSET).min(1.0),
            ],
        )
    }

    /// A step with the drift and kick that the status already holds, which leaves the clock alone.
    pub fn prime(&self, state: &mut State) -> Result<()> {
        self.run(state, false)
    }

    fn run(&self, state: &mut State, advance_clock: bool) -> Result<()> {
        self.before_forces(state, advance_clock)?;
        self.accelerate_and_kick(state)?;
        self.after_forces(state, advance_clock)
    }

    fn before_forces(&self, state: &State, advance_clock: bool) -> Result<()> {
        let (mixture, solver) =
            (&state.liquids.mixture, state.incompressible.as_ref().filter(|_| advance_clock));
        self.begin(state, advance_clock)?;
        self.move_solids(state)?;
        self.drift_and_hash(state)?;
        self.sort(state)?;
        solver.iter().try_for_each(|solver| solver.sort(state))?;
        mixture.iter().try_for_each(|mixture| mixture.sort(state))?;
        self.map_and_density(state)?;
        mixture.iter().try_for_each(|mixture| mixture.spread(state))?;
        solver.iter().try_for_each(|solver| solver.solve_divergence(state))
    }

    fn after_forces(&self, state: &State, advance_clock: bool) -> Result<()> {
        let Liquids { mixture, tension, thick, .. } = &state.liquids;
        let solver = state.incompressible.as_ref().filter(|_| advance_clock);
        // A liquid that is thick enough for several stages would creep if they saw only a part of its pressure.
        let (thick_before, thick_after) = match thick {
            Some(thick) if solver.is_some() && thick.stages > 1 => (None, Some(thick)),
            _ => (thick.as_ref(), None),
        };
        if state.params.settling == 0.0 {
            tension.iter().try_for_each(|tension| tension.run(state))?;
            thick_before.iter().try_for_each(|thick| thick.run(state))?;
            self.kick_bodies(state, false)?;
        }
        if let Some(solver) = solver {
            solver.solve_density(state)?;
            thick_after.iter().try_for_each(|thick| thick.run(state))?;
            solver.finish(state)?;
            self.kick_bodies(state, true)?;
        }
        self.emit(state)?;
        mixture.iter().try_for_each(|mixture| mixture.emit(state))
    }

    fn begin(&self, state: &State, advance_clock: bool) -> Result<()> {
        let (State { params, hand, status, world, emitters: e, cell_start, .. }, quads) =
            (state, self.cells / 4);
        let advance = u32::from(advance_clock);
        self.begin.launch(
            quads,
            &[
                params,
                hand,
                &world.tank_motion,
                status,
                &world.knots,
                &e.emitters,
                &e.nozzles,
                cell_start,
                &(quads as u32),
                &advance,
            ],
        )
    }

    fn move_solids(&self, State { params, status, world, .. }: &State) -> Result<()> {
        let Some(kernel) = &self.move_solids else { return Ok(()) };
        kernel.launch(
            (params.solid_count + params.drain_count) as usize,
            &[params, status, &world.knots, &world.arguments()],
        )
    }

    fn drift_and_hash(&self, state: &State) -> Result<()> {
        let State { params, grid, status, particles: p, cell_start, map: tickets, world, .. } = state;

        self.drift_and_hash.launch(
            state.in_use,
            &[
                params,
                grid,
                status,
                &world.arguments(),
                &p.position,
                &p.velocity,
                &p.id,
                &p.settled,
                &p.nearest_solid,
                tickets,
                cell_start,
            ],
        )
    }

    fn sort(&self, state: &State) -> Result<()> {
        let State { params, grid, status, particles: p, cell_start, map: tickets, world, .. } = state;
        self.scan.run(cell_start)?;
        self.list_members.launch(state.in_use, &[status, cell_start, &(self.cells as u32 - 1), tickets])?;
        let (from, to) = (
            Group([&p.position, &p.velocity, &p.id]),
            Group([&p.sorted_position, &p.sorted_velocity, &p.surface, &p.nearest_solid, &p.tags]),
        );
        self.reorder.launch(
            state.in_use,
            &[params, grid, status, &world.arguments(), cell_start, tickets, &from, &to],
        )
    }

    fn map_and_density(&self, state: &State) -> Result<()> {
        let p = &state.particles;
        self.map_and_density.launch(
            state.in_use,
            &[
                &state.neighbours(),
                &p.sorted_position,
                &p.tags,
                &p.sorted_velocity,
                &p.velocity,
                &p.position,
                &p.id,
                &p.surface,
                &p.nearest_solid,
                &state.emitters.emitters,
                &state.emitters.nozzles,
            ],
        )
    }

    fn accelerate_and_kick(&self, state: &mut State) -> Result<()> {
        let State { hand, world, emitters: e, particles: p, .. } = &*state;
        // The packed particles borrow the buffer of the velocities, which then move to the spare one.
        let (motions, kicked) = if self.is_packed {
            (&p.velocity, &p.sorted_position)
        } else {
            (&p.sorted_velocity, &p.velocity)
        };
        let fields = Group([
            &p.position,
            &p.sorted_velocity,
            motions,
            kicked,
            &p.settled,
            &p.surface,
            &p.nearest_solid,
            state.liquids.traits(),
        ]);
        let viscosity = if state.liquids.thick.is_some() { 0.0 } else { state.params.viscosity };
        let params = structs::Params { viscosity, ..state.params_before_solve() };
        self.accelerate_and_kick.launch(
            state.in_use,
            &[&state.neighbours_with(&params), hand, &world.arguments(), &e.emitters, &e.nozzles, &fields],
        )?;
        if self.is_packed {
            std::mem::swap(&mut state.particles.velocity, &mut state.particles.sorted_position);
        }
        Ok(())
    }

    fn kick_bodies(
        &self,
        State { params, hand, status, world, .. }: &State,
        contacts_only: bool,
    ) -> Result<()> {
        let Some([find_contacts, kick]) = &self.contacts_and_kick else { return Ok(()) };
        let (points, keys) = (&world.points, &world.contact_keys);
        find_contacts.launch_teams(
            params.solid_count as usize * solids::CONTACT_TEAMS,
            &[params, &world.arguments(), points, &(world.point_count as u32), keys],
        )?;
        kick.launch_teams(
            1,
            &[
                params,
                hand,
                status,
                &world.arguments(),
                points,
                keys,
                &world.contacts,
                &u32::from(contacts_only),
            ],
        )
    }

    fn emit(&self, state: &State) -> Result<()> {
        let (Some(kernel), State { world, emitters: e, particles: p, .. }) = (&self.emit, state) else {
            return Ok(());
        };
        let site_count = e.site_count as u32;
        let jets = Group([&e.emitters, &e.nozzles, &e.sites, &site_count]);
        kernel.launch(
            e.most_births(),
            &[
                &state.neighbours(),
                &world.arguments(),
                &jets,
                &p.position,
                &p.velocity,
                &p.id,
                &p.nearest_solid,
            ],
        )
    }
}
