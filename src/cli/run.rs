//! `undine run`

use std::path::PathBuf;

use clap::Args;

use super::machine::DeviceChoice;
use super::options::{Format, SceneChoice, seconds, tell};
use super::progress::{Progress, catch_interrupts, set_up};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::output::RunFolder;
use crate::param::{Param, Value, output};
use crate::session::{Export, Session, Start};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneChoice,
    #[command(flatten)]
    run: Run,
}

/// What `run` and `resume` share.
#[derive(Args)]
#[group(skip)]
pub struct Run {
    /// The simulated time to run until
    #[arg(long, value_name = "T", value_parser = seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// A folder for the frames, probes.csv, scene.toml and the checkpoint
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Deletes the results of an earlier run at --out, and no other file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

pub fn main(arguments: Arguments) -> Result<()> {
    arguments.run.from(&arguments.scene.start()?)
}

impl Run {
    pub fn from(self, start: &Start) -> Result<()> {
        start.check_end(self.seconds)?;
        let checkpoint =
            if let Start::Checkpoint(checkpoint) = start { Some(&checkpoint.archive) } else { None };
        let folder = self.out.map(|path| RunFolder::claim(&path, checkpoint, self.force)).transpose()?;
        if let (Start::Checkpoint(checkpoint), Some(RunFolder { goes_on: true, .. })) = (start, &folder) {
            let shapes_frames = [&output::fps, &output::particle_format, &output::mesh_format];
            let is_change = |(param, value): &&(&Param, Value)| {
                shapes_frames.contains(param) && checkpoint.model.scene.settings.get(param) != *value
            };
            if let Some((param, _)) = checkpoint.changes.iter().find(is_change) {
                return Err(Error::input(format!(
                    "{} would differ between the frames of one folder",
                    param.key
                ))
                .help("resume into another folder"));
            }
        }
        let mut session = set_up(start, &Gpu::open(&self.device.choose()?)?)?;

        catch_interrupts()?;
        let progress = Progress::new(self.seconds)?;
        match folder {
            Some(folder) => {
                export(Export::start(folder, &session, self.seconds)?, &mut session, &progress, self.seconds)?
            }
            None => progress.run_to(&mut session, self.seconds)?,
        }
        drop(progress);
        let report = session.report()?;
        report.warning().into_iter().for_each(tell);
        self.format.print(&report, &report)
    }
}

fn export(mut export: Export, session: &mut Session, progress: &Progress, end: f64) -> Result<()> {
    loop {
        let stepped = progress.run_with(session, export.due().min(end), |rows| export.take_rows(rows))?;
        export.catch_up(session)?;
        if session.seconds() >= end {
            return export.checkpoint(session);
        }
        if let Err(interruption) = stepped {
            export.checkpoint(session)?;
            return Err(interruption.help(format!(
                "`undine resume` goes on from {}",
                export.writer.checkpoint_path().display()
            )));
        }
    }
}
