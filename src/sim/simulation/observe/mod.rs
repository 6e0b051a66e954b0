//! The ways to look at the liquid: see `kernels/observe/`. None of them changes it.

mod foam;
mod frame;
mod histogram;
mod poses;
mod probes;
mod summary;

pub use foam::{Foam, foam_budget};
pub use frame::{Attribute, Frame, Values};
pub use histogram::{BINNED, Histogram};
pub use poses::{Poses, SolidPose};
pub use probes::{Probes, Row};
pub use summary::Summary;

use super::Simulation;
use crate::error::Result;
use crate::gpu::{Argument, Buffer, Chain, Gpu, Group, Kernel, Program};
use crate::param;
use crate::sim::model::Model;
use crate::sim::state::Field::{NearestSolid, Position, Surface, Velocity};
use crate::sim::state::structs::{Moment, Totals};
use crate::sim::state::{State, recipe_of};

/// The same on every device: the stiffness follows these sums, so their rounding must not depend on the count of cores.
const SUMMING_TEAMS: usize = 512;

pub struct Observer {
    write_vertices: Kernel,
    write_samples: Kernel,
    summarise: Kernel,
    count_in_bins: Kernel,
    totals: Buffer<Totals>,
}

impl Observer {
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let recipe = recipe_of(&["observe/particles.cl", "observe/histogram.cl"], model)
            .define("HISTOGRAM_BINS", histogram::BINS)
            .enumerate("BINNED", &BINNED)
            .enumerate("FIELD", param::Field::WORDS);
        let program = Program::build(gpu, recipe)?;
        let kernel = |name| Kernel::new(&program, name, "observe");
        Ok(Self {
            write_vertices: kernel("write_vertices")?,
            write_samples: kernel("write_samples")?,
            count_in_bins: kernel("count_in_bins")?,
            summarise: kernel("summarise")?,
            totals: Buffer::new(gpu, SUMMING_TEAMS)?,
        })
    }
}

/// What tells where a particle was within the last step.
fn last_step(State { particles: p, .. }: &State) -> Group<'_, 5> {
    Group([&p[Position], p.sorted(Velocity), &p[Velocity], &p[Surface], &p[NearestSolid]])
}

impl Simulation {
    /// `SAMPLE_ARGUMENTS`
    fn at<'a>(&'a self, moment: &'a Moment) -> impl Argument + 'a {
        let state = &self.state;
        Chain(
            Chain(Group([&state.params, moment, &state.status]), last_step(state)),
            Group([&state.world.bodies]),
        )
    }
}
