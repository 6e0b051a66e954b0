//! The scene that the window has open: its file, changes to that file, edits with undo, and saving.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::memory::Memory;
use crate::error::Result;
use crate::files;
use crate::param::Settings;
use crate::scene::{BUILT_IN, Edit, Location, Scene, SceneSource, VALIDATION};
use crate::session::{Checkpoint, Command, Start};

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
    /// The scene as it was opened, reloaded or saved, with any `--set`. An edit is what differs from it.
    unedited: Scene,
    undone: Vec<Version>,
    earlier: Vec<Version>,
    check: Check,
    /// The files that have been open, the latest first, then the built-in scenes.
    pub menu: Vec<Location>,
    stamp: Option<(SystemTime, u64)>,
    changed_at: Option<Instant>,
}

impl Document {
    pub fn new(source: SceneSource, scene: Scene, start: &Start, check: Check) -> Result<Self> {
        let mut menu = Vec::from_iter(Memory::load().recent().map(Location::of_file));
        menu.extend(BUILT_IN.iter().chain(VALIDATION).map(Location::BuiltIn));
        let mut unedited = scene.clone();
        if let Start::Checkpoint(checkpoint) = start {
            unedited.settings = checkpoint.user_settings()?;
        }
        let mut document = Self {
            now: Version { source, scene },
            unedited,
            undone: Vec::new(),
            earlier: Vec::new(),
            check,
            menu,
            stamp: None,
            changed_at: None,
        };
        Location::find(None).iter().for_each(|default| document.list_first(default));
        document.watch();
        Ok(document)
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

    /// `settings` are the panel's.
    pub fn has_unsaved_edits(&self, settings: &Settings) -> bool {
        settings.differences(&self.unedited.settings).next().is_some()
            || !self.scene().has_contents_of(&self.unedited)
    }

    /// Whether it has edits that a reload would undo. Those that only the panel holds outlast one.
    pub fn holds_edits(&self) -> bool {
        self.has_unsaved_edits(&self.scene().settings)
    }

    /// Whether there is anything to undo, and to redo.
    pub fn history(&self) -> (bool, bool) {
        (!self.earlier.is_empty(), !self.undone.is_empty())
    }

    /// Leaves the open scene, its edits and their history behind.
    pub fn open(&mut self, location: Location) -> Result<Command> {
        let checkpoint = if let Location::Checkpoint(path) = &location {
            Some(Checkpoint::open(path, &[])?)
        } else {
            None
        };
        let mut source = SceneSource::new(location, &[])?;
        let scene = source.load()?;
        let settings = checkpoint.as_ref().map_or(Ok(scene.settings.clone()), Checkpoint::user_settings)?;
        self.advance(Version { source, scene })?;
        self.earlier.clear();
        self.mark_unedited();
        self.unedited.settings = settings;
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
    pub fn undo(&mut self, is_redo: bool, settings: &Settings) -> Option<Result<Command>> {
        let (from, to) = if is_redo {
            (&mut self.undone, &mut self.earlier)
        } else {
            (&mut self.earlier, &mut self.undone)
        };
        let mut source = from.last()?.source.clone();
        let scene = match source.share_file_with(&self.now.source) {
            Ok(scene) => scene,
            Err(error) => return Some(Err(error)),
        };
        let mut with_settings = source.clone();
        let version = match with_settings.edit(settings, None) {
            Ok(scene) => Version { source: with_settings, scene },
            Err(_) => Version { source, scene },
        };
        from.pop();
        to.push(std::mem::replace(&mut self.now, version));
        Some(Ok(self.as_edited()))
    }

    /// To `path` if there is one, over any file there; else to the scene's own file.
    pub fn save(&mut self, settings: &Settings, path: Option<&Path>) -> Result<Command> {
        let mut source = self.now.source.clone();
        (self.check)(&source.edit(settings, None)?)?;
        let scene = if let Some(path) = path { source.save_as(path) } else { source.save() }?;
        self.now = Version { source, scene };
        self.mark_unedited();
        self.watch();
        Ok(self.as_edited())
    }

    /// Writes the edits to a new file, whether or not they would run: beside the scene, or else among
    /// Undine's own files.
    pub fn rescue(&self, settings: &Settings) -> Result<PathBuf> {
        let mut source = self.now.source.clone();
        // Settings that the scene refuses must not cost the other edits.
        if source.edit(settings, None).is_err() {
            source = self.now.source.clone();
        }
        let mut write_in = |folder: &Path| {
            let path = files::unused(folder, "recovered", "toml");
            source.save_as(&path).map(|_| path)
        };
        write_in(self.folder()).or_else(|error| write_in(&files::state_file("").ok_or(error)?))
    }

    /// Whether the file has been saved elsewhere since the last call.
    pub fn file_has_changed(&mut self) -> bool {
        let stamp = self.file_stamp();
        if stamp != self.stamp {
            (self.stamp, self.changed_at) = (stamp, Some(Instant::now()));
        }
        let has_settled = self.changed_at.take_if(|at| at.elapsed() >= SETTLE).is_some();
        // Saving the same text again still takes up a changed mesh, but is no reason to ask about edits.
        has_settled && !(self.holds_edits() && self.now.source.is_behind_file() == Ok(false))
    }

    /// Takes the file's text in place of the edited one.
    pub fn reload(&mut self) -> Result<Command> {
        let mut source = self.now.source.clone();
        let scene = source.load()?;
        self.advance(Version { source, scene })?;
        self.mark_unedited();
        Ok(self.as_edited())
    }

    fn mark_unedited(&mut self) {
        self.unedited.clone_from(&self.now.scene);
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
