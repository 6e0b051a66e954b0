//! The scene that the window has open: its file, changes to that file, edits with undo, and saving.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use super::memory::Memory;
use crate::error::Result;
use crate::files;
use crate::param::Settings;
use crate::scene::{BUILT_IN, Edit, Location, Scene, SceneSource, VALIDATION};
use crate::session::{Checkpoint, Command};

/// A changed file is read once it has stayed the same for this long. An editor may empty it before
/// it writes it, and an empty file is a valid scene.
const SETTLE: Duration = Duration::from_millis(150);

const MOST_UNDONE: usize = 200;

/// Refuses a scene that could not run here.
pub type Check = Box<dyn Fn(&Scene) -> Result<()>>;

#[derive(Clone)]
struct Version {
    source: SceneSource,
    scene: Scene,
}

/// It moves on only to a scene that passes the check, so it never differs from the one that runs.
pub struct Document {
    now: Version,
    undone: Vec<Version>,
    earlier: Vec<Version>,
    check: Check,
    /// The files that have been open, the latest first, then the built-in scenes.
    pub menu: Vec<Location>,
    stamp: Option<(SystemTime, u64)>,
    changed_at: Option<Instant>,
}

impl Document {
    pub fn new(source: SceneSource, scene: Scene, check: Check) -> Self {
        let mut menu = Vec::from_iter(Memory::load().recent().map(Location::of_file));
        menu.extend(BUILT_IN.iter().chain(VALIDATION).map(Location::BuiltIn));
        let now = Version { source, scene };
        let mut document =
            Self { now, undone: Vec::new(), earlier: Vec::new(), check, menu, stamp: None, changed_at: None };
        Location::find(None).iter().for_each(|default| document.list_first(default));
        document.watch();
        document
    }

    pub fn location(&self) -> &Location {
        &self.now.source.location
    }

    pub fn folder(&self) -> &Path {
        self.now.source.folder()
    }

    pub fn scene(&self) -> &Scene {
        &self.now.scene
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.now.source.differs_from_file()
    }

    /// Whether there is anything to undo, and to redo.
    pub fn history(&self) -> (bool, bool) {
        (!self.earlier.is_empty(), !self.undone.is_empty())
    }

    /// An undo brings back the unsaved edits that this leaves behind.
    pub fn open(&mut self, location: Location) -> Result<Command> {
        let checkpoint = if let Location::Checkpoint(path) = &location {
            Some(Checkpoint::open(path, &[])?)
        } else {
            None
        };
        let mut source = SceneSource::new(location, &[])?;
        let scene = source.load()?;
        self.advance(Version { source, scene })?;
        self.watch();
        Ok(checkpoint.map_or_else(
            || Command::Load(Box::new(self.scene().clone())),
            |checkpoint| Command::Resume(checkpoint.into()),
        ))
    }

    /// `settings` are the panel's, which the edit must suit.
    pub fn edit(&mut self, edit: &Edit, settings: &Settings) -> Result<Command> {
        let mut source = self.now.source.clone();
        let scene = source.edit(settings, Some(edit))?;
        self.advance(Version { source, scene })?;
        Ok(self.as_edited())
    }

    /// Goes back, or with `is_redo` forward. The panel's `settings` stay as they are.
    pub fn undo(&mut self, is_redo: bool, settings: &Settings) -> Option<Command> {
        let mut version = if is_redo { self.undone.pop()? } else { self.earlier.pop()? };
        let is_same_file = version.source.location == *self.location();
        let mut source = version.source.clone();
        source.share_file_with(&self.now.source);
        if let Some(Ok(scene)) = is_same_file.then(|| source.edit(settings, None)) {
            version = Version { source, scene };
        }
        let left = std::mem::replace(&mut self.now, version);
        if is_redo { &mut self.earlier } else { &mut self.undone }.push(left);
        self.watch();
        Some(if is_same_file { self.as_edited() } else { Command::Load(Box::new(self.scene().clone())) })
    }

    pub fn save(&mut self, settings: &Settings) -> Result<Command> {
        let mut source = self.now.source.clone();
        let scene = source.edit(settings, None)?;
        (self.check)(&scene)?;
        let before = source.location.clone();
        let scene = source.save()?;
        for version in self
            .earlier
            .iter_mut()
            .chain(&mut self.undone)
            .filter(|version| version.source.location == before)
        {
            version.source.share_file_with(&source);
        }
        self.now = Version { source, scene };
        self.watch();
        Ok(self.as_edited())
    }

    /// The edit, if the file has been saved elsewhere since the last call.
    pub fn poll(&mut self) -> Option<Result<Command>> {
        let stamp = self.file_stamp();
        if stamp != self.stamp {
            (self.stamp, self.changed_at) = (stamp, Some(Instant::now()));
        }
        self.changed_at.take_if(|at| at.elapsed() >= SETTLE)?;
        let mut source = self.now.source.clone();
        let reloaded = source.load().and_then(|scene| self.advance(Version { source, scene }));
        Some(reloaded.map(|()| self.as_edited()))
    }

    fn as_edited(&self) -> Command {
        Command::Edit(Box::new(self.scene().clone()))
    }

    fn advance(&mut self, version: Version) -> Result<()> {
        (self.check)(&version.scene)?;
        let left = std::mem::replace(&mut self.now, version);
        self.earlier.push(left);
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDONE));
        self.undone.clear();
        Ok(())
    }

    /// Takes the file as it now is for the one that was read.
    fn watch(&mut self) {
        (self.stamp, self.changed_at) = (self.file_stamp(), None);
        let location = self.location().clone();
        self.list_first(&location);
        location.path().into_iter().for_each(|path| Memory::update(|memory| memory.note_opened(path)));
    }

    fn list_first(&mut self, location: &Location) {
        let whole = |location: &Location| std::path::absolute(location.path()?).ok();
        if location.path().is_some() {
            self.menu.retain(|other| whole(other) != whole(location));
            self.menu.insert(0, location.clone());
        }
    }

    fn file_stamp(&self) -> Option<(SystemTime, u64)> {
        if let Location::File(path) = self.location() { files::stamp(path) } else { None }
    }
}
