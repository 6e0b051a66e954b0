//! What the panel's actions, and files dropped on the window, come to.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::document::Document;
use super::picture::Picture;
use crate::error::{Error, Result};
use crate::files;
use crate::geometry::Mesh;
use crate::output::TableFile;
use crate::param::{Effect, Param, Settings};
use crate::render::{Camera, Gl, Sharing};
use crate::scene::{Edit, LinkedFile, List, Location, ObjectId};
use crate::session::{Chart, Command, FileRequest, Request, Runner, Snapshot};
use crate::ui::{self, Action};

const TOAST: Duration = Duration::from_secs(3);
const RUNS_ON: &str = "The last good scene runs on";

/// All of the window that is not GL or winit.
pub struct Desk {
    pub runner: Runner,
    pub document: Document,
    pub panel: ui::State,
    /// What became of reading, editing or saving the scene, and why.
    pub file_error: Option<(&'static str, Error)>,
    pub driver_advice: Option<String>,
    /// A confirmation, and when it goes.
    pub toast: Option<(String, Instant)>,
    pub is_closed: bool,
    /// How many of the solver's files the user has been told of.
    pub filed: u64,
}

impl Desk {
    pub fn act(
        &mut self,
        action: Action,
        snapshot: &Snapshot,
        picture: &mut Picture,
        gl: &Gl,
        sharing: &Sharing,
    ) {
        match action {
            Action::Send(request) => self.runner.send(request),
            Action::Open(location) => {
                let load = self.document.open(location);
                self.show_another(load);
            }
            Action::Browse => self.panel.browser.open(self.document.folder()),
            Action::Drop(path) => self.take_dropped(&path, snapshot),
            Action::Edit(edit) => self.edit(&edit, snapshot),
            Action::Delete => {
                self.panel.selection.id.into_iter().for_each(|id| self.edit(&Edit::Remove(id), snapshot))
            }
            Action::Undo | Action::Redo => {
                let (settings, count) = (self.settings(snapshot), self.document.scene().objects.len());
                let undone = self.document.undo(matches!(action, Action::Redo), &settings);
                if self.document.scene().objects.len() != count {
                    self.panel.deselect();
                }
                undone.into_iter().for_each(|command| self.send(Ok(command), RUNS_ON));
            }
            Action::Save => self.save(snapshot),
            Action::Close { saves } => {
                if saves {
                    self.save(snapshot);
                }
                self.is_closed = !saves || self.file_error.is_none();
            }
            Action::Export(chart) => self.report("Exported to", "Nothing was exported", self.export(&chart)),
            Action::DismissFileError => self.file_error = None,
            Action::DismissAdvice => self.driver_advice = None,
            Action::Camera(by) => {
                let Some(stage) = picture.stage() else { return };
                let camera = Camera::moved(&snapshot.settings.camera, by, stage, picture.aspect());
                let moved = Settings { camera, ..snapshot.settings.clone() };
                for param in moved.differences(&snapshot.settings) {
                    self.runner.send(Request::Command(Command::Set(param, moved.get(param))));
                }
            }
            Action::Checkpoint => self.ask_for(FileRequest::Checkpoint, "checkpoint", "undine"),
            Action::ExportFrame => self.ask_for(FileRequest::OneFrame, "export", ""),
            Action::ExportFrames if snapshot.is_exporting => {
                self.runner.send(Request::File(FileRequest::StopFrames))
            }
            Action::ExportFrames => self.ask_for(FileRequest::StartFrames, "export", ""),
            Action::Screenshot => {
                let path = files::unused(self.document.folder(), "picture", "png");
                self.report("Saved", "No picture was saved", picture.save(gl, sharing, &path).map(|()| path));
            }
            Action::Record if picture.recording.is_some() => self.stop_recording(picture, Ok(())),
            Action::Record => {
                match picture.start_recording(gl, files::unused(self.document.folder(), "video", "mp4")) {
                    Ok(()) => self.runner.send(Request::Record(true)),
                    Err(error) => self.file_error = Some(("Nothing is recorded", error)),
                }
            }
        }
    }

    /// `so_far` is how the recording has gone.
    pub fn stop_recording(&mut self, picture: &mut Picture, so_far: Result<()>) {
        self.runner.send(Request::Record(false));
        if let Some(recording) = picture.recording.take().filter(|recording| recording.frames > 0) {
            self.report("Saved", "No video was saved", so_far.and(recording.finish()));
        }
    }

    fn ask_for(&mut self, request: fn(PathBuf) -> FileRequest, stem: &str, extension: &str) {
        self.runner.send(Request::File(request(files::unused(self.document.folder(), stem, extension))));
    }

    pub fn tell_of_files(&mut self, snapshot: &Snapshot) {
        if let Some((count, written)) = snapshot.filed.clone().filter(|(count, _)| *count > self.filed) {
            self.filed = count;
            self.report("Saved", "That was not all written", written);
        }
    }

    /// Of objects, or of settings that act on the liquid.
    pub fn has_unsaved_edits(&self, snapshot: &Snapshot) -> bool {
        let is_edit = |param: &Param| param.steers() || param.effect == Effect::Restart;
        self.document.has_unsaved_edits()
            || self.settings(snapshot).differences(&self.document.scene().settings).any(is_edit)
    }

    /// Tells what became of writing a file.
    fn report(&mut self, done: &str, failed: &'static str, written: Result<PathBuf>) {
        match written {
            Ok(path) => self.toast = Some((format!("{done} {}", path.display()), Instant::now() + TOAST)),
            Err(error) => self.file_error = Some((failed, error)),
        }
    }

    /// Edits that exist nowhere else are asked about, once.
    pub fn ask_to_close(&mut self) {
        let has_edits = self.runner.snapshot().is_some_and(|snapshot| self.has_unsaved_edits(&snapshot));
        self.is_closed = self.panel.asks_to_save || !has_edits;
        self.panel.asks_to_save = !self.is_closed;
    }

    /// The panel then holds another scene's values.
    fn is_behind(&self, snapshot: &Snapshot) -> bool {
        snapshot.is_behind_file || self.runner.is_starting()
    }

    fn settings(&self, snapshot: &Snapshot) -> Settings {
        if self.is_behind(snapshot) { &self.document.scene().settings } else { &snapshot.user_settings }
            .clone()
    }

    /// Returns whether the file has changed.
    pub fn watch_file(&mut self) -> bool {
        self.document.poll().map(|edit| self.send(edit, RUNS_ON)).is_some()
    }

    fn send(&mut self, command: Result<Command>, otherwise: &'static str) {
        self.file_error = command
            .map(|command| self.runner.send(Request::Command(command)))
            .err()
            .map(|error| (otherwise, error));
    }

    fn show_another(&mut self, load: Result<Command>) {
        if load.is_ok() {
            self.panel.deselect();
        }
        self.send(load, RUNS_ON);
    }

    fn edit(&mut self, edit: &Edit, snapshot: &Snapshot) {
        let edited = self.document.edit(edit, &self.settings(snapshot));
        match (edit, &edited) {
            (Edit::Add(list, _), Ok(_)) => self.panel.select(
                self.document.scene().objects.iter().map(|object| object.id).rfind(|id| id.list == *list),
            ),
            (Edit::Remove(_), Ok(_)) => self.panel.deselect(),
            _ => {}
        }
        self.send(edited, "That edit was not made");
    }

    fn save(&mut self, snapshot: &Snapshot) {
        let saved = if self.is_behind(snapshot) {
            Err(Error::failure("the scene that runs is not yet the one in the file")
                .help("wait for it to start, or mend what kept it from starting"))
        } else {
            self.document.save(&snapshot.user_settings)
        };
        self.toast = saved
            .is_ok()
            .then(|| (format!("Saved to {}", self.document.location().name()), Instant::now() + TOAST));
        self.send(saved, "Nothing was saved");
    }

    /// To a file beside the scene that is not there yet.
    fn export(&self, chart: &Chart) -> Result<PathBuf> {
        let path = files::unused(self.document.folder(), "plot", "csv");
        let names = chart.curves.iter().map(|curve| curve.name.clone());
        TableFile::create(&path, names)?.append(&chart.rows())?;
        Ok(path)
    }

    fn take_dropped(&mut self, path: &Path, snapshot: &Snapshot) {
        let extension = LinkedFile(path.to_owned()).extension();
        match (extension.as_str(), self.panel.selection.id) {
            ("toml" | "undine", _) => {
                let load = self.document.open(Location::of_file(path));
                self.show_another(load);
            }
            (mesh, _) if Mesh::EXTENSIONS.contains(&mesh) => self.panel.import.take_file(path),
            ("csv", _) if self.panel.page == ui::Page::Plots => self.panel.plots.measure_against(path),
            ("csv", Some(id @ ObjectId { list: List::Solid, .. })) => {
                let file = toml_edit::Value::from(path.to_string_lossy().as_ref()).to_string();
                let keys = [
                    ("density", None),
                    ("hinge", None),
                    ("motion", None),
                    ("motion.kind", Some("\"table\"".to_owned())),
                    ("motion.file", Some(file)),
                ];
                self.edit(
                    &Edit::Change(id, keys.map(|(key, value)| (key.to_owned(), value)).into()),
                    snapshot,
                );
            }
            _ => {
                let error = Error::input(format!("cannot use {}", path.display()))
                    .help("drop a scene (.toml), a checkpoint (.undine), a mesh (.stl, .obj, .ply), or a motion table (.csv) while a solid is selected, or a measured curve (.csv) on the Plots tab");
                self.file_error = Some(("Nothing was changed", error));
            }
        }
    }
}
