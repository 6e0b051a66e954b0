//! Figures of the run: the bar at the bottom with its timeline, and the panel's part on performance.

use egui::{Align, Context, Grid, Label, Layout, ProgressBar, TopBottomPanel, Ui, vec2};

use super::{Action, View, inventory, theme};
use crate::runner::{Request, Snapshot};
use crate::text;

pub fn show(context: &Context, view: &View, actions: &mut Vec<Action>) {
    TopBottomPanel::bottom("status").exact_height(26.0).show(context, |ui| {
        let Some(snapshot) = view.snapshot else { return };
        let measures = &snapshot.measures;
        let compression = format!("{:.2}% compression", 100.0 * measures.summary.mean_compression);
        let pace = if snapshot.paused {
            "paused".into()
        } else {
            format!("{} simulated s per s", text::short(text::significant(measures.pace, 2)))
        };
        // Enough to see it move, from frame to frame or from step to step.
        let tick =
            if snapshot.paused { measures.time_step } else { (measures.pace / 10.0).max(measures.time_step) };
        let decimals = (-tick.log10()).ceil().clamp(2.0, 7.0) as usize;
        ui.horizontal_centered(|ui| {
            // Fixed widths, so that figures do not shove each other about as they change.
            for (width, figure) in [
                (100.0, format!("t = {:.decimals$} s", snapshot.seconds)),
                (175.0, pace),
                (60.0, format!("{:.0} fps", view.fps)),
                (130.0, format!("{} particles", text::count(snapshot.particles as u64))),
                (130.0, compression),
            ] {
                ui.allocate_ui_with_layout(vec2(width, 20.0), Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_width(width);
                    ui.label(figure);
                });
            }
            timeline(ui, snapshot, actions);
        });
    });
}

fn timeline(ui: &mut Ui, snapshot: &Snapshot, actions: &mut Vec<Action>) {
    let (mut time, span) = (snapshot.seconds, snapshot.history.clone());
    ui.weak(format!("Rewind (from {:.2} s)", span.start()));
    ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(20.0);
    let slider = ui.add_enabled(
        span.start() < span.end(),
        egui::Slider::new(&mut time, span).show_value(false).smart_aim(false),
    );
    inventory::name(&slider, "Rewind slider");
    if slider.on_hover_text("Drag back through the run, change a slider, and go on from there").changed() {
        actions.push(Action::Send(Request::Rewind(time)));
    }
}

pub fn performance(ui: &mut Ui, view: &View, snapshot: &Snapshot) {
    let (measures, sharing) = (&snapshot.measures, view.sharing);
    let total: f64 = measures.stages.iter().map(|(_, seconds)| seconds).sum();
    Grid::new("device").num_columns(2).min_col_width(88.0).min_row_height(14.0).spacing([6.0, 3.0]).show(
        ui,
        |ui| {
            let route = format!("{} ({})", sharing.route.kind(), sharing.route.name());
            let step =
                format!("{} ms, limited by {}", text::short(1e3 * measures.time_step), measures.step_limit);
            let iterations = measures.iterations.to_string();
            for (name, value, details) in [
                ("Device", &sharing.gpu.device.name, &[][..]),
                ("Vertex buffer", &route, &sharing.refusals),
                ("Time step", &step, &[]),
                ("Iterations", &iterations, &[]),
            ]
            .into_iter()
            .take(3 + usize::from(snapshot.live.is_incompressible))
            {
                ui.weak(name);
                let label = ui.add(Label::new(value).truncate());
                if !details.is_empty() {
                    label.on_hover_text(format!("Why not a more direct route:\n{}", details.join("\n")));
                }
                ui.end_row();
            }
        },
    );
    Grid::new("stages").num_columns(3).min_row_height(14.0).spacing([10.0, 3.0]).show(ui, |ui| {
        for (stage, seconds) in &measures.stages {
            ui.weak(*stage);
            let share = (seconds / total.max(f64::MIN_POSITIVE)) as f32;
            ui.add(
                ProgressBar::new(share)
                    .desired_width(140.0)
                    .desired_height(6.0)
                    .corner_radius(2)
                    .fill(theme::ACCENT),
            );
            ui.label(format!("{:.3} ms", 1e3 * seconds));
            ui.end_row();
        }
    });
}
