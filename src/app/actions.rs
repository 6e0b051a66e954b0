//! What the panel's actions, and files dropped on the window, come to.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::document::Document;
use super::picture::Picture;
use crate::error::{Error, Result};
use crate::geometry::Mesh;
use crate::output::TableFile;
use crate::param::Settings;
use crate::scene::{Edit, LinkedFile, List, ObjectId};
use crate::session::{Chart, Command, Request, Runner, Snapshot};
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
}

impl Desk {
    pub fn act(&mut self, action: Action, snapshot: &Snapshot, picture: &mut Picture) {
        match action {
            Action::Send(request) => self.runner.send(request),
            Action::Open(location) => {
                let load = self.document.open(location);
                self.show_another(load, picture);
            }
            Action::Drop(path) => self.take_dropped(&path, snapshot, picture),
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
                self.is_closed = !saves || !self.document.has_unsaved_edits();
            }
            Action::Export(chart) => match self.export(&chart) {
                Ok(path) => {
                    self.toast = Some((format!("Exported to {}", path.display()), Instant::now() + TOAST))
                }
                Err(error) => self.file_error = Some(("Nothing was exported", error)),
            },
            Action::DismissFileError => self.file_error = None,
            Action::DismissAdvice => self.driver_advice = None,
            Action::Orbit(drag) => picture.move_camera(|camera| camera.orbit(drag)),
            Action::Pan(drag) => picture.move_camera(|camera| camera.pan(drag)),
            Action::Zoom(factor) => picture.move_camera(|camera| camera.zoom(factor)),
            Action::FrameTank => picture.frame_tank(),
        }
    }

    /// Edits that exist nowhere else are asked about, once.
    pub fn ask_to_close(&mut self) {
        self.is_closed = self.panel.asks_to_save || !self.document.has_unsaved_edits();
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

    fn show_another(&mut self, load: Result<Command>, picture: &mut Picture) {
        if load.is_ok() {
            self.panel.deselect();
            picture.frame_tank();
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
        let mut paths = (1..).map(|number: u32| self.document.folder().join(format!("plot-{number}.csv")));
        let path = paths.find(|path| !path.exists()).unwrap_or_default();
        let names = chart.curves.iter().map(|curve| curve.name.clone());
        TableFile::create(&path, names)?.append(&chart.rows())?;
        Ok(path)
    }

    fn take_dropped(&mut self, path: &Path, snapshot: &Snapshot, picture: &mut Picture) {
        let extension = LinkedFile(path.to_owned()).extension();
        match (extension.as_str(), self.panel.selection.id) {
            ("toml", _) => {
                let load = self.document.open_file(path);
                self.show_another(load, picture);
            }
            (mesh, _) if Mesh::EXTENSIONS.contains(&mesh) => self.panel.import.open(List::Solid, Some(path)),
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
                    .help("drop a scene (.toml), a mesh (.stl, .obj, .ply), or a motion table (.csv) while a solid is selected, or a measured curve (.csv) on the Plots tab");
                self.file_error = Some(("Nothing was changed", error));
            }
        }
    }
}
