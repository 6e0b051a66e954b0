//! `undine trial`, which Undine itself runs to try a driver: see [`Trial`].

use clap::Subcommand;

use super::options::print;
use crate::error::{Error, Result};
use crate::gpu::{Device, Gpu, Trial, is_lack_of_memory};
use crate::render::{Gl, Route, try_route};
use crate::scene::Scene;
use crate::session::Session;
use crate::sim::Model;

#[derive(Subcommand)]
pub enum Subject {
    /// Builds the solver's kernels, and runs them
    Device { index: usize },
    /// Hands vertices from OpenCL to GL
    Route {
        index: usize,
        route: Route,
        /// With the GL that a window gets
        #[arg(long)]
        window: bool,
        /// Fails if it is slower than a copy
        #[arg(long)]
        timed: bool,
    },
    /// Opens a window's GL on a GPU
    Gl,
}

pub fn main(subject: Subject) -> Result<()> {
    let outcome = attempt(subject);
    let may_change = outcome.as_ref().is_err_and(is_lack_of_memory);
    print(Trial::answer(&outcome.map_err(|error| error.message), may_change))
}

fn attempt(subject: Subject) -> Result<()> {
    let device = |index: usize| Device::choose(Some(&index.to_string()));
    match subject {
        Subject::Device { index } => collapse_a_column(&device(index)?),
        Subject::Route { index, route, window, timed } => {
            let device = device(index)?;
            try_route(&if window { Gl::hidden() } else { Gl::headless(&device) }?, &device, route, timed)
        }
        Subject::Gl if Gl::hidden()?.is_software() => Err(Error::failure("it would draw on the CPU")),
        Subject::Gl => Ok(()),
    }
}

/// A compiler that goes wrong silently loses the liquid, or leaves it standing, or gives it energy.
fn collapse_a_column(device: &Device) -> Result<()> {
    let model = Model::new(&Scene::parse("the trial", "", &[])?, 1000)?;
    let mut session = Session::new(&Gpu::open(device)?, model)?;
    let before = session.report()?;
    session.run_to(0.05)?;
    let after = session.report()?;
    let keeps_energy = (after.energy / before.energy - 1.0).abs() < 0.1;
    if after.particles == before.particles && after.rms_speed > before.rms_speed && keeps_energy {
        Ok(())
    } else {
        Err(Error::failure("its driver computes a trial scene wrongly"))
    }
}
