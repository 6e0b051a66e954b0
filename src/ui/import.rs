//! The dialog that brings a mesh file into the scene: its units, its up axis, and a fit to the tank.

use std::path::Path;
use std::sync::Arc;

use egui::{Align2, Button, Context, Grid, TextEdit, Ui, Window};
use glam::{DAffine3, DVec3};

use super::{Action, Purpose, View, theme};
use crate::geometry::{Bounds, Mesh, PlacedMesh};
use crate::param::Value;
use crate::scene::meshes::{self, UNITS};
use crate::scene::{Changes, Edit, LinkedFile, List, file_value, rotation};
use crate::text;

/// A fitted mesh takes this share of the tank along its tightest axis.
const FIT: f64 = 0.6;

/// Each up axis, and the degrees that make it y.
const UP: [(&str, DVec3); 3] =
    [("y", DVec3::ZERO), ("z", DVec3::new(-90.0, 0.0, 0.0)), ("x", DVec3::new(0.0, 0.0, 90.0))];

#[derive(Default)]
pub struct Import(Option<Dialog>);

struct Dialog {
    list: List,
    path: String,
    /// `None` until the path has been tried.
    mesh: Option<Result<Arc<Mesh>, String>>,
    /// Metres for each unit of the file; `None` fits it to the tank.
    unit: Option<f64>,
    up: DVec3,
    /// The mesh's bounds when stood up that way, in the file's units.
    upright: Option<(DVec3, Bounds)>,
}

impl Import {
    pub fn open(&mut self, list: List, path: Option<&Path>) {
        let path = path.map(|path| path.display().to_string()).unwrap_or_default();
        self.0 = Some(Dialog { list, path, mesh: None, unit: None, up: DVec3::ZERO, upright: None });
    }

    /// A dialog that is open keeps what it adds the mesh as.
    pub fn take_file(&mut self, path: &Path) {
        self.open(self.0.as_ref().map_or(List::Solid, |dialog| dialog.list), Some(path));
    }

    pub fn show(&mut self, context: &Context, view: &View, actions: &mut Vec<Action>) {
        let (Some(dialog), Some(snapshot)) = (&mut self.0, view.snapshot) else { return };
        let mut is_done = false;
        Window::new("Add a mesh")
            .collapsible(false)
            .resizable(false)
            .anchor(Align2::RIGHT_TOP, [-16.0, 56.0])
            .show(context, |ui| {
                let changes = Grid::new("import")
                    .num_columns(2)
                    .spacing([12.0, 8.0])
                    .show(ui, |ui| dialog.choices(ui, snapshot.tank(), view.folder, actions))
                    .inner;
                if let Some(Err(reason)) = &dialog.mesh {
                    ui.colored_label(theme::ERROR, format!("Cannot use this file: {reason}"));
                }
                ui.add_space(6.0);
                ui.horizontal(|ui| {
                    let is_added = ui
                        .add_enabled(changes.is_some(), Button::new("Add").min_size([82.0, 24.0].into()))
                        .clicked();
                    actions.extend(
                        changes
                            .filter(|_| is_added)
                            .map(|changes| Action::Edit(Edit::Add(dialog.list, changes))),
                    );
                    is_done =
                        ui.add(Button::new("Cancel").min_size([82.0, 24.0].into())).clicked() || is_added;
                });
            });
        self.0.take_if(|_| is_done);
    }
}

impl Dialog {
    /// Returns the keys of the object as it now stands, once there is a mesh.
    fn choices(
        &mut self,
        ui: &mut Ui,
        tank: Bounds,
        folder: &Path,
        actions: &mut Vec<Action>,
    ) -> Option<Changes> {
        ui.label("File");
        let row = ui.horizontal(|ui| {
            let path = ui.add(
                TextEdit::singleline(&mut self.path)
                    .hint_text("Browse, or type a path and press Enter")
                    .desired_width(340.0),
            );
            actions.extend(ui.button("Browse…").clicked().then_some(Action::Browse(Purpose::Mesh)));
            path
        });
        let path = row.inner;
        ui.end_row();
        if self.path.is_empty() && ui.memory(|memory| memory.focused().is_none()) {
            path.request_focus();
        }
        if path.changed() {
            (self.mesh, self.upright) = (None, None);
        }
        let file = LinkedFile::new(Path::new(""), self.path.trim());
        let is_new = self.mesh.is_none() && !self.path.is_empty() && !path.has_focus();
        if is_new {
            self.mesh = Some(meshes::load(&file));
            // CAD programs, where STL files come from, have z up.
            self.up = UP[usize::from(file.extension() == "stl")].1;
        }
        let mesh = self.mesh.clone()?.ok()?;
        self.upright.take_if(|(up, _)| *up != self.up);
        let (up, upright) = *self.upright.get_or_insert_with(|| {
            (self.up, PlacedMesh::new(mesh.clone(), DAffine3::from_quat(rotation(self.up))).bounds())
        });
        if is_new {
            self.unit = meshes::likely_unit(upright.size().max_element(), tank).map(|(_, metres)| metres);
        }

        choice(
            ui,
            "Units",
            &mut self.unit,
            UNITS.map(|(name, metres)| (name, Some(metres))).into_iter().chain([("fit the tank", None)]),
        );
        choice(ui, "Up axis", &mut self.up, UP);
        choice(
            ui,
            "Add as",
            &mut self.list,
            [List::Solid, List::Fill, List::Drain].map(|list| (list.key(), list)),
        );
        let scale = self
            .unit
            .unwrap_or_else(|| text::significant(FIT * (tank.size() / upright.size()).min_element(), 3));
        let [size, room] =
            [scale * upright.size(), tank.size()].map(|size| size.to_array().map(text::short).join(" × "));
        ui.label("Size");
        ui.label(format!(
            "{size} m, in a tank of {room} m\n{} triangles",
            text::count(mesh.triangles().len() as u64)
        ));
        ui.end_row();

        // It stands in the middle of the floor.
        let position = tank.center().with_y(tank.min.y) - scale * upright.center().with_y(upright.min.y);
        let keys = [
            ("shape", "\"mesh\"".to_owned()),
            ("file", file_value(folder, &file.0)),
            ("scale", Value::Number(scale).to_string()),
            ("rotation", Value::Vector(up).to_string()),
            ("position", Value::Vector(text::tidy(position, tank.size())).to_string()),
        ];
        Some(keys.map(|(key, value)| (key.to_owned(), Some(value))).into())
    }
}

fn choice<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut T,
    options: impl IntoIterator<Item = (&'static str, T)>,
) {
    ui.label(label);
    ui.horizontal(|ui| {
        options.into_iter().for_each(|(name, option)| drop(ui.selectable_value(chosen, option, name)))
    });
    ui.end_row();
}
