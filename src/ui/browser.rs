//! The dialog that picks a file. What is picked is taken as if it had been dropped on the window.

use std::path::Path;
use std::sync::Arc;

use egui::{Align2, Context};
use egui_file_dialog::{DialogState, FileDialog};

use super::Action;
use crate::geometry::Mesh;
use crate::scene::LinkedFile;

const FILTER: &str = "Scenes and meshes";

#[derive(Default)]
pub struct Browser(Option<FileDialog>);

impl Browser {
    pub fn open(&mut self, folder: &Path) {
        let is_usable = |path: &Path| {
            let extension = LinkedFile(path.into()).extension();
            ["toml", "undine", "csv"].iter().chain(Mesh::EXTENSIONS.iter()).any(|known| *known == extension)
        };
        let mut dialog = FileDialog::new()
            .initial_directory(folder.join("."))
            .add_file_filter(FILTER, Arc::new(is_usable))
            .default_file_filter(FILTER)
            .title("Pick a file")
            .show_new_folder_button(false)
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
        dialog.pick_file();
        self.0 = Some(dialog);
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn show(&mut self, context: &Context, actions: &mut Vec<Action>) {
        let Some(dialog) = &mut self.0 else { return };
        dialog.update(context);
        actions.extend(dialog.take_picked().map(Action::Drop));
        self.0.take_if(|dialog| *dialog.state() != DialogState::Open);
    }
}
