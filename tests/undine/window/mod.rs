//! The real window, under Xvfb. Tests find its controls by name, and wait for what they expect.

mod desktop;
mod driver;
mod files;
mod leaving;
mod manager;
mod running;
mod wayland;

pub use desktop::{Desktop, Project};
pub use driver::wait_until;

/// Quick to run and to draw.
const SMALL: &str = "fluid.particles = 1000\nview.style = \"particles\"\n";
