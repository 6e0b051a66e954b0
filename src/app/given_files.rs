//! Files that the user picks in a dialog or drops on the window. The two come to the same.

use std::path::Path;

use super::actions::Desk;
use crate::error::Error;
use crate::runner::Snapshot;
use crate::scene::{Edit, List, Location, file_value};
use crate::ui::{Departure, Page, Purpose};

impl Desk {
    pub(super) fn browse(&mut self, purpose: Purpose) {
        let name = match self.document.location() {
            Location::File(path) | Location::Checkpoint(path) => path.with_extension("toml"),
            Location::BuiltIn(scene) => format!("{}.toml", scene.name).into(),
        };
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        self.panel.browser.open(purpose, self.document.folder(), &name);
    }

    /// What a dropped file is for follows from its name, and from what the panel shows.
    pub(super) fn take_dropped(&mut self, path: &Path, snapshot: &Snapshot) {
        let curve = (self.panel.page == Page::Plots).then_some(Purpose::MeasuredCurve);
        let table = self.panel.selection.id.filter(|id| id.list == List::Solid).map(Purpose::MotionTable);
        let mut purposes = [Purpose::Open, Purpose::Mesh].into_iter().chain(curve).chain(table);
        match purposes.find(|purpose| purpose.suits(path)) {
            Some(purpose) => self.use_file(purpose, path, snapshot),
            None => {
                let error = Error::input(format!("cannot use {}", path.display()))
                    .help("give a scene (.toml), a checkpoint (.undine), a mesh (.stl, .obj, .ply), or a motion table (.csv) while a solid is selected, or a measured curve (.csv) on the Plots tab");
                self.file_error = Some(("Nothing was changed", error));
            }
        }
    }

    pub(super) fn use_file(&mut self, purpose: Purpose, path: &Path, snapshot: &Snapshot) {
        match purpose {
            Purpose::Open if !purpose.suits(path) => self.take_dropped(path, snapshot),
            Purpose::Open => self.leave(Departure::Open(Location::of_file(path))),
            Purpose::SaveAs => self.save(Some(path), snapshot),
            Purpose::Mesh => self.panel.import.take_file(path),
            Purpose::MeasuredCurve => self.panel.plots.measure_against(path),
            Purpose::MotionTable(solid) => {
                let keys = [
                    ("density", None),
                    ("hinge", None),
                    ("motion", None),
                    ("motion.kind", Some("\"table\"".to_owned())),
                    ("motion.file", Some(file_value(self.document.folder(), path))),
                ];
                let changes = keys.map(|(key, value)| (key.to_owned(), value));
                self.edit(&Edit::Change(solid, changes.into()), snapshot);
            }
        }
    }
}
