//! Options that several commands share, and printing.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::progress::show_while;
use crate::error::{Doing, Result};
use crate::param::{Param, Value};
use crate::scene::{Location, MAX_SECONDS, SceneSource};
use crate::session::{Checkpoint, Start};
use crate::sim::{DEFAULT_PARTICLES, LiveValues, Model, Schedule};

#[derive(Args)]
pub struct Overrides {
    /// Overrides a key of the scene, as in --set fluid.ro0=800; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl Overrides {
    pub fn resume(&self, checkpoint: &Path) -> Result<Start> {
        let checkpoint = show_while("Reading the checkpoint", || Checkpoint::open(checkpoint, &self.set))?;
        tell_limits(&checkpoint.model, &checkpoint.changes);
        Ok(Start::Checkpoint(checkpoint.into()))
    }
}

#[derive(Args)]
pub struct SceneChoice {
    /// A TOML file, a built-in scene or a checkpoint [default: ./config.toml if there is one, else dam-break]
    scene: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

impl SceneChoice {
    pub fn source(&self) -> Result<SceneSource> {
        match Location::find(self.scene.as_deref())? {
            checkpoint @ Location::Checkpoint(_) => SceneSource::new(checkpoint, &[]),
            scene => SceneSource::new(scene, &self.overrides.set),
        }
    }

    pub fn start(&self) -> Result<Start> {
        match Location::find(self.scene.as_deref())? {
            Location::Checkpoint(path) => self.overrides.resume(&path),
            _ => self.model().map(|model| Start::Scene(model.into())),
        }
    }

    /// Reads and checks the scene, and prints what the user should know about it.
    fn model(&self) -> Result<Model> {
        let model =
            show_while("Reading the scene", || Model::new(&self.source()?.load()?, DEFAULT_PARTICLES))?;
        Schedule::at_start(&model).check(&model)?;
        model.notes.iter().for_each(|note| tell(format_args!("note: {note}")));
        tell_limits(&model, &[]);
        Ok(model)
    }
}

/// Of the limits that hold back the scene's settings, `changes` to them, and then each event's.
fn tell_limits(model: &Model, changes: &[(&Param, Value)]) {
    let (live, mut settings, mut told) = (LiveValues::new(model), model.scene.settings.clone(), Vec::new());
    for changes in [changes].into_iter().chain(model.scene.events.iter().map(|event| &event.changes[..])) {
        changes.iter().for_each(|&(param, value)| settings.set(param, value));
        for limit in live.limits(model, &settings) {
            if !told.contains(&limit.param) {
                tell(format_args!("note: {}", limit.message));
                told.push(limit.param);
            }
        }
    }
}

#[derive(Args)]
pub struct Format {
    /// Prints one JSON value, and nothing else, on standard output
    #[arg(long)]
    pub json: bool,
}

impl Format {
    pub fn print(&self, value: &impl Serialize, text: impl Display) -> Result<()> {
        if self.json { print(serde_json::to_string_pretty(value).doing("write JSON")?) } else { print(text) }
    }
}

pub fn print(text: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{}", text.to_string().trim_end()) {
        // The reader, such as `head`, has all that it wants.
        Err(reason) if reason.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.doing("write to standard output"),
    }
}

/// Prints on standard error. If that is closed there is no one left to tell.
pub fn tell(message: impl Display) {
    writeln!(std::io::stderr(), "{message}").ok();
}

pub fn seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds))
        .ok_or_else(|| format!("give seconds from 0 to {MAX_SECONDS}"))
}
