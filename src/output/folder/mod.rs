//! The folder that `--out` names. A run replaces or deletes only the files that a run has listed there as
//! its own, and never one that it reads. Whatever can refuse a run does so before a file is touched.

mod entry;
mod ledger;
mod tables;
mod unedited;
mod unlisted;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(super) use entry::Entry;
pub(super) use ledger::Ledger;

use super::frames::{self, FrameFiles, POSES, SERIES, frame_number};
use super::{Archive, RunWriter, solids};
use crate::error::{Error, Result};
use crate::files::{self, Draft};
use crate::param::Output;
use crate::sim::{LiveValues, Model};

const SCENE: &str = "scene.toml";
const PROBES: &str = "probes.csv";
pub(super) const CHECKPOINT: &str = "checkpoint.undine";

/// Room for the list of the most frames, with a surface for each of the most liquids.
const MAX_BYTES: u64 = 1 << 30;

/// Of the scene's file: for a run from its start, and for one from a checkpoint.
const TITLES: [&str; 2] = [
    "The scene of this run. Running it again gives the same result.",
    "The scene at the start of the run that these results are a later part of.",
];

pub struct RunFolder {
    path: PathBuf,
    /// The folder's list, as it was found.
    listed: Option<Vec<Entry>>,
    /// The earlier run's files.
    earlier: Vec<Entry>,
    /// The tables that the run goes on in, whatever has become of their files.
    tables: Vec<Entry>,
    /// The folder's checkpoint, if it is later than the one that the run goes on from.
    given_up: Option<Entry>,
    /// It holds the run so far.
    pub goes_on: bool,
    /// The checkpoint that the run starts from.
    checkpoint: Option<PathBuf>,
}

impl RunFolder {
    /// Touches nothing: it only makes sure that the run may write there. A run that starts from
    /// a `checkpoint` that was written there goes on in it, wherever that file now is.
    pub fn claim(path: &Path, checkpoint: Option<&Archive>, force: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(
                Error::input(format!("{} is not a folder", path.display())).help("give a folder to --out")
            );
        }
        let listed = ledger::read(path)?;
        let mut earlier = listed.clone().unwrap_or_else(|| unlisted::entries(path));
        let in_place = path.join(CHECKPOINT);
        let own = checkpoint.filter(|archive| {
            earlier.contains(&Entry::of_checkpoint(archive.seal.clone()))
                || files::is_same(&archive.path, &in_place) && !in_place.is_symlink()
        });
        let given_up = own.map(|archive| go_back_to(archive, &mut earlier, path)).transpose()?.flatten();
        let is_continued = |entry: &&Entry| own.is_some() && [PROBES, POSES].contains(&entry.name.as_str());
        let tables = earlier.iter().filter(is_continued).cloned().collect();
        earlier.retain(|entry| own.is_some() && entry.name == CHECKPOINT || entry.holds_in(path));
        if let Some(result) = earlier.first().filter(|_| own.is_none() && !force) {
            let message =
                format!("{} already exists, from an earlier run", path.join(&result.name).display());
            return Err(Error::input(message).help(
                "write somewhere else, or add --force to delete that run's results; other files stay",
            ));
        }
        let checkpoint = checkpoint.map(|archive| archive.path.clone());
        Ok(Self { path: path.into(), listed, earlier, tables, given_up, goes_on: own.is_some(), checkpoint })
    }

    /// Keeps the run's results up to the time `written`, and no others. `more` frames are to come, if
    /// that is known.
    pub(crate) fn begin(
        self,
        model: &Model,
        output: &Output,
        written: f64,
        more: Option<usize>,
    ) -> Result<RunWriter> {
        let poses = self.poses_so_far(&model.scene, output.fps, written)?;
        let probes = self.probes_so_far(&model.scene, output.probe_rate, written)?;

        let first = poses.rows.times.len();
        let is_outdated = |entry: &Entry| {
            !self.goes_on
                || self.given_up.as_ref() == Some(entry)
                || frame_number(&entry.name).is_some_and(|number| number >= first)
        };
        let (inputs, results): (Vec<_>, Vec<_>) =
            self.earlier.iter().cloned().partition(|entry| self.is_input(&entry.name, model));
        let mut fixed = solids::names(model, output);
        fixed.extend([POSES, CHECKPOINT].map(String::from));
        fixed.extend(probes.is_some().then(|| PROBES.into()));
        fixed.extend(frames::has_series(output).then(|| SERIES.into()));
        let series = frames::series(model, output);
        let is_written = |name: &str| {
            let is_frame = frame_number(name).is_some_and(|number| {
                (first..more.map_or(usize::MAX, |more| first + more)).contains(&number)
                    && series.iter().any(|(stem, extension)| frames::name(stem, number, extension) == name)
            });
            is_frame || fixed.iter().any(|fixed| fixed == name)
        };
        self.refuse_to_replace_others(is_written, &results, model)?;

        let ledger = Ledger::lock(&self.path, &self.listed)?;
        // A folder that had no list gets one first, so that a kill from here on orphans nothing.
        ledger.rewrite(&self.earlier)?;
        Draft::new(&self.path.join(CHECKPOINT))?;
        let (outdated, kept): (Vec<_>, Vec<_>) = results.into_iter().partition(is_outdated);
        self.delete(outdated.into_iter().map(|entry| entry.name))?;
        // A frame that the scene reads is the user's from now on. An unedited scene stays the run's.
        let scenes = inputs.into_iter().filter(|entry| entry.name.ends_with(".toml"));
        ledger.rewrite(&Vec::from_iter(kept.into_iter().chain(scenes)))?;

        if !self.goes_on {
            write_scene(&ledger, model, TITLES[usize::from(written >= 0.0)])?;
        }
        let probes = probes.map(|probes| probes.write(&ledger)).transpose()?;
        solids::write(&ledger, model, output)?;
        let frames = FrameFiles::new(ledger.clone(), model, output, poses.write(&ledger)?, poses.rows.times);
        Ok(RunWriter::start(ledger, probes, frames))
    }

    /// The checkpoint that a run goes on from in its own folder is its result as well.
    fn is_input(&self, name: &str, model: &Model) -> bool {
        let path = self.path.join(name);
        let is_read = model.scene.names_file(&path)
            || files::is_same(model.scene.name().as_ref(), &path)
            || self.checkpoint.as_ref().is_some_and(|checkpoint| files::is_same(checkpoint, &path));
        is_read && !(self.goes_on && name == CHECKPOINT)
    }

    fn refuse_to_replace_others(
        &self,
        is_written: impl Fn(&str) -> bool,
        results: &[Entry],
        model: &Model,
    ) -> Result<()> {
        let own: HashSet<_> = results.iter().map(|entry| entry.name.as_str()).collect();
        // Windows and macOS take `Probes.csv` for `probes.csv`.
        let is_replaced = |name: &String| {
            let lower = name.to_lowercase();
            is_written(name)
                || is_written(&lower) && files::is_same(&self.path.join(name), &self.path.join(lower))
        };
        match self.names().filter(|name| !own.contains(name.as_str())).filter(is_replaced).min() {
            Some(name) if self.is_input(&name, model) => Err(Error::input(format!(
                "the run reads {}, which has the name of one of its results",
                self.path.join(name).display()
            ))
            .help("rename it, or write somewhere else")),
            Some(name) => Err(in_the_way(&self.path.join(name))),
            None => Ok(()),
        }
    }

    /// With the drafts that a killed run has left of its files.
    fn delete(&self, names: impl Iterator<Item = String>) -> Result<()> {
        let listed = || self.listed.iter().flatten().chain(&self.earlier).map(|entry| entry.name.as_str());
        let drafts = self.names().filter(|name| {
            Draft::is_draft(name) && listed().chain([CHECKPOINT]).any(|target| Draft::is_of(name, target))
        });
        let all: HashSet<_> = names.chain(drafts).collect();
        all.into_iter().map(|name| self.path.join(name)).try_for_each(|file| {
            std::fs::remove_file(&file).map_err(|reason| Error::cannot_write(&file, reason))
        })
    }

    fn names(&self) -> impl Iterator<Item = String> {
        let entries = std::fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    }
}

/// A run may go on from any checkpoint that it has written. The later ones then belong to the results
/// that it gives up, and are forgotten but for one that is still in the folder, which is returned.
fn go_back_to(archive: &Archive, earlier: &mut Vec<Entry>, folder: &Path) -> Result<Option<Entry>> {
    let own = Entry::of_checkpoint(archive.seal.clone());
    let Some(place) = earlier.iter().rposition(|entry| *entry == own) else {
        if earlier.iter().any(|entry| entry.holds_in(folder)) {
            let (file, folder) = (archive.path.display(), folder.display());
            return Err(Error::input(format!("{file} is of another run than the results in {folder}"))
                .help("resume into another folder, or put that run's own checkpoint back"));
        }
        *earlier = vec![own];
        return Ok(None);
    };
    let path = folder.join(CHECKPOINT);
    let in_place = Entry::of_file(folder, CHECKPOINT).filter(|entry| earlier.contains(entry));
    if path.is_symlink() || path.exists() && in_place.is_none() {
        return Err(in_the_way(&path));
    }
    let later = earlier.split_off(place + 1);
    let given_up = in_place.filter(|entry| later.contains(entry));
    earlier.extend(later.into_iter().filter(|entry| entry.name != CHECKPOINT).chain(given_up.clone()));
    Ok(given_up)
}

/// Under another name where `scene.toml` is the user's, or is the scene that is being run.
fn write_scene(ledger: &Ledger, model: &Model, title: &str) -> Result<()> {
    let live = LiveValues::new(model);
    let text = model.pinned_scene().to_toml(title, |param| live.derived(param));
    let numbered = (2..).map(|number| format!("scene-as-run-{number}.toml"));
    let names = [SCENE.to_owned(), "scene-as-run.toml".to_owned()].into_iter().chain(numbered);
    let path = files::first_free(names.map(|name| ledger.folder.join(name)));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    ledger.write(&name, text.as_bytes())
}

fn in_the_way(path: &Path) -> Error {
    let what = if path.is_symlink() { "is a link" } else { "no run in that folder wrote as it now is" };
    Error::input(format!("the run would replace {}, which {what}", path.display()))
        .help("move that file away, or write somewhere else")
}
