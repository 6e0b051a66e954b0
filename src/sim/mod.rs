//! The solver: a constant [`Model`], a changing state on the device, and the step between them.
//! It knows nothing of GL.

mod clock;
mod head;
mod lattice;
mod liquid;
mod memory;
mod model;
mod observe;
mod particles;
mod resolution;
mod scheme;
mod seed;
mod simulation;
mod smoothing;
mod state;
mod step;
mod structs;
mod table;
#[cfg(test)]
mod tests;

pub use clock::Clock;
pub use liquid::{Limit, Liquid};
pub use memory::Footprint;
pub use model::Model;
pub use observe::{Frame, Summary};
pub use resolution::DEFAULT_PARTICLES;
pub use scheme::{first_step, step_limit};
pub use simulation::Simulation;
pub use smoothing::SUPPORT_LIMITS;
pub use structs::Sample;
