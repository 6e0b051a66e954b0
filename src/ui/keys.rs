//! The keyboard: what each key does, and the overlay that lists them.

use egui::{Context, Frame, Grid, Id, Key, KeyboardShortcut, Modal, Modifiers, RichText, Ui};

use super::{Action, Page, Purpose, State, theme};
use crate::render::Move;
use crate::session::{Request, Snapshot};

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

pub fn read(context: &Context, snapshot: &Snapshot, state: &mut State, actions: &mut Vec<Action>) {
    if is_typing(context) {
        return;
    }
    state.tools.keys(context);
    // Backward, since Ctrl+Z would take Ctrl+Shift+Z too.
    let pressed = shortcuts(snapshot)
        .into_iter()
        .rev()
        .filter(|(keys, ..)| context.input_mut(|input| input.consume_shortcut(keys)));
    actions.extend(pressed.map(|(.., action)| action));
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
