//! The buttons over the picture that write files: pictures, video, frames and checkpoints.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align2, Area, Button, Context, Frame, Id, PopupCloseBehavior, Rect, RichText, Ui, vec2};

use super::{Action, View, controls, theme};
use crate::param::output;
use crate::runner::Snapshot;

/// In a picture narrower than this, the tools take the top.
pub const NARROW: f32 = 680.0;

pub fn bar(context: &Context, area: Rect, view: &View, actions: &mut Vec<Action>) {
    let Some(snapshot) = view.snapshot else { return };
    let (record, help) = match view.recorded {
        Some(seconds) => {
            (RichText::new(format!("⏹ Stop  {seconds:.1} s")).color(theme::ERROR), "Finish the video (V)")
        }
        None => {
            (RichText::new("⏺ Record"), "Record a smooth video beside the scene, however slowly it runs (V)")
        }
    };
    let flat = |label| Button::new(label).frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend);
    let corner = area.right_top() + vec2(-12.0, if area.width() < NARROW { 44.0 } else { 10.0 });
    Area::new(Id::new("capture"))
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(corner)
        .constrain(false)
        .fade_in(false)
        .show(context, |ui| {
            Frame::new().fill(theme::PANEL).corner_radius(6).inner_margin(4).show(ui, |ui| {
                ui.horizontal(|ui| {
                    let title = if snapshot.is_exporting {
                        RichText::new("🗀 Exporting").color(theme::ERROR)
                    } else {
                        RichText::new("🗀 Export")
                    };
                    MenuButton::from_button(flat(title))
                        .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside))
                        .ui(ui, |ui| export_menu(ui, snapshot, actions));
                    for (label, help, action) in [
                        (
                            RichText::new("📷 Picture"),
                            "Save a picture beside the scene (P or F12)",
                            Action::Screenshot,
                        ),
                        (record, help, Action::Record),
                    ] {
                        actions.extend(ui.add(flat(label)).on_hover_text(help).clicked().then_some(action));
                    }
                });
            });
        });
}

fn export_menu(ui: &mut Ui, snapshot: &Snapshot, actions: &mut Vec<Action>) {
    let frames = if snapshot.is_exporting { "Stop exporting frames" } else { "Export frames from now on" };
    for (label, help, action) in [
        (
            "Export this frame",
            "To a new folder beside the scene, for ParaView or Blender",
            Action::ExportFrame,
        ),
        (frames, "To a new folder beside the scene, until you stop, rewind or reset", Action::ExportFrames),
        (
            "Save a checkpoint",
            "The whole run in one file: open it later to go on from here",
            Action::Checkpoint,
        ),
    ] {
        if ui.button(label).on_hover_text(help).clicked() {
            actions.push(action);
            ui.close();
        }
    }
    ui.separator();
    ui.add_enabled_ui(!snapshot.is_exporting, |ui| {
        for param in [
            &output::particles,
            &output::particle_format,
            &output::surface,
            &output::mesh_format,
            &output::foam,
            &output::fps,
        ] {
            controls::row(ui, param, snapshot, actions);
        }
    });
}
