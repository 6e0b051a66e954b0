//! The routes, and the choice among them.

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Wish {
    /// Direct if that works and is no slower, else copy
    Auto,
    /// OpenCL writes into the buffer that GL draws
    Direct,
    /// The vertices go through the host once a frame
    Copy,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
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

/// Also returns why each better route was not taken.
pub fn first_that_works<T>(
    wish: Wish,
    attempt: impl Fn(Route) -> Result<T>,
) -> Result<(T, Route, Vec<String>)> {
    let mut refusals = Vec::new();
    for route in [Route::GlSharing, Route::ExternalMemory].into_iter().filter(|_| wish != Wish::Copy) {
        match attempt(route) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_first_route_that_works_and_is_wished_for() {
        let choose = |wish, working: &[Route]| {
            let attempt = |route| if working.contains(&route) { Ok(()) } else { Err(Error::failure("no")) };
            first_that_works(wish, attempt).map(|(_, route, _)| route)
        };
        let all = [Route::GlSharing, Route::ExternalMemory, Route::Copy];
        for broken in 0..3 {
            assert_eq!(choose(Wish::Auto, &all[broken..]), Ok(all[broken]));
        }
        assert_eq!(choose(Wish::Copy, &all), Ok(Route::Copy));
        assert!(choose(Wish::Direct, &[Route::Copy]).unwrap_err().message.contains("external memory: no"));
    }
}
