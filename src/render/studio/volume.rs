//! The grid of how full of liquid space is, and the splats that come from it.

use std::ops::Range;

use glam::{DVec3, IVec3, Vec4};

use crate::error::Result;
use crate::geometry::Bounds;
use crate::gpu::{Buffer, Counters, Gpu, Group, Kernel, Program};
use crate::param::Style;
use crate::render::{Look, Stage};
use crate::sim::Simulation;

/// The deviations of the two blurs, in spacings: one keeps drops, and one flattens a pool.
const NARROW: f64 = 0.65;
const WIDE: f64 = 1.7;

/// Empty space around the liquid, in spacings: as far as the blurs reach.
const MARGIN: f64 = 6.0;

/// Where the liquid's box would take more cells than this, they grow.
const CELLS_PER_PARTICLE: usize = 30;
const LEAST_CELLS: usize = 1 << 20;
const MOST_CELLS: usize = 1 << 25;

pub struct Volume {
    bounds: Counters<6>,
    written: Counters<1>,
    bound: Kernel,
    teams: usize,
    spread: Kernel,
    to_fullness: Kernel,
    blur: Kernel,
    join: Kernel,
    write_coarse: Kernel,
    write_splats: Kernel,
    /// The particles in the tank's frame, with their densities.
    pub points: Buffer<Vec4>,
    narrow: Buffer<f32>,
    wide: Buffer<f32>,
    field: Buffer<f32>,
}

impl Volume {
    pub fn new(gpu: &Gpu, program: &Program, capacity: usize) -> Result<Self> {
        let kernel = |name| Kernel::new(program, name, "picture");
        let grid = || Buffer::new(gpu, Self::most_cells(capacity));
        Ok(Self {
            bounds: Counters::new(gpu)?,
            written: Counters::new(gpu)?,
            bound: kernel("bound_points")?,
            teams: gpu.team_count(),
            spread: kernel("spread_points")?,
            to_fullness: kernel("count_to_fullness")?,
            blur: kernel("blur")?,
            join: kernel("join_blurs")?,
            write_coarse: kernel("write_coarse_field")?,
            write_splats: kernel("write_splats")?,
            points: Buffer::new(gpu, capacity)?,
            narrow: grid()?,
            wide: grid()?,
            field: grid()?,
        })
    }

    pub fn most_cells(particles: usize) -> usize {
        (CELLS_PER_PARTICLE * particles).clamp(LEAST_CELLS, MOST_CELLS)
    }

    pub fn field(&self) -> &Buffer<f32> {
        &self.field
    }

    /// Makes the grid for the stage's time, and returns the look that describes it.
    pub fn build(&self, simulation: &Simulation, stage: &Stage) -> Result<Look> {
        simulation.write_points(stage.time, &self.points)?;
        let (count, ro0) = (simulation.count(), simulation.live.ro0 as f32);
        let look = self.fit(stage, count)?;
        let size = look.cells.truncate().as_uvec3();
        let (cells, len) = (size.element_product() as usize, size.element_product());
        let Self { narrow, wide, field, .. } = self;
        field.fill(cells, 0)?;
        self.spread.launch(count, &[&look, &self.points, &(count as u32), &ro0, field])?;
        self.to_fullness.launch(cells, &[&look, field, wide, &len])?;

        let (cell, strides) = ((look.high - look.low) / look.cells, [1, size.x, size.x * size.y]);
        let blur = |spacings: f64, passes: [[&Buffer<f32>; 2]; 3]| {
            passes.into_iter().enumerate().try_for_each(|(axis, [from, to])| {
                let width = (spacings as f32 * look.spacing / cell[axis]).clamp(0.3, 8.0);
                self.blur.launch(cells, &[from, to, &len, &strides[axis], &size[axis], &width])
            })
        };
        blur(NARROW, [[wide, narrow], [narrow, wide], [wide, narrow]])?;
        blur((WIDE * WIDE - NARROW * NARROW).sqrt(), [[narrow, wide], [wide, field], [field, wide]])?;
        self.join.launch(cells, &[narrow, wide, field, &len])?;
        Ok(look)
    }

    /// Lays the grid around the liquid. Its cells stay put in the tank, so that nothing shimmers.
    fn fit(&self, stage: &Stage, count: usize) -> Result<Look> {
        let shown = Bounds {
            max: stage.tank.max.min(stage.cut).max(stage.tank.min + 0.01 * stage.spacing),
            ..stage.tank
        };
        let finest = stage.spacing / if stage.view.style == Style::Traced { 1.5 } else { 1.0 };
        let cells_of = |cell: f64| (shown.size() / cell).round().clamp(DVec3::ONE, DVec3::splat(1e7));
        let (fine, points) = (cells_of(finest), count as u32);
        let whole = Look::new(stage, shown, fine.as_uvec3());
        let found = self.bounds.after(i32::MAX, |bounds| {
            self.bound.launch_teams(self.teams, &[&whole, &self.points, &points, bounds])
        })?;
        let (low, high) = if found[0] == i32::MAX {
            (IVec3::ZERO, IVec3::ZERO)
        } else {
            (IVec3::from_slice(&found), -IVec3::from_slice(&found[3..]))
        };
        let share =
            |cell: IVec3, side: f64| (cell.as_dvec3() + 1.0 + side * MARGIN * stage.spacing / finest) / fine;
        let mut cell = finest;
        loop {
            let cells = cells_of(cell);
            let first = (share(low, -1.0) * cells).floor().clamp(DVec3::ZERO, cells - 1.0);
            let end = (share(high, 1.0) * cells).ceil().clamp(first + 1.0, cells);
            if (end - first).element_product() <= self.field.len() as f64 {
                let corner = |cell: DVec3| shown.min + shown.size() * cell / cells;
                return Ok(Look::new(
                    stage,
                    Bounds { min: corner(first), max: corner(end) },
                    (end - first).as_uvec3(),
                ));
            }
            cell *= 1.25;
        }
    }

    /// Returns how many vertices it took.
    pub fn write_coarse(&self, look: &Look, vertices: &Buffer<Vec4>, first: usize) -> Result<usize> {
        let cells = look.coarse_size().element_product() as usize;
        self.write_coarse.launch(cells, &[look, &self.field, vertices, &(first as u32)])?;
        Ok(cells.div_ceil(4))
    }

    pub fn write_splats(
        &self,
        look: &Look,
        simulation: &Simulation,
        vertices: &Buffer<Vec4>,
        first: usize,
    ) -> Result<Range<usize>> {
        let room = (vertices.len() - first) as u32 / 2;
        let (count, ro0) = (simulation.count() as u32, simulation.live.ro0 as f32);
        // Spreading a point over its cells, and reading them back, blur a little more.
        let flat_slope = (std::f32::consts::TAU * (WIDE * WIDE + 0.7) as f32).sqrt().recip() / look.spacing;
        let from = Group([look, &self.points, &count, &ro0, &flat_slope, &self.narrow, &self.wide]);
        let [written] = self.written.after(0, |written| {
            self.write_splats.launch(count as usize, &[&from, vertices, &(first as u32), &room, written])
        })?;
        Ok(first..first + 2 * room.min(written as u32) as usize)
    }
}
