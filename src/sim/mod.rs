//! The solver: a constant [`Model`], a changing state on the device, and the step between them.
//! It knows nothing of GL.

mod clock;
mod emitters;
mod foam;
mod hand;
mod head;
mod histogram;
mod incompressible;
mod lattice;
mod liquid;
mod liquids;
mod memory;
mod model;
mod notes;
mod observe;
mod obstacles;
mod particles;
mod probes;
mod record;
mod resolution;
mod scheme;
mod seed;
mod simulation;
mod smoothing;
mod solids;
mod state;
mod step;
mod structs;
mod supply;
mod table;
#[cfg(test)]
mod tests;

pub use clock::Clock;
pub use foam::foam_budget;
pub use hand::Gesture;
pub use histogram::{BINNED, Histogram};
pub use liquid::{Extremes, Limit, Liquid};
pub use memory::{Footprint, traffic_of};
pub use model::Model;
pub use observe::{Frame, Poses, SolidPose, Summary};
pub use probes::Row;
pub use record::{Array, Record};
pub use resolution::DEFAULT_PARTICLES;
pub use scheme::{check_step, first_step, step_limit};
pub use simulation::Simulation;
pub use smoothing::SUPPORT_LIMITS;
pub use solids::Plan;
pub use structs::Sample;
