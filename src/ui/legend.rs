//! The colour scale, over the picture.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, vec2};

use super::theme;
use crate::render::Legend;
use crate::text;

const STEPS: u32 = 32;

/// `corner` is its lower right.
pub fn paint(painter: &Painter, corner: Pos2, legend: &Legend) {
    let bar = Rect::from_min_max(corner - vec2(200.0, 27.0), corner - vec2(0.0, 17.0));
    painter.rect_filled(bar.expand2(vec2(10.0, 24.0)), 6, theme::PANEL.gamma_multiply(0.85));
    let mut mesh = Mesh::default();
    for step in 0..=STEPS {
        let share = step as f32 / STEPS as f32;
        let [red, green, blue] = Legend::color(legend.field, share.into());
        [0.0, 1.0].into_iter().for_each(|down| {
            mesh.colored_vertex(bar.lerp_inside(vec2(share, down)), Color32::from_rgb(red, green, blue))
        });
    }
    (0..2 * STEPS).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    painter.add(mesh);

    let font = FontId::proportional(12.0);
    painter.text(
        bar.left_top() - vec2(0.0, 4.0),
        Align2::LEFT_BOTTOM,
        legend.title(),
        font.clone(),
        theme::TEXT,
    );
    for (share, anchor) in [(0.0, Align2::LEFT_TOP), (0.5, Align2::CENTER_TOP), (1.0, Align2::RIGHT_TOP)] {
        let value = text::significant(legend.low + f64::from(share) * (legend.high - legend.low), 6);
        painter.text(
            bar.lerp_inside(vec2(share, 1.3)),
            anchor,
            text::exact(value),
            font.clone(),
            theme::TEXT,
        );
    }
}
