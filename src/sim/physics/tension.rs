//! Surface tension and wetting.

use super::{Conditions, Declaration, Physics};
use crate::error::Result;
use crate::gpu::{Group, Kernel, Program};
use crate::sim::model::{SPACE, integral};
use crate::sim::state::Field::{Acceleration, Exposure, NearestSolid, Phase, Position, Surface};
use crate::sim::state::{State, recipe_of, structs};

/// Exposure up to this is the disorder of bulk liquid, which would else make it elastic.
const DISORDER: f64 = 0.01;

/// The step is at most this many times √(ρΔ³/σ).
const CAPILLARY: f64 = 0.25;

pub static DECLARATION: Declaration = Declaration {
    name: "surface tension",
    is_on: |now| now.live.extremes().tension > 0.0,
    fields: &[Acceleration, Exposure],
    takes_over: None,
    longest_step: |now| {
        now.step.min(CAPILLARY * (now.live.spacing.powi(3) / now.live.extremes().tension).sqrt())
    },
    build: |gpu, model| {
        let recipe =
            recipe_of(&["physics/tension.cl"], model).define("LIQUID_COUNT", model.scene.liquid_count());
        let program = Program::build(gpu, recipe)?;
        let kernel = |name| Kernel::new(&program, name, "surface tension");
        let (expose, pull) = (kernel("find_exposure")?, kernel("pull_surface")?);
        Ok(Box::new(Tension { expose, pull, constants: structs::Tension::default() }))
    },
};

struct Tension {
    expose: Kernel,
    pull: Kernel,
    constants: structs::Tension,
}

impl Physics for Tension {
    /// Scales the energy so that a flat surface has σ for each area, and a wetted wall −σ cos θ.
    fn follow(&mut self, Conditions { model, live, .. }: &Conditions) {
        let periods = (0..3).filter(|&axis| model.periodic()[axis]).map(|axis| model.tank().size()[axis]);
        let reach = periods.fold(4.0 * live.h(), f64::min) / 2.0;
        // Depths are in reaches.
        let share_up_to = |depth| 315.0 / 256.0 * integral(depth, |x| (1.0 - x * x).powi(4));
        let surface = integral(1.0, |depth| (0.5 - DISORDER - share_up_to(depth)).max(0.0).powf(1.5));
        let known = live.h() / reach;
        let known_share = share_up_to(known);
        let wall = integral(known, |depth| 0.5 - 0.5 * share_up_to(depth) / known_share);
        self.constants = structs::Tension {
            inverse_reach: reach.recip() as f32,
            weight: (SPACE.volume(live.spacing / reach) / SPACE.integral(|x| (1.0 - x * x).powi(3))) as f32,
            full: (1.0 - DISORDER) as f32,
            cohesion: (live.ro0 * reach * surface).recip() as f32,
            adhesion: ((2.0 * live.wetting - 1.0) / (live.ro0 * reach * wall)) as f32,
        };
    }

    fn accelerate(&self, state: &State) -> Result<()> {
        let (p, neighbours) = (&state.particles, state.neighbours());
        let shared =
            Group([&neighbours, &self.constants, &p[Surface], &p[NearestSolid], &p[Phase], &state.liquids]);
        self.expose.launch(state.in_use, &[&shared, &p[Position], &p[Exposure]])?;
        self.pull.launch(state.in_use, &[&shared, &state.world.arguments(), &p[Exposure], &p[Acceleration]])
    }
}
