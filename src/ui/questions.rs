//! What the window asks before anything is lost.

use std::path::Path;

use egui::{Button, Context, Frame, Id, Modal, RichText, Ui};

use super::{Action, Purpose, View, messages};
use crate::error::Error;
use crate::scene::Location;

pub const NOT_SAVED: &str = "Nothing was saved";

const WIDTH: f32 = 386.0;

/// A way out of the open scene.
#[derive(PartialEq)]
pub enum Departure {
    Close,
    Open(Location),
    /// To the scene's own file, which has been changed elsewhere.
    Reload,
}

/// A departure that has been asked for, and not yet made.
pub struct Leaving {
    pub to: Departure,
    /// It would lose edits, so the user is to decide.
    pub is_asking: bool,
    /// Why the save that was the user's answer has failed.
    pub failure: Option<Error>,
}

pub fn ask_to_save(context: &Context, view: &View, leaving: &Leaving, actions: &mut Vec<Action>) {
    let needs_name = view.location.needs_name();
    let title = match &leaving.to {
        Departure::Close => "Save your edits before closing?".into(),
        Departure::Open(other) if other.is_untitled() => {
            "Save your edits before starting a new scene?".into()
        }
        Departure::Open(other) => format!("Save your edits before opening {}?", file_name(other.name())),
        Departure::Reload => format!("{} has been changed elsewhere", file_name(view.location.name())),
    };
    let is_reload = leaving.to == Departure::Reload;
    let detail = match view.location {
        _ if is_reload => "Discard loads it in place of your unsaved edits. Cancel keeps them.".into(),
        _ if needs_name => "This scene has no file yet.".into(),
        Location::File(path) => format!("Save writes them to {}.", path.display()),
        other => format!("Save writes a new file, {}.", other.file_to_save().display()),
    };
    let answers = [
        (!is_reload && !needs_name).then_some(("Save", Action::Save)),
        Some(("Save As…", Action::Browse(Purpose::SaveAs))),
        Some(("Discard", Action::Discard)),
    ];
    let body = |ui: &mut Ui| {
        ui.label(detail);
        leaving.failure.iter().for_each(|error| messages::failure(ui, NOT_SAVED, error));
    };
    actions.extend(ask(context, &title, body, answers.into_iter().flatten(), Action::Stay));
}

/// `None` until it has been answered.
pub fn ask_to_replace(context: &Context, path: &Path) -> Option<bool> {
    let body = |ui: &mut Ui| drop(ui.label(format!("{} already exists.", path.display())));
    ask(context, &format!("Overwrite {}?", file_name(path)), body, [("Overwrite", true)], false)
}

fn file_name(path: impl AsRef<Path>) -> String {
    path.as_ref().file_name().unwrap_or_default().display().to_string()
}

/// The answer that is given in this frame. Escape, or a click outside, is `cancel` too.
fn ask<T>(
    context: &Context,
    title: &str,
    body: impl FnOnce(&mut Ui),
    answers: impl IntoIterator<Item = (&'static str, T)>,
    cancel: T,
) -> Option<T> {
    let frame = Frame::popup(&context.style()).inner_margin(20);
    let modal = Modal::new(Id::new("question")).frame(frame).show(context, |ui| {
        ui.set_width(WIDTH.min(context.content_rect().width() - 60.0));
        ui.label(RichText::new(title).strong().size(15.0));
        ui.add_space(4.0);
        body(ui);
        ui.add_space(10.0);
        let row = ui.horizontal(|ui| {
            let mut is_clicked = |label| ui.add(Button::new(label).min_size([92.0, 26.0].into())).clicked();
            (answers.into_iter().filter(|(label, _)| is_clicked(*label)).last(), is_clicked("Cancel"))
        });
        row.inner
    });
    let is_dismissed = modal.should_close();
    let (answer, is_cancelled) = modal.inner;
    answer.map(|(_, answer)| answer).or((is_cancelled || is_dismissed).then_some(cancel))
}
