//! Errors, advice and confirmations, at the top of the picture.

use egui::{Area, Color32, Context, Frame, Id, Label, Rect, RichText, Stroke, Ui, vec2};

use super::{Action, View, theme};
use crate::error::Error;
use crate::runner::Request;

const MARGIN: f32 = 12.0;
const BELOW_TOOLS: f32 = 46.0;
const MAX_WIDTH: f32 = 760.0;

pub fn show(context: &Context, area: Rect, view: &View, actions: &mut Vec<Action>) {
    // In a narrow window the two bars stand one above the other.
    let bars = if area.width() < super::capture::NARROW { 2.0 * BELOW_TOOLS - MARGIN } else { BELOW_TOOLS };
    let messages = Area::new(Id::new("messages"))
        .fixed_pos(area.min + vec2(MARGIN, bars))
        .constrain(false)
        .fade_in(false);
    messages.show(context, |ui| {
        ui.set_max_width((area.width() - 2.0 * MARGIN).clamp(100.0, MAX_WIDTH));
        let mut error = |title: &str, error: Option<&Error>, button: &str, action: Action| {
            let Some(error) = error else { return };
            card(ui, theme::ERROR, |ui| {
                failure(ui, title, error);
                actions.extend(ui.button(button).clicked().then_some(action));
            });
        };
        // A question shows its own error.
        let is_asking = view.leaving.is_some_and(|leaving| leaving.is_asking);
        if let Some((title, reason)) = view.file_error.filter(|_| !is_asking) {
            error(title, Some(reason), "Dismiss", Action::DismissFileError);
        }
        if let Some(snapshot) = view.snapshot {
            error("The run has stopped", snapshot.fault.as_ref(), "⟲ Reset", Action::RESET);
            error(
                "That scene cannot start; the last one runs on",
                snapshot.refusal.as_ref(),
                "Dismiss",
                Action::Send(Request::Dismiss),
            );
            let limits = snapshot.limits.iter().map(|limit| (theme::WARNING, &limit.message));
            let thinned = (view.thinning > 1)
                .then(|| format!("Drawing one particle in {}, to keep the panel quick.", view.thinning));
            let lines: Vec<_> =
                limits.chain(snapshot.notes.iter().chain(&thinned).map(|note| (theme::TEXT, note))).collect();
            if let Some(&(color, _)) = lines.first() {
                card(ui, color.gamma_multiply(0.5), |ui| {
                    lines.iter().for_each(|&(color, line)| drop(ui.colored_label(color, line)))
                });
            }
        }
        if let Some(advice) = view.driver_advice {
            card(ui, theme::WARNING, |ui| {
                ui.colored_label(theme::WARNING, advice);
                actions.extend(ui.button("Dismiss").clicked().then_some(Action::DismissAdvice));
            });
        }
        if let Some(toast) = view.toast {
            card(ui, theme::ACCENT, |ui| drop(ui.label(toast)));
        }
    });
}

pub fn failure(ui: &mut Ui, title: &str, error: &Error) {
    ui.label(RichText::new(title).color(theme::ERROR).strong());
    ui.label(&error.message);
    if let Some(place) = &error.place {
        match place.line() {
            Some((number, line)) => {
                ui.weak(format!("{}, line {number}:", place.source.name));
                ui.add(Label::new(RichText::new(line).monospace()).truncate())
            }
            None => ui.weak(&place.source.name),
        };
    }
    error.help.iter().for_each(|help| drop(ui.label(RichText::new(help).italics())));
}

fn card(ui: &mut Ui, color: Color32, content: impl FnOnce(&mut Ui)) {
    Frame::new()
        .fill(theme::PANEL)
        .stroke(Stroke::new(1.0_f32, color))
        .corner_radius(6)
        .inner_margin(10)
        .show(ui, content);
}
