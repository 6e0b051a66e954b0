//! The panel's page on the picture.

use egui::Ui;

use super::panel::section;
use super::{Action, controls};
use crate::param::{Param, Style, camera, view};
use crate::render::Move;
use crate::runner::Snapshot;

pub fn show(ui: &mut Ui, snapshot: &Snapshot, actions: &mut Vec<Action>) {
    let mut rows = |ui: &mut Ui, title, params: &[&'static Param]| {
        section(ui, title, true, |ui| {
            params.iter().for_each(|param| controls::row(ui, param, snapshot, actions))
        })
    };
    if snapshot.settings.view.style == Style::Particles {
        rows(ui, "Picture", &[&view::style, &view::quality, &view::color_by]);
    } else {
        rows(ui, "Picture", &[&view::style, &view::quality]);
        rows(ui, "Liquid", &[&view::color, &view::dye_color, &view::clarity, &view::foam]);
        rows(ui, "Sun", &[&view::sun, &view::sun_elevation, &view::sun_azimuth]);
    }
    rows(ui, "Cutting plane", &[&view::cut]);
    rows(ui, "Camera", &[&camera::zoom, &camera::orbit]);
    if ui.button("Frame the tank").on_hover_text("Back to the first view (F)").clicked() {
        actions.push(Action::Camera(Move::Frame));
    }
}
