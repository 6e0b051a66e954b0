//! The keyboard: what each key does, and the overlay that lists them.

use egui::{Context, Frame, Grid, Id, Key, KeyboardShortcut, Modal, Modifiers, RichText, Ui};

use super::{Action, Page, Purpose, State, View, theme};
use crate::error::Error;
use crate::render::Move;
use crate::runner::{Request, Snapshot};

const MOUSE: [(&str, &str); 5] = [
    ("Drag", "Orbit, or use the tool"),
    ("Ctrl-drag", "Orbit, with any tool"),
    ("Right-drag, Shift-drag", "Pan"),
    ("Scroll", "Zoom"),
    ("Drop a file", "Open or add it (not on Wayland)"),
];

fn shortcuts(snapshot: &Snapshot) -> [(KeyboardShortcut, &'static str, Action); 14] {
    let (plain, command) = (Modifiers::NONE, Modifiers::COMMAND);
    [
        (plain, Key::Space, "Pause, or go on", Action::Send(Request::Pause(!snapshot.paused))),
        (plain, Key::Period, "Take one step", Action::Send(Request::Step)),
        (plain, Key::R, "Start again", Action::RESET),
        (plain, Key::F, "Frame the tank", Action::Camera(Move::Frame)),
        (plain, Key::P, "Save a picture", Action::Screenshot),
        (plain, Key::F12, "Save a picture", Action::Screenshot),
        (plain, Key::V, "Record a video, or finish it", Action::Record),
        (command, Key::N, "Start a new scene", Action::NEW),
        (command, Key::O, "Open a scene or a checkpoint", Action::Browse(Purpose::Open)),
        (command, Key::S, "Save the scene", Action::Save),
        (command | Modifiers::SHIFT, Key::S, "Save it under another name", Action::Browse(Purpose::SaveAs)),
        (command, Key::Z, "Undo an edit of the objects", Action::Undo),
        (command, Key::Y, "Redo", Action::Redo),
        (command | Modifiers::SHIFT, Key::Z, "Redo", Action::Redo),
    ]
    .map(|(modifiers, key, help, action)| (KeyboardShortcut::new(modifiers, key), help, action))
}

/// A slider keeps the focus after a click, but only a text box needs the keys for itself.
pub fn is_typing(context: &Context) -> bool {
    let focused = context.memory(|memory| memory.focused());
    focused.is_some_and(|id| egui::TextEdit::load_state(context, id).is_some())
}

/// A save that was asked for in the middle of typing, and waits for the value to get into the scene.
pub struct WaitingSave {
    action: Action,
    /// Any other error is the value's, and calls the save off.
    error_then: Option<(&'static str, Error)>,
}

impl WaitingSave {
    /// Returns itself while it has to wait.
    fn advance(self, context: &Context, view: &View, actions: &mut Vec<Action>) -> Option<Self> {
        context.request_repaint();
        if is_typing(context) || view.is_starting {
            context.memory_mut(|memory| memory.stop_text_input());
            return Some(self);
        }
        let is_taken = view.file_error.is_none() || view.file_error == self.error_then.as_ref();
        actions.extend(is_taken.then_some(self.action));
        None
    }
}

pub fn read(
    context: &Context,
    view: &View,
    snapshot: &Snapshot,
    state: &mut State,
    actions: &mut Vec<Action>,
) {
    state.waiting_save = state.waiting_save.take().and_then(|save| save.advance(context, view, actions));
    let is_pressed =
        |(keys, ..): &(KeyboardShortcut, _, _)| context.input_mut(|input| input.consume_shortcut(keys));
    // Backward, since Ctrl+Z would take Ctrl+Shift+Z too.
    let all = shortcuts(snapshot).into_iter().rev();
    if is_typing(context) {
        let mut saves =
            all.filter(|(.., action)| matches!(action, Action::Save | Action::Browse(Purpose::SaveAs)));
        if let Some((.., action)) = saves.find(is_pressed) {
            state.waiting_save = Some(WaitingSave { action, error_then: view.file_error.cloned() });
            context.request_repaint();
        }
        return;
    }
    state.tools.keys(context);
    actions.extend(all.filter(is_pressed).map(|(.., action)| action));
    let is_pressed = |key| context.input(|input| input.key_pressed(key));
    actions.extend((state.page == Page::Objects && is_pressed(Key::Delete)).then_some(Action::Delete));
    state.shows_keys ^= is_pressed(Key::F1) || is_pressed(Key::Questionmark);
}

/// Returns whether it stays open.
pub fn overlay(context: &Context, snapshot: &Snapshot) -> bool {
    let all = shortcuts(snapshot);
    let keys = all.chunk_by(|a, b| a.1 == b.1).map(|same| {
        (Vec::from_iter(same.iter().map(|(keys, ..)| context.format_shortcut(keys))).join(", "), same[0].1)
    });
    let others =
        [("Delete", "Delete the selected object"), ("1 to 8", "Pick a tool"), ("F1, ?", "Show this")];
    let modal = Modal::new(Id::new("keys")).frame(Frame::popup(&context.style()).inner_margin(20)).show(
        context,
        |ui| {
            ui.horizontal_top(|ui| {
                list(ui, "Keys", keys.chain(others.map(|(keys, help)| (keys.into(), help))));
                ui.add_space(24.0);
                list(ui, "Mouse", MOUSE.map(|(gesture, help)| (gesture.into(), help)));
            });
            ui.add_space(6.0);
            ui.button("Close").clicked()
        },
    );
    !modal.inner && !modal.should_close()
}

fn list(ui: &mut Ui, title: &str, rows: impl IntoIterator<Item = (String, &'static str)>) {
    Grid::new(title).spacing([16.0, 2.0]).show(ui, |ui| {
        ui.label(RichText::new(title).strong().size(15.0));
        ui.end_row();
        for (keys, help) in rows {
            ui.colored_label(theme::ACCENT, keys);
            ui.label(help);
            ui.end_row();
        }
    });
}
