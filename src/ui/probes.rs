//! Probes and springs in the picture: their marks, and placing a probe with a click.

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, vec2};
use glam::{DVec2, DVec3};

use super::{theme, tools};
use crate::geometry::{Line, Openings};
use crate::param::Value;
use crate::render::{Lens, Scenery, Stage};
use crate::scene::{Edit, List, Measure, Scene};
use crate::text;

/// The zigzags of a spring.
const COILS: u8 = 16;

pub fn mark(painter: &Painter, area: Rect, scene: &Scene, lens: &Lens, stage: &Stage) {
    for spring in &scene.springs {
        let end = |solid, point| {
            tools::on_screen(area, lens, Scenery::placement(solid, &stage.poses).transform_point3(point))
        };
        let (Some(anchor), Some(at)) = (end(None, spring.anchor), end(Some(spring.solid), spring.at)) else {
            continue;
        };
        let aside = 4.0 * (at - anchor).normalized().rot90();
        let coil = (1..COILS).map(|turn| {
            anchor.lerp(at, f32::from(turn) / f32::from(COILS)) + if turn % 2 == 0 { aside } else { -aside }
        });
        painter.line(
            [anchor].into_iter().chain(coil).chain([at]).collect(),
            Stroke::new(1.5_f32, Color32::WHITE),
        );
        painter.circle(anchor, 3.0, Color32::WHITE, Stroke::new(1.5_f32, Color32::BLACK));
    }
    for probe in &scene.probes {
        let Some(shape) = probe.measure.shape(scene.tank()) else { continue };
        let placement = Scenery::placement(probe.solid, &stage.poses);
        let on_screen = |point| tools::on_screen(area, lens, placement.transform_point3(point));
        let center = shape.bounds().center();
        let Some(at) = on_screen(center.clamp(scene.tank().min, scene.tank().max)) else { continue };
        if let (Measure::Height(_), Some(top)) = (&probe.measure, on_screen(top_above(center, scene))) {
            painter.line_segment([at, top], Stroke::new(1.0_f32, theme::WARNING.gamma_multiply(0.6)));
        }
        painter.circle(at, 4.5, theme::WARNING, Stroke::new(1.5_f32, Color32::BLACK));
        let name = painter.layout_no_wrap(probe.name.clone(), FontId::proportional(13.0), theme::WARNING);
        let label = Align2::LEFT_BOTTOM.anchor_size(at + vec2(8.0, -5.0), name.size());
        painter.rect_filled(label.expand(2.0), 3, theme::PANEL.gamma_multiply(0.8));
        painter.galley(label.min, name, theme::WARNING);
    }
}

/// Where the line against gravity from `point` leaves the tank.
fn top_above(point: DVec3, scene: &Scene) -> DVec3 {
    let line = Line { origin: point, direction: (-scene.settings.domain.gravity).normalize_or(DVec3::Y) };
    line.in_box(scene.tank()).map_or(point, |span| line.at(span.end))
}

/// A pressure probe on the solid that is seen at `pointer`, or else on the tank's floor or far wall.
pub fn place(pointer: DVec2, scene: &Scene, lens: &Lens, stage: &Stage) -> Option<Edit> {
    let seen_from =
        |solid| lens.sight(pointer).transformed(Scenery::placement(solid, &stage.poses).inverse());
    let on_solid =
        stage.scenery.props.iter().take(scene.solids.len()).enumerate().filter_map(|(number, prop)| {
            let span = prop
                .shape
                .spans(seen_from(Some(number)), Openings::Open)
                .into_iter()
                .find(|span| span.start > 0.0)?;
            Some((span.start, Some(number)))
        });
    let on_tank = (seen_from(None).in_box(scene.tank())?.end, None);
    let (distance, carrier) = on_solid.chain([on_tank]).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let at: DVec3 = text::tidy(seen_from(carrier).at(distance), scene.tank().size());
    let solid = carrier.map(|solid| toml_edit::Value::from(&scene.solids[solid].name).to_string());
    Some(Edit::Add(
        List::Probe,
        vec![("at".into(), Some(Value::Vector(at).to_string())), ("solid".into(), solid)],
    ))
}
