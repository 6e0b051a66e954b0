//! The folder that `--out` names. A run replaces or deletes only the files that a run has listed there as
//! its own, and never one that it reads. Whatever can refuse a run does so before a file is touched.

mod ledger;
mod unlisted;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(super) use ledger::{Entry, Ledger};

use super::frames::{self, FrameFiles, POSES, SERIES, frame_number};
use super::table::KeptRows;
use super::{Archive, RunWriter, solids};
use crate::error::{Error, Result};
use crate::files::{self, Draft};
use crate::param::Output;
use crate::scene::Probe;
use crate::sim::{Liquid, Model};

const SCENE: &str = "scene.toml";
const PROBES: &str = "probes.csv";
pub(super) const CHECKPOINT: &str = "checkpoint.undine";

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
    /// It holds the run so far.
    pub goes_on: bool,
    /// The checkpoint that the run starts from.
    checkpoint: Option<PathBuf>,
}

impl RunFolder {
    /// Touches nothing: it only makes sure that the run may write there. A run that starts from
    /// that folder's own `checkpoint` goes on in it.
    pub fn claim(path: &Path, checkpoint: Option<&Archive>, force: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(
                Error::input(format!("{} is not a folder", path.display())).help("give a folder to --out")
            );
        }
        let listed = ledger::read(path)?;
        let mut earlier = listed.clone().unwrap_or_else(|| unlisted::entries(path));
        let own = checkpoint.filter(|archive| files::is_same(&archive.path, &path.join(CHECKPOINT)));
        if let Some(archive) = own {
            forget_checkpoints_after(archive, &mut earlier, path)?;
        }
        earlier.retain(|entry| own.is_some() && entry.name == CHECKPOINT || entry.holds_in(path));
        if let Some(result) = earlier.first().filter(|_| own.is_none() && !force) {
            let message =
                format!("{} already exists, from an earlier run", path.join(&result.name).display());
            return Err(Error::input(message).help(
                "write somewhere else, or add --force to delete that run's results; other files stay",
            ));
        }
        let checkpoint = checkpoint.map(|archive| archive.path.clone());
        Ok(Self { path: path.into(), listed, earlier, goes_on: own.is_some(), checkpoint })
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
        let probe_columns = Vec::from_iter(model.scene.probes.iter().flat_map(Probe::columns));
        let has_probes = !probe_columns.is_empty();
        let probes = self.rows_so_far(PROBES, probe_columns, written)?;
        let poses = self.rows_so_far(POSES, frames::pose_columns(model), written)?;
        self.refuse_gaps(&probes, output, written)?;

        let first = poses.times.len();
        let is_outdated =
            |entry: &Entry| !self.goes_on || frame_number(&entry.name).is_some_and(|number| number >= first);
        let (inputs, results): (Vec<_>, Vec<_>) =
            self.earlier.iter().cloned().partition(|entry| self.is_input(&entry.name, model));
        let mut fixed = solids::names(model, output);
        fixed.extend([POSES, CHECKPOINT].map(String::from));
        fixed.extend(has_probes.then(|| PROBES.into()));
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
        let probes = has_probes.then(|| probes.write_to(&ledger.claim(PROBES)?)).transpose()?;
        solids::write(&ledger, model, output)?;
        let frames = FrameFiles::open(ledger.clone(), model, output, poses)?;
        Ok(RunWriter::start(ledger, probes, frames))
    }

    fn has(&self, name: &str) -> bool {
        self.earlier.iter().any(|entry| entry.name == name)
    }

    fn rows_so_far(&self, name: &str, columns: Vec<String>, until: f64) -> Result<KeptRows> {
        let rows = KeptRows::none(columns);
        if self.goes_on && self.has(name) { rows.read(&self.path.join(name), until) } else { Ok(rows) }
    }

    fn refuse_gaps(&self, probes: &KeptRows, output: &Output, written: f64) -> Result<()> {
        let has_frames = self.earlier.iter().any(|entry| frame_number(&entry.name).is_some());
        let message = if self.goes_on && has_frames && !self.has(POSES) {
            format!("{} has frames but no {POSES}, which holds their times", self.path.display())
        } else if probes.times.last().is_some_and(|last| last + 1.5 / output.probe_rate < written) {
            format!("{} ends before the checkpoint, so it would have a gap", self.path.join(PROBES).display())
        } else {
            return Ok(());
        };
        Err(Error::input(message).help("resume into another folder"))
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

/// A run may go on from any checkpoint that it has written, a copy that is put back too. The later
/// ones then belong to the results that it gives up.
fn forget_checkpoints_after(archive: &Archive, earlier: &mut Vec<Entry>, folder: &Path) -> Result<()> {
    let own = Entry { checksum: Some(archive.seal.clone()), ..Entry::new(CHECKPOINT) };
    let Some(place) = earlier.iter().rposition(|entry| *entry == own) else {
        if earlier.iter().any(|entry| entry.holds_in(folder)) {
            let (file, folder) = (archive.path.display(), folder.display());
            return Err(Error::input(format!("{file} is of another run than the results in {folder}"))
                .help("resume into another folder, or put that run's own checkpoint back"));
        }
        *earlier = vec![own];
        return Ok(());
    };
    let later = earlier.split_off(place + 1);
    earlier.extend(later.into_iter().filter(|entry| entry.name != CHECKPOINT));
    Ok(())
}

/// Under another name where `scene.toml` is the user's, or is the scene that is being run.
fn write_scene(ledger: &Ledger, model: &Model, title: &str) -> Result<()> {
    let liquid = Liquid::new(model);
    let text = model.pinned_scene().to_toml(title, |param| liquid.derived(param));
    let numbered = (2..).map(|number| format!("scene-as-run-{number}.toml"));
    let names = [SCENE.to_owned(), "scene-as-run.toml".to_owned()].into_iter().chain(numbered);
    let path = files::first_free(names.map(|name| ledger.folder.join(name)));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let entry = Entry { checksum: Some(ledger::checksum(text.as_bytes())), ..Entry::new(&name) };
    files::write_text(&ledger.record(entry)?, &text)
}

fn in_the_way(path: &Path) -> Error {
    Error::input(format!("the run would replace {}, which no run in that folder wrote", path.display()))
        .help("move that file away, or write somewhere else")
}
