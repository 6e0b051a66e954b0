//! The dialog that picks a file to read, or a name to save under.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Align2, Context, Spacing};
use egui_file_dialog::{DialogState, FileDialog};

use super::{Action, questions};
use crate::geometry::Mesh;
use crate::scene::{LinkedFile, ObjectId};

/// What a file is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    SaveAs,
    Mesh,
    /// For this solid.
    MotionTable(ObjectId),
    MeasuredCurve,
}

impl Purpose {
    /// The dialog's title, its filter's name, and the extensions that pass.
    fn wants(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Open => ("Open a scene or a checkpoint", "Scenes, checkpoints", &["toml", "undine"]),
            Self::SaveAs => ("Save the scene as", "Scenes", &["toml"]),
            Self::Mesh => ("Pick a mesh", "STL, OBJ, PLY", &Mesh::EXTENSIONS),
            Self::MotionTable(_) => ("Pick a motion table", "CSV tables", &["csv"]),
            Self::MeasuredCurve => ("Pick a measured curve", "CSV tables", &["csv"]),
        }
    }

    pub fn suits(self, path: &Path) -> bool {
        self.wants().2.contains(&LinkedFile(path.into()).extension().as_str())
    }
}

#[derive(Default)]
pub struct Browser {
    dialog: Option<(Purpose, FileDialog)>,
    /// A file that the dialog has not asked about, since its name was typed without `.toml`.
    in_the_way: Option<PathBuf>,
}

impl Browser {
    /// `name` is what Save As suggests.
    pub fn open(&mut self, purpose: Purpose, folder: &Path, name: &str) {
        let (title, filter, extensions) = purpose.wants();
        let mut dialog = FileDialog::new()
            .initial_directory(folder.join("."))
            .title(title)
            .show_new_folder_button(purpose == Purpose::SaveAs)
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
        if purpose == Purpose::SaveAs {
            dialog = dialog
                .default_file_name(name)
                .add_save_extension(filter, extensions[0])
                .default_save_extension(filter);
            dialog.save_file();
        } else {
            dialog = dialog
                .add_file_filter(filter, Arc::new(move |path| purpose.suits(path)))
                .default_file_filter(filter);
            dialog.pick_file();
        }
        self.dialog = Some((purpose, dialog));
    }

    pub fn is_open(&self) -> bool {
        self.dialog.is_some() || self.in_the_way.is_some()
    }

    pub fn close(&mut self) {
        *self = Self::default();
    }

    pub fn show(&mut self, context: &Context, actions: &mut Vec<Action>) {
        if let Some(path) = self.in_the_way.take() {
            match questions::ask_to_replace(context, &path) {
                None => self.in_the_way = Some(path),
                Some(true) => actions.push(Action::Use(Purpose::SaveAs, path)),
                Some(false) => {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    self.open(Purpose::SaveAs, path.parent().unwrap_or(&path), &name);
                    context.request_repaint();
                }
            }
            return;
        }
        let Some((purpose, dialog)) = &mut self.dialog else { return };
        // With less than egui's usual spacing, the dialog that saves grows wider in every frame.
        let ours = context.style();
        context.style_mut(|style| style.spacing.item_spacing.x = Spacing::default().item_spacing.x);
        dialog.update(context);
        context.set_style(ours);
        match dialog.take_picked() {
            Some(mut path) if *purpose == Purpose::SaveAs && !purpose.suits(&path) => {
                path.as_mut_os_string().push(".toml");
                if path.exists() {
                    self.in_the_way = Some(path);
                } else {
                    actions.push(Action::Use(*purpose, path));
                }
            }
            picked => actions.extend(picked.map(|path| Action::Use(*purpose, path))),
        }
        if self.dialog.take_if(|(_, dialog)| *dialog.state() != DialogState::Open).is_some() {
            context.request_repaint();
        }
    }
}
