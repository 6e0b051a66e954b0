//! `undine run`

use std::path::PathBuf;

use clap::Args;

use super::options::{DeviceChoice, Format, SceneChoice, seconds, tell};
use super::progress::{Progress, catch_interrupts};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::output::RunFolder;
use crate::param::output;
use crate::scene::Scene;
use crate::session::Session;
use crate::text;

const MAX_FRAMES: u64 = 1_000_000;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneChoice,
    /// The simulated time to run for
    #[arg(long, value_name = "T", value_parser = seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// A folder for the particle frames, probes.csv and scene.toml
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replaces the results of an earlier run at --out
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let model = arguments.scene.model()?;
    let folder = arguments.out.map(|path| RunFolder::claim(&path, arguments.force)).transpose()?;
    let times = if folder.is_some() { frame_times(&model.scene, arguments.seconds)? } else { Vec::new() };
    let mut session = Session::new(&Gpu::open(&arguments.device.choose()?)?, model)?;

    catch_interrupts()?;
    let progress = Progress::new(arguments.seconds)?;
    if let Some(mut folder) = folder {
        folder.begin(&session.simulation.model)?;
        let mut probes = folder.probe_file(&session.scene)?;
        let mut save = |rows: &[_]| probes.as_mut().map_or(Ok(()), |file| file.append(rows));
        let written = times.into_iter().try_for_each(|time| {
            progress.run_with(&mut session, time, &mut save)?;
            folder.write_frame(session.simulation.frame(time)?, time)
        });
        // A run that stops early keeps the frames that it has.
        written.and(folder.write_series())?;
        progress.run_with(&mut session, arguments.seconds, save)?;
    }
    progress.run_to(&mut session, arguments.seconds)?;
    drop(progress);
    let report = session.report()?;
    report.warning().into_iter().for_each(tell);
    arguments.format.print(&report, &report)
}

/// Multiples of 1/fps from 0 on, and the end.
fn frame_times(scene: &Scene, end: f64) -> Result<Vec<f64>> {
    let fps = scene.settings.output.fps;
    if !scene.settings.output.particles {
        return Ok(Vec::new());
    }
    // A frame within rounding of the end is the end's.
    let before_end = (end * fps * (1.0 - 1e-9)).ceil() as u64;
    if before_end >= MAX_FRAMES {
        let error = Error::input(format!(
            "the run would write {} frames; the limit is {}",
            text::count(before_end + 1),
            text::count(MAX_FRAMES)
        ));
        return Err(scene.blame(&[output::fps.key], error.help("lower output.fps or --seconds")));
    }
    Ok((0..before_end).map(|frame| frame as f64 / fps).chain([end]).collect())
}
