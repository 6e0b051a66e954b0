//! What the panel's actions come to.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::document::Document;
use super::picture::Picture;
use crate::error::{Error, Result};
use crate::files;
use crate::output::TableFile;
use crate::param::Settings;
use crate::render::{Camera, Gl, Sharing};
use crate::runner::{FileRequest, Request, Runner, Snapshot};
use crate::scene::Edit;
use crate::session::{Chart, Command};
use crate::ui::{self, Action, Departure, Leaving, Purpose};

const TOAST: Duration = Duration::from_secs(3);
pub(super) const RUNS_ON: &str = "The last good scene runs on";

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
    pub leaving: Option<Leaving>,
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
            Action::Open(location) => self.leave(Departure::Open(location)),
            Action::Browse(purpose) => self.browse(purpose),
            Action::Drop(path) => self.take_dropped(&path, snapshot),
            Action::Use(purpose, path) => self.use_file(purpose, &path, snapshot),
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
                undone.into_iter().for_each(|command| self.send(command, RUNS_ON));
            }
            Action::Save if self.document.location().needs_name() => self.browse(Purpose::SaveAs),
            Action::Save => self.save(None, snapshot),
            Action::Discard => self.depart(),
            Action::Stay => self.leaving = None,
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

    /// Of anything that a save would write.
    pub fn has_unsaved_edits(&self, snapshot: &Snapshot) -> bool {
        self.document.has_unsaved_edits(&self.settings(snapshot))
    }

    /// For a window that has failed. `None` if nothing is unsaved.
    pub fn rescue_edits(&mut self) -> Option<Result<PathBuf>> {
        let snapshot = self.runner.snapshot().filter(|snapshot| self.has_unsaved_edits(snapshot))?;
        // While an edit of the objects is starting, the document has all that the panel had.
        Some(self.document.rescue(&self.settings(&snapshot)))
    }

    /// Tells what became of writing a file.
    fn report(&mut self, done: &str, failed: &'static str, written: Result<PathBuf>) {
        match written {
            Ok(path) => self.toast = Some((format!("{done} {}", path.display()), Instant::now() + TOAST)),
            Err(error) => self.file_error = Some((failed, error)),
        }
    }

    /// The panel then holds another scene's values.
    fn is_behind(&self, snapshot: &Snapshot) -> bool {
        snapshot.is_behind_file || self.runner.is_starting()
    }

    fn settings(&self, snapshot: &Snapshot) -> Settings {
        if self.is_behind(snapshot) { &self.document.scene().settings } else { &snapshot.user_settings }
            .clone()
    }

    pub(super) fn send(&mut self, command: Result<Command>, otherwise: &'static str) {
        self.file_error = command
            .map(|command| self.runner.send(Request::Command(command)))
            .err()
            .map(|error| (otherwise, error));
    }

    pub(super) fn edit(&mut self, edit: &Edit, snapshot: &Snapshot) {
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

    /// To `path`, or else to the scene's own file.
    pub(super) fn save(&mut self, path: Option<&Path>, snapshot: &Snapshot) {
        let saved = if self.is_behind(snapshot) {
            Err(Error::failure("the scene that runs is not yet the one in the file")
                .help("wait for it to start, or mend what kept it from starting"))
        } else {
            self.document.save(&snapshot.user_settings, path)
        };
        self.toast = saved
            .is_ok()
            .then(|| (format!("Saved to {}", self.document.location().name()), Instant::now() + TOAST));
        match (saved, &mut self.leaving) {
            (Err(error), Some(leaving)) if leaving.is_asking => leaving.failure = Some(error),
            (Err(error), _) => self.file_error = Some((ui::NOT_SAVED, error)),
            (Ok(command), _) => {
                self.send(Ok(command), RUNS_ON);
                self.depart();
            }
        }
    }

    /// To a file beside the scene that is not there yet.
    fn export(&self, chart: &Chart) -> Result<PathBuf> {
        let path = files::unused(self.document.folder(), "plot", "csv");
        let names = chart.curves.iter().map(|curve| curve.name.clone());
        TableFile::create(&path, names)?.append(&chart.rows())?;
        Ok(path)
    }
}
