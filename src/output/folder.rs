//! The folder that `--out` names: what may be written there, and what an earlier run has left.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use super::frames::{FrameFiles, POSES, SERIES, frame_number};
use super::surface::FURTHER_SURFACE;
use super::{RunWriter, TableFile, solids};
use crate::error::{Error, Result};
use crate::files::{self, Draft};
use crate::param::Output;
use crate::scene::Probe;
use crate::sim::{Liquid, Model};

const SCENE: &str = "scene.toml";
const PROBES: &str = "probes.csv";
pub(super) const CHECKPOINT: &str = "checkpoint.undine";

pub struct RunFolder {
    path: PathBuf,
    /// It holds the run so far.
    pub goes_on: bool,
}

impl RunFolder {
    /// Touches nothing: it only makes sure that the run may write there. A run that starts from
    /// that folder's own `checkpoint` goes on in it.
    pub fn claim(path: &Path, checkpoint: Option<&Path>, force: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(
                Error::input(format!("{} is not a folder", path.display())).help("give a folder to --out")
            );
        }
        let own = path.join(CHECKPOINT).canonicalize().ok();
        let folder = Self {
            path: path.into(),
            goes_on: own.is_some() && own == checkpoint.and_then(|file| file.canonicalize().ok()),
        };
        folder
            .files(is_result)
            .iter()
            .try_for_each(|file| refuse_to_overwrite(file, force || folder.goes_on))
            .map_err(|error| {
                error.help("write somewhere else, or add --force to delete all of that run's results")
            })?;
        Ok(folder)
    }

    /// Keeps the run's results up to the time `written`, and no others.
    pub(crate) fn begin(self, model: &Model, output: &Output, written: f64) -> Result<RunWriter> {
        let path = &self.path;
        self.spare_inputs(model)?;
        let lock = self.lock()?;
        // `surface-smoothed_0001.ply` is the user's, unless a liquid has that name.
        let mut surfaces = solids::described_surfaces(path);
        surfaces.extend(super::surface::stems(&model.scene));
        let is_ours = |name: &str| {
            !name.starts_with(FURTHER_SURFACE)
                || name.rsplit_once('_').is_some_and(|(stem, _)| surfaces.iter().any(|known| known == stem))
        };
        self.remove(|name| Draft::target_of(name).is_some_and(is_result))?;
        if !self.goes_on {
            let liquid = Liquid::new(model);
            let title = if written < 0.0 {
                "The scene of this run. Running it again gives the same result."
            } else {
                "The scene at the start of the run that these results are a later part of."
            };
            files::write_text(
                &path.join(SCENE),
                &model.pinned_scene().to_toml(title, |param| liquid.derived(param)),
            )?;
            self.remove(|name| is_result(name) && is_ours(name) && name != SCENE)?;
        } else if !path.join(POSES).exists() && !self.files(|name| frame_number(name).is_some()).is_empty() {
            return Err(Error::input(format!(
                "{} has frames but no {POSES}, which holds their times",
                path.display()
            ))
            .help("resume into another folder"));
        }
        let probes = self.open_probes(model, output, written)?;
        let frames = FrameFiles::open(path, model, output, written)?;
        self.remove(|name| {
            is_ours(name) && frame_number(name).is_some_and(|number| number >= frames.count())
        })?;
        if output.has_frames() {
            solids::write(path, model, output)?;
        }
        Ok(RunWriter::start(self.path, probes, frames, lock))
    }

    fn spare_inputs(&self, model: &Model) -> Result<()> {
        if let Some(input) = self
            .files(is_result)
            .into_iter()
            .find(|file| model.scene.names_file(file) && !(self.goes_on && file.ends_with(CHECKPOINT)))
        {
            let message = format!("the scene uses {}, which has the name of a result", input.display());
            return Err(Error::input(message).help("rename it, or write somewhere else"));
        }
        Ok(())
    }

    /// Makes the folder, and sees that it can be written. `None` where the system cannot lock one.
    fn lock(&self) -> Result<Option<File>> {
        let path = &self.path;
        std::fs::create_dir_all(path).map_err(|reason| Error::cannot_write(path, reason))?;
        let lock = File::open(path).ok();
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            return Err(Error::input(format!("another run is writing to {}", path.display()))
                .help("wait for it to end, or write somewhere else"));
        }
        Draft::new(&path.join(CHECKPOINT))?;
        Ok(lock)
    }

    fn open_probes(&self, model: &Model, output: &Output, written: f64) -> Result<Option<TableFile>> {
        let path = &self.path;
        let columns = model.scene.probes.iter().flat_map(Probe::columns);
        let probes = (!model.scene.probes.is_empty())
            .then(|| TableFile::open(&path.join(PROBES), columns, written))
            .transpose()?;
        if let Some((_, times)) = probes.as_ref().filter(|_| self.goes_on && written > 0.0)
            && times.last().is_some_and(|last| last + 1.5 / output.probe_rate < written)
        {
            let message =
                format!("{} ends before the checkpoint, so it would have a gap", path.join(PROBES).display());
            return Err(Error::input(message).help("resume into another folder"));
        }
        Ok(probes.map(|(file, _)| file))
    }

    fn files(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries
            .filter(|entry| entry.file_name().to_str().is_some_and(&is_wanted))
            .map(|entry| entry.path())
            .collect();
        files.sort();
        files
    }

    fn remove(&self, is_old: impl Fn(&str) -> bool) -> Result<()> {
        self.files(is_old).iter().try_for_each(|file| {
            std::fs::remove_file(file).map_err(|reason| Error::cannot_write(file, reason))
        })
    }
}

fn is_result(name: &str) -> bool {
    [SCENE, SERIES, PROBES, POSES, CHECKPOINT].contains(&name)
        || frame_number(name).is_some()
        || solids::is_name(name)
}

pub fn refuse_to_overwrite(path: &Path, force: bool) -> Result<()> {
    if path.exists() && !force {
        return Err(Error::input(format!("{} already exists", path.display()))
            .help("write somewhere else, or add --force to replace it"));
    }
    Ok(())
}
