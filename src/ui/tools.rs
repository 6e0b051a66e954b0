//! What a drag in the picture does: the tool bar, and each tool's gesture.

use egui::{Area, Color32, Context, Frame, Id, Key, Pos2, Rect, Response, Stroke, Ui, vec2};
use glam::{DVec2, DVec3};

use super::{Action, theme};
use crate::geometry::{Line, Openings};
use crate::render::{Lens, Stage};
use crate::runner::Request;
use crate::sim::Gesture;

/// The mouse's reach in the liquid, in heights of the picture.
const STIR_RADIUS: f32 = 0.1;

/// Radians for a drag as long as the picture is high, and at most.
const TILT_RATE: f64 = 1.6;
const MOST_TILT: f64 = 0.8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Orbit,
    Push,
    Pull,
    Grab,
    Tilt,
    Shake,
    Probe,
    Dye,
}

const TOOLS: [(Tool, Key, &str, &str); 8] = [
    (Tool::Orbit, Key::Num1, "Orbit", "Drag: orbit"),
    (Tool::Push, Key::Num2, "Push", "Drag: push the liquid away"),
    (Tool::Pull, Key::Num3, "Pull", "Drag: pull the liquid along"),
    (Tool::Grab, Key::Num4, "Grab", "Drag a free body; let go to throw it"),
    (Tool::Tilt, Key::Num5, "Tilt", "Drag: tilt the tank"),
    (Tool::Shake, Key::Num6, "Shake", "Drag: shake the tank"),
    (Tool::Probe, Key::Num7, "Probe", "Click a wall or a solid: measure its pressure"),
    (Tool::Dye, Key::Num8, "Dye", "Drag: dye the liquid"),
];

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    /// The body in hand: its number, the point of it that is held, and how far that is from the eye.
    held: Option<(usize, DVec3, f64)>,
    is_touching: bool,
}

impl Tools {
    pub fn hint(&self) -> String {
        let orbit = if self.tool == Tool::Orbit { "" } else { "    Ctrl-drag: orbit" };
        format!("{}{orbit}    Right-drag: pan    Scroll: zoom    F1: all keys", TOOLS[self.tool as usize].3)
    }

    pub fn keys(&mut self, context: &Context) {
        self.tool = TOOLS
            .iter()
            .find(|(_, key, ..)| context.input(|input| input.key_pressed(*key)))
            .map_or(self.tool, |tool| tool.0);
    }

    pub fn bar(&mut self, context: &Context, area: Rect) {
        Area::new(Id::new("tools"))
            .fixed_pos(area.min + vec2(12.0, 10.0))
            .constrain(false)
            .fade_in(false)
            .show(context, |ui| {
                Frame::new().fill(theme::PANEL).corner_radius(6).inner_margin(4).show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = 2.0;
                        for (tool, key, name, help) in TOOLS {
                            ui.selectable_value(&mut self.tool, tool, name)
                                .on_hover_text(format!("{help} ({})", key.symbol_or_name()));
                        }
                    });
                });
            });
    }

    /// `is_dragging` says whether the tool has the pointer.
    pub fn drag(
        &mut self,
        ui: &Ui,
        response: &Response,
        is_dragging: bool,
        lens: &Lens,
        stage: &Stage,
        actions: &mut Vec<Action>,
    ) {
        let area = response.rect;
        if let (Tool::Push | Tool::Pull, Some(pointer)) = (self.tool, response.hover_pos()) {
            ui.painter().circle_stroke(
                pointer,
                STIR_RADIUS * area.height(),
                Stroke::new(1.5_f32, Color32::from_white_alpha(if is_dragging { 160 } else { 60 })),
            );
        }
        let pointers = ui
            .input(|input| input.pointer.press_origin())
            .zip(response.interact_pointer_pos())
            .filter(|_| is_dragging);
        let gesture = pointers
            .and_then(|(from, to)| self.gesture(share_of(area, from), share_of(area, to), lens, stage));
        if !is_dragging {
            self.held = None;
        }
        if std::mem::replace(&mut self.is_touching, gesture.is_some()) || gesture.is_some() {
            actions.push(Action::Send(Request::Touch(gesture.unwrap_or(Gesture::None))));
        }
    }

    fn gesture(&mut self, from: DVec2, to: DVec2, lens: &Lens, stage: &Stage) -> Option<Gesture> {
        let (mut sight, pressed) = (lens.sight(to), lens.sight(from));
        let moved = sight.at(lens.distance) - pressed.at(lens.distance);
        Some(match self.tool {
            Tool::Orbit | Tool::Probe => return None,
            Tool::Push | Tool::Pull => {
                sight.origin = sight.at(lens.distance);
                Gesture::Stir {
                    sight,
                    radius: f64::from(STIR_RADIUS) * lens.height(),
                    pulls: self.tool == Tool::Pull,
                }
            }
            Tool::Dye => Gesture::Dye {
                sight: Line { origin: sight.at(lens.distance), ..sight },
                radius: 0.3 * f64::from(STIR_RADIUS) * lens.height(),
            },
            Tool::Grab => {
                let hit = |solid: &usize| {
                    let own = pressed.transformed(stage.poses.solids[*solid].placement.inverse());
                    let span = stage.scenery.props[*solid]
                        .shape
                        .spans(own, Openings::Lidded)
                        .into_iter()
                        .find(|span| span.start > 0.0)?;
                    Some((*solid, own.at(span.start), span.start))
                };
                self.held = self
                    .held
                    .or_else(|| stage.free_bodies.iter().filter_map(hit).min_by(|a, b| a.2.total_cmp(&b.2)));
                self.held.map(|(solid, at, depth)| Gesture::Hold { solid, at, to: sight.at(depth) })?
            }
            Tool::Tilt => {
                // The top of the tank follows the pointer: sideways, or toward the eye.
                let right = lens.right();
                let lean = right * moved.dot(right) + right.cross(DVec3::Y) * (to.y - from.y) * lens.height();
                Gesture::Carry {
                    shift: DVec3::ZERO,
                    tilt: (DVec3::Y.cross(lean) * TILT_RATE / lens.height()).clamp_length_max(MOST_TILT),
                }
            }
            Tool::Shake => Gesture::Carry { shift: moved, tilt: DVec3::ZERO },
        })
    }
}

/// From 0 to 1 across `area`, with y down.
pub fn share_of(area: Rect, point: Pos2) -> DVec2 {
    let share = (point - area.min) / area.size();
    DVec2::new(share.x.into(), share.y.into())
}

/// Where a point of the scene shows in `area`, if it is before the eye.
pub fn on_screen(area: Rect, lens: &Lens, point: DVec3) -> Option<Pos2> {
    lens.project(point).map(|share| area.lerp_inside(vec2(share.x as f32, share.y as f32)))
}
