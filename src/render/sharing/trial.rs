//! A direct route is tried in a child process before this one takes it: drivers advertise routes on which
//! they crash, or wait for a second in each frame.

use std::time::Duration;

use clap::ValueEnum;

use super::probe::Probe;
use super::{Route, Wish, open_route};
use crate::error::{Error, Result};
use crate::gpu::{Device, Trial};
use crate::render::Gl;
use crate::text;

/// A sound driver needs about a second.
const PATIENCE: Duration = Duration::from_secs(30);

/// A route may take this much longer than the copy, which is a quarter of a frame at 60 Hz. The copy's cost
/// grows with the particles and a direct route's does not, so a small loss in the trial is no reason against it.
const SLACK: Duration = Duration::from_millis(4);

/// In the parent. A route that the user asks for is taken however slow it is, and is tried again if it has failed.
pub(super) fn pass(gl: &Gl, device: &Device, route: Route, wish: Wish) -> Result<()> {
    let name = route.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
    let flags = [(gl.has_window(), "--window"), (wish == Wish::Auto, "--timed")];
    let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.to_owned());
    let trial = Trial {
        arguments: ["route".into(), device.index.to_string(), name].into_iter().chain(flags).collect(),
        variables: Vec::new(),
        circumstances: format!("{} {} {}", device.fingerprint(), gl.description(), gl.platform()),
        patience: PATIENCE,
    };
    if wish == Wish::Auto { trial.verdict() } else { trial.fresh_verdict() }.map_err(Error::failure)
}

/// In the child.
pub fn try_route(gl: &Gl, device: &Device, route: Route, is_timed: bool) -> Result<()> {
    let time = |route| {
        let (gpu, allocator) = open_route(gl, device, route)?;
        if is_timed { Probe::time(gl, &gpu, &*allocator) } else { Ok(Duration::ZERO) }
    };
    // The copy first: NVIDIA's GL makes no more buffers once the route through Vulkan has been closed.
    let (copy, direct) = (time(Route::Copy)?, time(route)?);
    if direct > copy + SLACK {
        let [direct, copy] = [direct, copy].map(|time| text::short(1e3 * time.as_secs_f64()));
        return Err(Error::failure(format!("it is slower: a frame takes {direct} ms, and a copy {copy} ms")));
    }
    Ok(())
}
