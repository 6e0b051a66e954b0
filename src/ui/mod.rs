//! The egui panel. It decides nothing: it reads a [`View`] and returns [`Action`]s.

mod browser;
mod capture;
mod clicks;
mod controls;
mod import;
mod inventory;
mod keys;
mod legend;
mod look;
mod messages;
mod objects;
mod panel;
mod plots;
mod probes;
mod questions;
mod scenes;
mod selection;
mod status;
mod theme;
mod tools;
mod viewport;

use std::path::{Path, PathBuf};

use egui::{Context, Rect};

pub use browser::Purpose;
pub use inventory::Inventory;
pub use questions::{Departure, Leaving, NOT_SAVED};

use crate::error::Error;
use crate::param::{Param, Value};
use crate::render::{Move, Sharing, Stage};
use crate::runner::{Request, Snapshot};
use crate::scene::{EMPTY_TANK, Edit, List, Location, ObjectId, Scene};
use crate::session::{Chart, Command};

/// All that the panel shows.
pub struct View<'a> {
    /// `None` until the first scene has started.
    pub snapshot: Option<&'a Snapshot>,
    pub is_starting: bool,
    /// What is on show.
    pub stage: Option<&'a Stage>,
    pub location: &'a Location,
    /// What the scene's paths count from.
    pub folder: &'a Path,
    pub scene: &'a Scene,
    pub has_unsaved_edits: bool,
    pub leaving: Option<&'a Leaving>,
    pub can_undo: bool,
    pub can_redo: bool,
    /// What the scene menu offers.
    pub scenes: &'a [Location],
    /// What became of reading or saving the scene's file, and why.
    pub file_error: Option<&'a (&'static str, Error)>,
    pub driver_advice: Option<&'a str>,
    /// Confirms what just happened.
    pub toast: Option<&'a str>,
    pub sharing: &'a Sharing,
    pub fps: f64,
    /// One particle in this many is drawn.
    pub thinning: usize,
    /// The length so far of the video that is being recorded, s.
    pub recorded: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Page {
    #[default]
    Settings,
    Objects,
    Plots,
    Look,
}

/// What the panel remembers between frames. None of it is part of the scene.
#[derive(Default)]
pub struct State {
    pub page: Page,
    pub plots: plots::Plots,
    tools: tools::Tools,
    pub selection: selection::Selection,
    /// The selection as the list last showed it.
    listed: Option<ObjectId>,
    /// The histogram that has been asked for.
    binned: Option<usize>,
    pending: objects::Pending,
    pub import: import::Import,
    pub browser: browser::Browser,
    shows_keys: bool,
    waiting_save: Option<keys::WaitingSave>,
    /// A text box has the keyboard, and what it holds may not be in the scene yet.
    pub is_typing: bool,
}

impl State {
    pub fn select(&mut self, id: Option<ObjectId>) {
        self.selection.id = id;
        if self.page != Page::Plots || id.is_none_or(|id| id.list != List::Probe) {
            self.page = Page::Objects;
        }
    }

    /// For when the objects' numbers have changed.
    pub fn deselect(&mut self) {
        (self.selection.id, self.pending) = (None, None);
    }
}

pub enum Action {
    Send(Request),
    Open(Location),
    /// Opens the dialog that picks a file.
    Browse(Purpose),
    /// A file was picked there.
    Use(Purpose, PathBuf),
    /// A file was dropped on the window.
    Drop(PathBuf),
    Edit(Edit),
    /// Of the selected object.
    Delete,
    Undo,
    Redo,
    Save,
    Export(Chart),
    /// Leaves the scene without its unsaved edits.
    Discard,
    /// Gives up leaving it.
    Stay,
    DismissFileError,
    DismissAdvice,
    Camera(Move),
    Screenshot,
    /// Starts a video, or finishes it.
    Record,
    ExportFrame,
    /// Starts writing frames, or stops.
    ExportFrames,
    Checkpoint,
}

impl Action {
    const RESET: Self = Self::Send(Request::Command(Command::Reset));

    const NEW: Self = Self::Open(Location::BuiltIn(&EMPTY_TANK));

    fn set(param: &'static Param, value: Value) -> Self {
        Self::Send(Request::Command(Command::Set(param, value)))
    }
}

pub fn install(context: &Context) {
    theme::install(context);
    clicks::install(context);
}

/// Lays out one frame, and returns the area that is left for the liquid.
pub fn show(context: &Context, view: &View, state: &mut State, actions: &mut Vec<Action>) -> Rect {
    state.waiting_save.take_if(|_| view.leaving.is_some());
    // The dialog takes the keys and dropped files for itself.
    if !state.browser.is_open() {
        match (view.leaving, view.snapshot) {
            (Some(leaving), _) if !leaving.is_asking => context.memory_mut(|memory| memory.stop_text_input()),
            (None, Some(snapshot)) => keys::read(context, view, snapshot, state, actions),
            _ => {}
        }
        actions
            .extend(context.input(|input| input.raw.dropped_files.first()?.path.clone()).map(Action::Drop));
    }
    status::show(context, view, actions);
    panel::show(context, view, state, actions);
    let binned = (state.page == Page::Plots).then_some(state.plots.binned);
    if view.snapshot.is_some() && std::mem::replace(&mut state.binned, binned) != binned {
        actions.push(Action::Send(Request::Bin(binned)));
    }
    let area = viewport::show(context, view, state, actions);
    objects::finish_hidden_edit(state, actions);
    state.tools.bar(context, area);
    capture::bar(context, area, view, actions);
    if !state.browser.is_open() {
        state.import.show(context, view, actions);
    }
    messages::show(context, area, view, actions);
    if state.browser.is_open() {
        state.browser.show(context, actions);
    } else if let Some(leaving) = view.leaving.filter(|leaving| leaving.is_asking) {
        state.shows_keys = false;
        questions::ask_to_save(context, view, leaving, actions);
    }
    if let Some(snapshot) = view.snapshot.filter(|_| state.shows_keys) {
        state.shows_keys = keys::overlay(context, snapshot);
    }
    state.is_typing = keys::is_typing(context);
    area
}
