//! Choosing the route, among drivers that may crash.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Wish {
    /// Direct if that works, else copy
    Auto,
    /// OpenCL writes into the buffer that GL draws
    Direct,
    /// The vertices go through the host once a frame
    Copy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    GlSharing,
    ExternalMemory,
    Copy,
}

impl Route {
    /// `direct` or `copy`
    pub fn kind(self) -> &'static str {
        if self == Self::Copy { "copy" } else { "direct" }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::GlSharing => "cl_khr_gl_sharing",
            Self::ExternalMemory => "external memory",
            Self::Copy => "through the host",
        }
    }
}

/// A direct route is tried with a `marker` file in place. If a driver crashes there the file stays,
/// and later launches leave that route alone unless they ask for it.
pub fn first_that_works<T>(
    wish: Wish,
    marker: impl Fn(Route) -> Option<PathBuf>,
    attempt: impl Fn(Route) -> Result<T>,
) -> Result<(T, Route, Vec<String>)> {
    let mut refusals = Vec::new();
    for route in [Route::GlSharing, Route::ExternalMemory].into_iter().filter(|_| wish != Wish::Copy) {
        let marker = marker(route);
        let outcome = if wish == Wish::Auto && marker.as_deref().is_some_and(was_left_by_a_crash) {
            Err(Error::failure("the last launch ended while trying it; `--sharing direct` tries again"))
        } else {
            with_marker(marker.as_deref(), || attempt(route))
        };
        match outcome {
            Ok(opened) => return Ok((opened, route, refusals)),
            Err(error) => refusals.push(format!("{}: {}", route.name(), error.message)),
        }
    }
    if wish == Wish::Direct {
        return Err(Error::failure(format!("OpenCL and GL cannot share a buffer here\n{}", refusals.join("\n")))
            .help("use `--sharing auto` or `--sharing copy`, or compute on the GPU that draws (see `undine devices`)"));
    }
    Ok((attempt(Route::Copy)?, Route::Copy, refusals))
}

/// Another launch that is trying the route right now holds the marker's lock.
fn was_left_by_a_crash(marker: &Path) -> bool {
    std::fs::File::open(marker).is_ok_and(|file| file.try_lock().is_ok() && marker.exists())
}

fn with_marker<T>(marker: Option<&Path>, attempt: impl FnOnce() -> T) -> T {
    let held =
        marker.and_then(|path| std::fs::File::create(path).ok()).inspect(|file| drop(file.try_lock_shared()));
    let outcome = attempt();
    marker.map(std::fs::remove_file);
    drop(held);
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(wish: Wish, folder: &Path, working: &[Route]) -> Result<Route> {
        let marker = |route| Some(folder.join(format!("{route:?}")));
        let attempt = |route| {
            assert_eq!(marker(route).unwrap().exists(), route != Route::Copy);
            if working.contains(&route) { Ok(()) } else { Err(Error::failure("no")) }
        };
        first_that_works(wish, marker, attempt).map(|(_, route, _)| route)
    }

    #[test]
    fn takes_the_first_route_that_works_and_is_wished_for() {
        let folder = tempfile::tempdir().unwrap();
        let all = [Route::GlSharing, Route::ExternalMemory, Route::Copy];
        for broken in 0..3 {
            assert_eq!(choose(Wish::Auto, folder.path(), &all[broken..]), Ok(all[broken]));
        }
        assert_eq!(choose(Wish::Copy, folder.path(), &all), Ok(Route::Copy));
        assert!(
            choose(Wish::Direct, folder.path(), &[Route::Copy])
                .unwrap_err()
                .message
                .contains("external memory: no")
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn a_crash_rules_a_route_out_until_it_is_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        let working = [Route::GlSharing, Route::Copy];
        std::fs::write(folder.path().join("GlSharing"), "").unwrap();
        assert_eq!(choose(Wish::Auto, folder.path(), &working), Ok(Route::Copy));
        assert_eq!(choose(Wish::Auto, folder.path(), &working), Ok(Route::Copy));
        assert_eq!(choose(Wish::Direct, folder.path(), &working), Ok(Route::GlSharing));
        assert_eq!(choose(Wish::Auto, folder.path(), &working), Ok(Route::GlSharing));
    }
}
