//! The area that shows the liquid: the mouse, the keys, and what is written over the picture.

use egui::{Align2, CentralPanel, Context, FontId, Frame, PointerButton, Rect, Sense, vec2};
use glam::Vec2;

use super::tools::{Tool, share_of};
use super::{Action, Page, State, View, inventory, legend, probes, theme};
use crate::param::{Field, Style};
use crate::render::{Camera, Move};

/// Points of scrolling that zoom by a factor of e.
const SCROLL_PER_ZOOM: f32 = 350.0;

pub fn show(context: &Context, view: &View, state: &mut State, actions: &mut Vec<Action>) -> Rect {
    let panel = CentralPanel::default().frame(Frame::NONE).show(context, |ui| {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        inventory::name(&response, "Viewport");
        let modifiers = ui.input(|input| input.modifiers);
        let is_primary =
            response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        let mut has_camera =
            !is_primary || modifiers.any() || matches!(state.tools.tool, Tool::Orbit | Tool::Probe);
        if let Some((stage, snapshot)) = view.stage.zip(view.snapshot) {
            let lens = Camera::of(&snapshot.settings.camera, stage, area.aspect_ratio()).lens(stage.origin);
            let has_gizmo = state.page == Page::Objects
                && state.selection.show(ui, &response, view.scene, &lens, actions);
            if let Some(pointer) = response
                .interact_pointer_pos()
                .filter(|_| state.page == Page::Objects && response.clicked() && has_camera && !has_gizmo)
            {
                state.selection.pick(share_of(area, pointer), view.scene, &lens, stage);
            }
            probes::mark(ui.painter(), area, view.scene, &lens, stage);
            if let Some(pointer) = response
                .interact_pointer_pos()
                .filter(|_| state.tools.tool == Tool::Probe && response.clicked() && !has_gizmo)
                && let Some(edit) = probes::place(share_of(area, pointer), view.scene, &lens, stage)
            {
                actions.push(Action::Edit(edit));
                (state.page, state.plots.chart) = (Page::Plots, view.scene.probes.len());
            }
            state.tools.drag(ui, &response, !has_camera && !has_gizmo, &lens, stage, actions);
            has_camera &= !has_gizmo;
        }
        let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y) / area.height().max(1.0);
        if has_camera && drag != Vec2::ZERO {
            let orbits = response.dragged_by(PointerButton::Primary) && !modifiers.shift;
            actions.push(Action::Camera(if orbits { Move::Orbit(drag) } else { Move::Pan(drag) }));
        }
        let zoom =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM).exp());
        if response.hovered() && zoom != 1.0 {
            actions.push(Action::Camera(Move::Zoom(zoom)));
        }

        let painter = ui.painter();
        if let Some(stage) = view
            .stage
            .filter(|stage| stage.view.style == Style::Particles && stage.view.color_by != Field::Liquid)
        {
            legend::paint(painter, area.right_bottom() - vec2(20.0, 14.0), &stage.legend);
        }
        let label = |at, anchor: Align2, text: String, size| {
            let text = painter.layout_no_wrap(text, FontId::proportional(size), theme::TEXT);
            let place = anchor.anchor_size(at, text.size());
            painter.rect_filled(place.expand2(vec2(8.0, 4.0)), 6, theme::PANEL.gamma_multiply(0.7));
            painter.galley(place.min, text, theme::TEXT);
        };
        if area.width() > 800.0 {
            label(area.left_bottom() + vec2(20.0, -14.0), Align2::LEFT_BOTTOM, state.tools.hint(), 12.0);
        }
        if view.stage.is_none() || view.is_starting {
            label(area.center(), Align2::CENTER_CENTER, "Starting the scene…".into(), 18.0);
        }
        area
    });
    panel.inner
}
