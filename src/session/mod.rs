//! The one driver of the solver. The window, `run`, `render`, events and the tests all go through
//! a [`Session`].

mod bookmark;
mod checkpoint;
mod curves;
mod driver;
mod export;
mod report;
mod start;

pub(crate) use bookmark::Bookmark;
pub use checkpoint::Checkpoint;
pub use curves::{Chart, Curve};
pub use driver::{Applied, Command, Session};
pub use export::Export;
pub use report::Report;
pub use start::Start;
