//! OpenCL's share of the water and traced styles: see `kernels/picture/`. It makes what does not
//! depend on the camera, and lays that out in the shared vertex buffer.

mod sunlight;
mod tints;
mod tracer;
mod triangles;
mod volume;

use std::ops::Range;

use glam::{Vec3, Vec4};

pub(super) use tracer::{Effort, Tracer};

use self::sunlight::Sunlight;
use self::tints::Tints;
use self::triangles::Triangles;
use self::volume::Volume;
use super::{Look, Scenery, Stage};
use crate::error::Result;
use crate::gpu::{Argument, Buffer, Chain, Gpu, Group, Program, Recipe};
use crate::param::Style;
use crate::sim::{Simulation, foam_budget};

/// Up to this many particles, each may get a splat. Beyond, most are deep in the liquid.
const ALL_SPLATTED: usize = 4_000_000;

/// Which vertices hold what.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub particles: Range<usize>,
    pub foam: Range<usize>,
    pub coarse_field: usize,
    pub tints: usize,
    pub sunlight: usize,
    pub sunlight_side: u32,
    pub splats: Range<usize>,
}

impl Layout {
    /// The vertices that a run with room for `particles` may need, in any style.
    pub fn capacity(particles: usize) -> usize {
        let maps = Look::MOST_COARSE_CELLS * 5 / 4 + Sunlight::vertices(Sunlight::longest_side(particles));
        foam_budget(particles) + maps + particles + particles.min(ALL_SPLATTED)
    }

    pub fn end(&self) -> usize {
        self.particles.end.max(self.foam.end).max(self.splats.end)
    }
}

pub struct Studio {
    gpu: Gpu,
    volume: Volume,
    tints: Tints,
    triangles: Triangles,
    sunlight: Sunlight,
    look: Look,
}

impl Studio {
    pub fn new(gpu: &Gpu, scenery: &Scenery, capacity: usize) -> Result<Self> {
        let program =
            Program::build(gpu, Look::declare(Recipe::new(&["picture/splats.cl", "picture/sunlight.cl"])))?;
        Ok(Self {
            gpu: gpu.clone(),
            volume: Volume::new(gpu, &program, capacity)?,
            tints: Tints::new(gpu, &program)?,
            triangles: Triangles::new(gpu, scenery)?,
            sunlight: Sunlight::new(gpu, &program, capacity)?,
            look: Look::default(),
        })
    }

    /// About the device memory that drawing takes, with the vertex buffer and the foam.
    pub fn bytes(particles: usize) -> u64 {
        let vectors = Layout::capacity(particles) + particles + 2 * foam_budget(particles);
        (vectors * size_of::<Vec4>() + 3 * Volume::most_cells(particles) * size_of::<f32>()) as u64
    }

    /// Fills `vertices` for the stage's style, and tells the stage what lies where.
    pub fn prepare(
        &mut self,
        simulation: &Simulation,
        stage: &mut Stage,
        vertices: &Buffer<Vec4>,
    ) -> Result<()> {
        self.look = self.volume.build(simulation, stage)?;
        if let Some(phases) = simulation.phases() {
            self.tints.build(&self.look, stage, &self.volume.points, &phases, simulation.count())?;
        }
        self.triangles.place(stage)?;
        let foam = simulation.write_foam(stage.time, stage.cut.as_vec3(), vertices, 0)?;
        let mut layout = Layout { foam: 0..foam, ..Layout::default() };
        if stage.view.style == Style::Water {
            layout.coarse_field = foam;
            layout.tints = foam + self.volume.write_coarse(&self.look, vertices, foam)?;
            layout.sunlight = layout.tints + self.tints.write(&self.look, vertices, layout.tints)?;
            layout.sunlight_side = self.sunlight.side(&self.look, stage.view.quality.unwrap_or(1.0));
            self.sunlight.write(&self.set(), Vec3::ZERO, layout.sunlight_side, vertices, layout.sunlight)?;
            let first = layout.sunlight + Sunlight::vertices(layout.sunlight_side);
            layout.splats = self.volume.write_splats(&self.look, simulation, vertices, first)?;
        }
        (stage.look, stage.layout) = (self.look, layout);
        Ok(())
    }

    /// The kernels' `SET_ARGUMENTS`.
    fn set(&self) -> impl Argument {
        Chain(Group([&self.look, self.volume.field(), &self.tints.grid]), self.triangles.arguments())
    }
}
