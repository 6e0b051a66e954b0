//! The scene menu: the user's files, a thumbnail of each built-in scene, and the accuracy cases.

use egui::{Button, ColorImage, ComboBox, Grid, Id, Image, TextureHandle, Ui, vec2};

use super::{Action, Purpose, View, inventory};
use crate::output::Picture;
use crate::scene::{BuiltIn, Location};

const THUMBNAIL: egui::Vec2 = vec2(128.0, 72.0);
const WIDTH: f32 = 208.0;
const COLUMNS: usize = 6;

const OPEN: &str = "Open a scene or a checkpoint (Ctrl+O)";

/// With the Open button beside it.
pub fn menu(ui: &mut Ui, view: &View, actions: &mut Vec<Action>) {
    let menu = ComboBox::from_id_salt("scene")
        .width(WIDTH)
        .height(f32::INFINITY)
        .truncate()
        .selected_text(short_name(view.location));
    let entries = |ui: &mut Ui| {
        ui.set_width(COLUMNS as f32 * (THUMBNAIL.x + 8.0));
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.horizontal(|ui| file_buttons(ui, actions));
        let mut entry = |ui: &mut Ui, scene: &Location, picture: Option<&TextureHandle>| {
            let image = picture.map(|picture| Image::new((picture.id(), THUMBNAIL)).corner_radius(4));
            let is_picture_clicked = image.is_some_and(|image| {
                ui.add(Button::image(image).frame(false)).on_hover_text(about(scene)).clicked()
            });
            let name =
                ui.selectable_label(scene == view.location, short_name(scene)).on_hover_text(about(scene));
            actions.extend((is_picture_clicked || name.clicked()).then(|| Action::Open(scene.clone())));
        };
        let pictures: Vec<_> = view.scenes.iter().map(|scene| (scene, thumbnail(ui, scene))).collect();
        let files = Vec::from_iter(view.scenes.iter().filter(|scene| scene.path().is_some()));
        if !files.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.weak("Recent:");
                files.iter().for_each(|scene| entry(ui, scene, None));
            });
        }
        Grid::new("thumbnails").spacing([8.0, 2.0]).show(ui, |ui| {
            for (place, (scene, picture)) in
                pictures.iter().filter(|(_, picture)| picture.is_some()).enumerate()
            {
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    entry(ui, scene, picture.as_ref())
                });
                if place % COLUMNS == COLUMNS - 1 {
                    ui.end_row();
                }
            }
        });
        ui.weak("Accuracy cases");
        ui.horizontal_wrapped(|ui| {
            let cases = pictures
                .iter()
                .filter(|(scene, picture)| picture.is_none() && matches!(scene, Location::BuiltIn(_)));
            cases.for_each(|(scene, _)| entry(ui, scene, None));
        });
    };
    // A long name is cut off at the width of what holds the box.
    let menu = ui.allocate_ui(vec2(WIDTH, ui.available_height()), |ui| menu.show_ui(ui, entries).response);
    inventory::name(&menu.inner, "Scene");
    actions.extend(ui.button("Open…").on_hover_text(OPEN).clicked().then_some(Action::Browse(Purpose::Open)));
}

fn file_buttons(ui: &mut Ui, actions: &mut Vec<Action>) {
    for (label, tooltip, action) in [
        ("New", "Start from an empty tank (Ctrl+N)", Action::NEW),
        ("Open a file…", OPEN, Action::Browse(Purpose::Open)),
        ("Save As…", "Save the scene under another name (Ctrl+Shift+S)", Action::Browse(Purpose::SaveAs)),
    ] {
        let button = ui.add(Button::new(label).min_size(vec2(THUMBNAIL.x, 26.0))).on_hover_text(tooltip);
        actions.extend(button.clicked().then_some(action));
    }
}

fn short_name(scene: &Location) -> String {
    match scene {
        Location::File(path) | Location::Checkpoint(path) => {
            // Most are called config.toml.
            let whole = std::path::absolute(path).unwrap_or_default();
            let folder = whole.parent().and_then(|folder| folder.file_name()).unwrap_or_default();
            format!("{} in {}", path.file_name().unwrap_or_default().display(), folder.display())
        }
        Location::BuiltIn(scene) => scene.name.to_owned(),
    }
}

fn about(scene: &Location) -> String {
    if let Location::BuiltIn(scene) = scene { scene.about().to_owned() } else { scene.name() }
}

/// Decoded once, and kept in egui's memory.
fn thumbnail(ui: &Ui, scene: &Location) -> Option<TextureHandle> {
    let &Location::BuiltIn(scene @ BuiltIn { name, .. }) = scene else { return None };
    let id = Id::new(("thumbnail", name));
    ui.data(|data| data.get_temp(id)).or_else(|| {
        let Picture { width, height, rgb } = Picture::decode(scene.thumbnail()?).ok()?;
        let image = ColorImage::from_rgb([width as usize, height as usize], &rgb);
        let texture = ui.ctx().load_texture(*name, image, Default::default());
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })
}
