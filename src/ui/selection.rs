//! The selected object in the picture: picking it, its outline, and the gizmo that moves it.

use egui::epaint::{Mesh, Vertex, WHITE_UV};
use egui::{Rect, Response, Rgba, Stroke, Ui};
use glam::{DMat4, DVec2, DVec3};
use transform_gizmo::math::Transform;
use transform_gizmo::{Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation};

use super::{Action, theme, tools};
use crate::geometry::{Bounds, Openings};
use crate::render::{Lens, Scenery, Stage};
use crate::scene::{Edit, List, ObjectId, Scene};

#[derive(Default)]
pub struct Selection {
    pub id: Option<ObjectId>,
    gizmo: Gizmo,
    /// How far the gizmo has been dragged. The scene changes, and restarts, when it is let go.
    moved: DVec3,
}

impl Selection {
    /// Selects what is seen at `pointer`. Fills, glass and the shapes of probes count only where nothing solid is behind them.
    pub fn pick(&mut self, pointer: DVec2, scene: &Scene, lens: &Lens, stage: &Stage) {
        let hit = |id: ObjectId| {
            let solid = scene.solids.get(id.index).filter(|_| id.list == List::Solid);
            let prop = solid.and(stage.scenery.props.get(id.index));
            let shape = prop.map(|prop| prop.shape.clone()).or_else(|| scene.shape_of(id))?;
            let placement = Scenery::placement(prop.map(|_| id.index), &stage.poses);
            let span = shape
                .spans(lens.sight(pointer).transformed(placement.inverse()), Openings::Open)
                .into_iter()
                .find(|span| span.end > 0.0)?;
            Some((
                u8::from(matches!(id.list, List::Fill | List::Probe)) * 2
                    + u8::from(solid.is_some_and(|solid| solid.color[3] < 1.0)),
                span.start,
                id,
            ))
        };
        let hits = scene.objects.iter().filter_map(|object| hit(object.id));
        self.id = hits.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|hit| hit.2);
    }

    /// Returns whether the gizmo has the pointer.
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        scene: &Scene,
        lens: &Lens,
        actions: &mut Vec<Action>,
    ) -> bool {
        let Some((id, shape)) = self.id.and_then(|id| Some((id, scene.shape_of(id)?))) else { return false };
        let (bounds, area) = (shape.bounds(), response.rect);
        outline(ui, area, bounds.moved(self.moved), lens);

        let rows = |matrix: DMat4| matrix.transpose().to_cols_array_2d().into();
        self.gizmo.update_config(GizmoConfig {
            view_matrix: rows(lens.view),
            projection_matrix: rows(lens.projection),
            viewport: area,
            pixels_per_point: ui.pixels_per_point(),
            modes: GizmoMode::TranslateX
                | GizmoMode::TranslateY
                | GizmoMode::TranslateZ
                | GizmoMode::TranslateXZ,
            orientation: GizmoOrientation::Global,
            ..GizmoConfig::default()
        });
        let target = Transform {
            translation: (bounds.center() + self.moved).to_array().into(),
            ..Transform::default()
        };
        // Not `GizmoExt::interact`, which would take every click in the window from the panel and the picture.
        let (pointer, is_pressed, is_down) = ui.input(|input| {
            (
                input.pointer.latest_pos().unwrap_or_default(),
                input.pointer.primary_pressed(),
                input.pointer.primary_down(),
            )
        });
        let interaction = GizmoInteraction {
            cursor_pos: pointer.into(),
            hovered: response.hovered(),
            drag_started: is_pressed,
            dragging: is_down,
        };
        match self.gizmo.update(interaction, &[target]) {
            Some((_, moved)) => {
                self.moved = DVec3::from(<[f64; 3]>::from(moved[0].translation)) - bounds.center()
            }
            None if !is_down && self.moved != DVec3::ZERO => {
                actions.push(Action::Edit(Edit::Move(id, std::mem::take(&mut self.moved))))
            }
            None => {}
        }
        let drawn = self.gizmo.draw();
        let vertex = |(at, [red, green, blue, alpha]): ([f32; 2], [f32; 4])| Vertex {
            pos: at.into(),
            uv: WHITE_UV,
            color: Rgba::from_rgba_premultiplied(red, green, blue, alpha).into(),
        };
        ui.painter().add(Mesh {
            indices: drawn.indices,
            vertices: drawn.vertices.into_iter().zip(drawn.colors).map(vertex).collect(),
            ..Mesh::default()
        });
        self.gizmo.is_focused()
    }
}

/// The box around where the object starts.
fn outline(ui: &Ui, area: Rect, bounds: Bounds, lens: &Lens) {
    let corners = bounds.corners().map(|corner| tools::on_screen(area, lens, corner));
    let edges = (0..8)
        .flat_map(|corner| [1, 2, 4].map(|axis| (corner, corner | axis)))
        .filter(|(from, to)| from != to);
    for (from, to) in edges.filter_map(|(from, to)| corners[from].zip(corners[to])) {
        ui.painter().line_segment([from, to], Stroke::new(1.5_f32, theme::WARNING));
    }
}
