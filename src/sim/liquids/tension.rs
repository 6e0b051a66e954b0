//! Surface tension and wetting.

use std::f64::consts::PI;

use glam::Vec4;

use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Group, Kernel, Program};
use crate::param::MOST_LIQUIDS;
use crate::sim::state::State;
use crate::sim::{Liquid, Model, step, structs};

/// Exposure up to this is the disorder of bulk liquid, which would else make it elastic.
const DISORDER: f64 = 0.01;

/// The head that tension brings, in σ / (ρ Δ): that in the outermost layers of particles.
pub const HEAD: f64 = 2.0;

pub struct Tension {
    pub(super) expose: Kernel,
    pub(super) pull: Kernel,
    pub(super) constants: structs::Tension,
    pub(super) exposed: Buffer<Vec4>,
}

/// The integral of `function` from 0 to `end`, by the midpoint rule.
fn integral(end: f64, function: impl Fn(f64) -> f64) -> f64 {
    const POINTS: u32 = 32;
    let width = end / f64::from(POINTS);
    (0..POINTS).map(|point| width * function((f64::from(point) + 0.5) * width)).sum()
}

/// Scales the energy so that a flat surface has σ for each area, and a wetted wall −σ cos θ.
pub fn constants(model: &Model, liquid: &Liquid) -> structs::Tension {
    let periods = (0..3).filter(|&axis| model.periodic()[axis]).map(|axis| model.tank().size()[axis]);
    let reach = periods.fold(4.0 * liquid.h(), f64::min) / 2.0;
    // Depths are in reaches.
    let share_up_to = |depth| 315.0 / 256.0 * integral(depth, |x| (1.0 - x * x).powi(4));
    let surface = integral(1.0, |depth| (0.5 - DISORDER - share_up_to(depth)).max(0.0).powf(1.5));
    let known = liquid.h() / reach;
    let known_share = share_up_to(known);
    let wall = integral(known, |depth| 0.5 - 0.5 * share_up_to(depth) / known_share);
    structs::Tension {
        inverse_reach: reach.recip() as f32,
        weight: (315.0 / (64.0 * PI) * (liquid.spacing / reach).powi(3)) as f32,
        full: (1.0 - DISORDER) as f32,
        cohesion: (liquid.ro0 * reach * surface).recip() as f32,
        adhesion: ((2.0 * liquid.wetting - 1.0) / (liquid.ro0 * reach * wall)) as f32,
    }
}

impl Tension {
    pub fn new(gpu: &Gpu, model: &Model, slots: usize) -> Result<Self> {
        let program = Program::build(
            gpu,
            step::recipe_of(&["liquids/tension.cl"], model).define("MOST_LIQUIDS", MOST_LIQUIDS),
        )?;
        let kernel = |name| Kernel::new(&program, name, "surface tension");
        Ok(Self {
            expose: kernel("find_exposure")?,
            pull: kernel("pull_surface")?,
            constants: structs::Tension::default(),
            exposed: Buffer::new(gpu, slots)?,
        })
    }

    pub fn run(&self, state: &State) -> Result<()> {
        let (p, neighbours) = (&state.particles, state.neighbours());
        let shared = Group([
            &neighbours,
            &self.constants,
            &p.surface,
            &p.nearest_solid,
            state.liquids.traits(),
            &state.liquids.table,
        ]);
        self.expose.launch(state.in_use, &[&shared, &p.position, &self.exposed])?;
        self.pull.launch(state.in_use, &[&shared, &state.world.arguments(), &self.exposed, &p.velocity])
    }
}
