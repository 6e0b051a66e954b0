//! Several liquids, and dye.

use super::{Conditions, Declaration, Physics};
use crate::error::Result;
use crate::gpu::{Kernel, Program};
use crate::sim::state::Field::{Phase, Position, Velocity};
use crate::sim::state::{State, recipe_of};

pub static DECLARATION: Declaration = Declaration {
    name: "the dye",
    is_on: |now| now.live.liquids.len() > 1 || now.live.has_dye,
    fields: &[Phase],
    takes_over: None,
    longest_step: |now| now.step,
    build: |gpu, model| {
        let program = Program::build(gpu, recipe_of(&["physics/mixture.cl"], model))?;
        Ok(Box::new(Mixture { spread: Kernel::new(&program, "spread_dye", "liquids, dye")?, diffusion: 0.0 }))
    },
};

struct Mixture {
    spread: Kernel,
    diffusion: f32,
}

impl Physics for Mixture {
    fn follow(&mut self, &Conditions { live, step, .. }: &Conditions) {
        let most = 0.5 / (live.diffusion_rate() * step);
        self.diffusion = if live.has_dye { live.dye_diffusion.min(most) as f32 } else { 0.0 };
    }

    fn prepare(&self, state: &State) -> Result<()> {
        let State { hand, liquids, particles: p, .. } = state;
        self.spread.launch(
            state.in_use,
            &[
                &state.neighbours(),
                hand,
                liquids,
                &self.diffusion,
                &p[Position],
                &p[Velocity],
                p.sorted(Phase),
                &p[Phase],
            ],
        )
    }
}
