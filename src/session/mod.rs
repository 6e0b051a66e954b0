//! The one driver of the solver. The window, `run`, `render`, events and the tests all go through
//! a [`Session`].

mod auto_count;
mod bookmark;
mod checkpoint;
mod curves;
mod driver;
mod export;
mod filing;
mod history;
mod reel;
mod report;
mod runner;
mod show;
mod snapshot;
mod start;
mod worker;

pub use checkpoint::Checkpoint;
pub use curves::{Chart, Curve};
pub use driver::{Applied, Command, Session};
pub use export::Export;
pub use filing::FileRequest;
pub use report::{DrawnReport, Report};
pub use runner::{Request, Runner};
pub use snapshot::{Measures, Snapshot};
pub use start::Start;
