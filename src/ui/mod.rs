//! The egui panel. It decides nothing: it reads a [`View`] and returns [`Action`]s.

mod controls;
mod legend;
mod messages;
mod panel;
mod status;
mod theme;
mod viewport;

use egui::{Context, Rect};
use glam::Vec2;

pub use theme::install as install_theme;

use crate::error::Error;
use crate::param::{Param, Value};
use crate::render::Sharing;
use crate::scene::Location;
use crate::session::{Command, Request, Snapshot};

/// All that the panel shows.
pub struct View<'a> {
    /// `None` until the first scene has started.
    pub snapshot: Option<&'a Snapshot>,
    pub is_starting: bool,
    pub scene: &'a Location,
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
}

pub enum Action {
    Send(Request),
    Open(Location),
    Save,
    DismissFileError,
    DismissAdvice,
    /// Drags are in heights of the picture.
    Orbit(Vec2),
    Pan(Vec2),
    Zoom(f32),
    FrameTank,
}

impl Action {
    const RESET: Self = Self::Send(Request::Command(Command::Reset));

    fn set(param: &'static Param, value: Value) -> Self {
        Self::Send(Request::Command(Command::Set(param, value)))
    }
}

/// Lays out one frame, and returns the area that is left for the liquid.
pub fn show(context: &Context, view: &View, actions: &mut Vec<Action>) -> Rect {
    if let Some(snapshot) = view.snapshot {
        viewport::shortcuts(context, snapshot, actions);
    }
    status::show(context, view);
    panel::show(context, view, actions);
    let area = viewport::show(context, view, actions);
    messages::show(context, area, view, actions);
    area
}
