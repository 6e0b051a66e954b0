//! The list of what the window shows, by name and place, that `--controls` writes for scripts and tests.
//!
//! Any text that is painted is in it, so a button goes by its label. A control with no label of its
//! own, such as a slider, is given one with [`name`].

use std::path::PathBuf;

use egui::{Context, Event, Id, LayerId, Order, Rect, Response, Shape};
use serde::Serialize;
use serde_json::json;

use crate::error::Result;
use crate::files;

/// The controls that have been named in this frame. egui's memory has it only while a list is kept.
#[derive(Clone, Default)]
struct Named(Vec<(String, LayerId, Rect)>);

/// The text within the control becomes its value.
pub fn name(control: &Response, name: impl ToString) {
    control.ctx.data_mut(|data| {
        if let Some(Named(all)) = data.get_temp_mut_or_default::<Option<Named>>(Id::NULL) {
            all.push((name.to_string(), control.layer_id, control.interact_rect));
        }
    });
}

#[derive(Clone, PartialEq, Serialize)]
struct Control {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    /// Left, top, right and bottom, in pixels of the window.
    bounds: [i32; 4],
    /// A click would reach it: it is enabled, nothing covers it, and it has stopped moving.
    ready: bool,
}

pub struct Inventory {
    path: PathBuf,
    frame: u64,
    controls: Vec<Control>,
    layers: Vec<LayerId>,
    /// Buttons and keys let go before this frame, whose effect it thus shows, and those in this frame.
    inputs: (usize, usize),
    is_written: bool,
}

impl Inventory {
    pub fn new(context: &Context, path: PathBuf) -> Self {
        take_named(context);
        Self { path, frame: 0, controls: Vec::new(), layers: Vec::new(), inputs: (0, 0), is_written: false }
    }

    /// Called when all of a frame has been laid out.
    pub fn take(&mut self, context: &Context) {
        let layers = layers_on_show(context);
        let (mut controls, mut has_moved) = (controls_on(context, &layers), false);
        for control in &mut controls {
            // egui finds what is clicked by where things stood in the frame before, and what covered them.
            let has_stayed =
                layers == self.layers && self.controls.iter().any(|before| before.bounds == control.bounds);
            control.ready &= has_stayed;
            has_moved |= !has_stayed;
        }
        let is_release = |event: &&Event| {
            matches!(event, Event::PointerButton { pressed: false, .. } | Event::Key { pressed: false, .. })
        };
        let released = context.input(|input| input.raw.events.iter().filter(is_release).count());
        if has_moved || released > 0 {
            context.request_repaint();
        }
        self.is_written &= controls == self.controls && self.inputs.1 == 0;
        self.inputs = (self.inputs.0 + self.inputs.1, released);
        (self.frame, self.controls, self.layers) = (context.cumulative_frame_nr(), controls, layers);
    }

    /// Replaces the file in one move, if anything has changed.
    pub fn write(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.is_written, true) {
            return Ok(());
        }
        let list = json!({ "frame": self.frame, "inputs": self.inputs.0, "controls": self.controls });
        files::write_atomically(&self.path, |file| Ok(serde_json::to_writer(file, &list)?))
    }
}

fn take_named(context: &Context) -> Named {
    let named = context
        .data_mut(|data| data.get_temp_mut_or_default::<Option<Named>>(Id::NULL).replace(Named::default()));
    named.unwrap_or_default()
}

/// From the back to the front, without tooltips.
fn layers_on_show(context: &Context) -> Vec<LayerId> {
    let mut layers = context.memory(|memory| Vec::from_iter(memory.layer_ids()));
    let is_painted =
        |layer| context.graphics(|graphics| graphics.get(layer).is_some_and(|list| !list.is_empty()));
    layers.retain(|layer| layer.order != Order::Tooltip && is_painted(*layer));
    layers
}

fn controls_on(context: &Context, layers: &[LayerId]) -> Vec<Control> {
    let (Named(named), mut controls) = (take_named(context), Vec::new());
    for &layer in layers {
        let (mut texts, mut boxes) = (texts_on(context, layer), Vec::new());
        for (name, _, area) in named.iter().filter(|(_, on, area)| *on == layer && area.is_positive()) {
            let within = texts.extract_if(.., |(_, text)| area.contains(text.center()));
            let value = within.map(|(text, _)| text).reduce(|all, text| format!("{all} {text}"));
            boxes.push(control(context, layer, name, value, *area));
        }
        for (text, area) in texts {
            // Without the icon that may lead it.
            let words = text
                .split_once(' ')
                .filter(|(icon, _)| icon.chars().all(|sign| sign > '\u{2100}' && !sign.is_alphanumeric()));
            controls.push(control(context, layer, words.map_or(&text, |(_, words)| words), None, area));
        }
        controls.append(&mut boxes);
    }
    controls
}

/// Each with the part of it that is not scrolled out of sight.
fn texts_on(context: &Context, layer: LayerId) -> Vec<(String, Rect)> {
    context.graphics(|graphics| {
        let shapes = graphics.get(layer).into_iter().flat_map(|list| list.all_entries());
        let texts = shapes.filter_map(|clipped| {
            let Shape::Text(text) = &clipped.shape else { return None };
            let area = text.galley.rect.translate(text.pos.to_vec2()).intersect(clipped.clip_rect);
            area.is_positive().then(|| (text.galley.text().to_owned(), area))
        });
        texts.collect()
    })
}

fn control(context: &Context, layer: LayerId, name: &str, value: Option<String>, area: Rect) -> Control {
    let is_disabled = context.viewport(|viewport| {
        let mut widgets = viewport.this_pass.widgets.get_layer(layer);
        widgets.any(|widget| !widget.enabled && widget.interact_rect.contains(area.center()))
    });
    let pixels = area * context.pixels_per_point();
    Control {
        name: name.trim().to_owned(),
        value,
        bounds: [pixels.left(), pixels.top(), pixels.right(), pixels.bottom()]
            .map(|edge| edge.round() as i32),
        ready: !is_disabled && context.layer_id_at(area.center()) == Some(layer),
    }
}
