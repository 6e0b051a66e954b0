//! Emitters: see `kernels/physics/emitters.cl`.

use super::{Declaration, Physics};
use crate::error::Result;
use crate::gpu::{Group, Kernel, Program};
use crate::sim::state::Field::{MostPressure, NearestSolid, Position, Velocity};
use crate::sim::state::{State, recipe_of};

pub static DECLARATION: Declaration = Declaration {
    name: "the emitters",
    is_on: |now| !now.model.scene.emitters.is_empty(),
    fields: &[MostPressure],
    takes_over: None,
    longest_step: |now| now.step,
    build: |gpu, model| {
        let program = Program::build(gpu, recipe_of(&["physics/emitters.cl"], model))?;
        let kernel = |name| Kernel::new(&program, name, "emitters");
        Ok(Box::new(Jets {
            advance: kernel("advance_jets")?,
            guide: kernel("guide_jets")?,
            emit: kernel("emit")?,
        }))
    },
};

struct Jets {
    advance: Kernel,
    guide: Kernel,
    emit: Kernel,
}

impl Physics for Jets {
    fn correct(&self, state: &State) -> Result<()> {
        if state.step_number.is_none() {
            return Ok(());
        }
        let State { params, status, world, emitters: e, particles: p, liquids, .. } = state;
        let jets = Group([&e.emitters, &e.nozzles]);
        self.advance.launch(1, &[params, status, &jets])?;
        self.guide
            .launch(state.in_use, &[params, status, &jets, &p[Position], &p[Velocity], &p[MostPressure]])?;
        let site_count = e.sites.len() as u32;
        let births = Group([&jets, &e.sites, &site_count, liquids, &p[NearestSolid]]);
        self.emit.launch(e.most_births(), &[&state.neighbours(), &world.arguments(), &p.carried(), &births])
    }
}
