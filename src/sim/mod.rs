//! The solver: a constant [`Model`], a changing state on the device, and the step between them.
//! It knows nothing of GL. Each room uses only those before it:
//!
//! | Room | Job |
//! |---|---|
//! | `model` | What stays constant through a run. It needs no device |
//! | `live` | The values that sliders and events move, and the stiffness that follows the run |
//! | `state` | What is on the device: the table of particle fields, the solids, the grid |
//! | `physics` | The models that plain water does without |
//! | `step` | The step, its length, and the memory that it takes |
//! | `simulation` | A run: its start, its readings and its record |

mod live;
mod model;
mod physics;
mod simulation;
mod state;
mod step;

pub use live::{Extremes, Limit, LiveValues};
pub use model::{DEFAULT_PARTICLES, Model, SUPPORT_LIMITS};
pub use simulation::{
    Array, Attribute, BINNED, Frame, Histogram, Poses, Record, Row, Simulation, SolidPose, Summary, Values,
    foam_budget,
};
pub use state::{Clock, Gesture, Plan, Sample};
pub use step::{Footprint, Schedule, traffic_of};
