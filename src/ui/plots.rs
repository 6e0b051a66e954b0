//! The panel's page of plots: the probes' curves, energy and compression, and a histogram.

use std::path::Path;
use std::sync::PoisonError;

use egui::{Button, Color32, ComboBox, TextEdit, Ui};
use egui_plot::{AxisHints, Bar, BarChart, Corner, Legend, Line, Plot};

use super::{Action, Purpose, inventory, theme};
use crate::runner::Snapshot;
use crate::scene::{LinkedFile, Table};
use crate::session::{Chart, Curve};
use crate::sim::{BINNED, Histogram};

const COLORS: [Color32; 3] = [theme::ACCENT, Color32::from_rgb(96, 208, 140), theme::ERROR];

/// A curve is drawn as the extremes of this many spans of it, so that no peak is lost.
const SPANS: usize = 600;

/// Above the curves for each line of the legend, as a share of their height, so that it hides no peak.
const LEGEND_ROOM: f64 = 0.15;

#[derive(Default)]
pub struct Plots {
    pub(super) chart: usize,
    pub binned: usize,
    path: String,
    /// The user's own curves, and which of them is on show.
    measured: Option<Result<Vec<Curve>, String>>,
    column: usize,
}

impl Plots {
    pub fn measure_against(&mut self, path: &Path) {
        (self.path, self.column) = (path.display().to_string(), 0);
        self.measured = (!self.path.is_empty())
            .then(|| Table::read(&LinkedFile(path.to_owned())).and_then(|table| Curve::from_table(&table)));
    }

    pub fn show(&mut self, ui: &mut Ui, snapshot: &Snapshot, has_probes: bool, actions: &mut Vec<Action>) {
        let charts = snapshot.charts.lock().unwrap_or_else(PoisonError::into_inner);
        self.chart = self.chart.min(charts.len() - 1);
        let title = |chart: &Chart| format!("{}, {}", chart.name, chart.unit);
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("chart").width(250.0).truncate().show_index(
                ui,
                &mut self.chart,
                charts.len(),
                |chart| title(&charts[chart]),
            );
            let export = ui
                .add(Button::new("Export").min_size([82.0, 20.0].into()))
                .on_hover_text("Write this plot to a new CSV file beside the scene");
            actions.extend(export.clicked().then(|| Action::Export(charts[self.chart].clone())));
        });
        let chart = &charts[self.chart];
        let measured = self.measured.iter().flatten().map(|curves| &curves[self.column]);
        let lines: Vec<_> = measured
            .map(|curve| (outline(curve), "measured", theme::WARNING))
            .chain(
                chart
                    .curves
                    .iter()
                    .zip(COLORS)
                    .map(|(curve, color)| (outline(curve), curve.name.as_str(), color)),
            )
            .collect();
        let values = lines.iter().flat_map(|(points, ..)| points).map(|point| point[1]);
        let (low, high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        plot((snapshot.run, self.chart), 260.0, "t, s".into())
            .include_y(if low > high { 0.0 } else { high + (high - low) * LEGEND_ROOM * lines.len() as f64 })
            .legend(Legend::default().position(Corner::RightTop))
            .show(ui, |plot| {
                lines
                    .into_iter()
                    .for_each(|(points, name, color)| plot.line(Line::new(name, points).color(color)));
            });
        self.measured_row(ui, actions);
        if !has_probes {
            ui.weak("To add a probe, pick Probe above the picture and click.");
        }
        ui.separator();
        ui.horizontal(|ui| {
            (0..BINNED.len())
                .for_each(|quantity| drop(ui.selectable_value(&mut self.binned, quantity, BINNED[quantity])))
        });
        snapshot.histogram.iter().for_each(|histogram| bars(ui, histogram));
    }

    fn measured_row(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            let compare = ui
                .add(Button::new("Compare…").min_size([82.0, 20.0].into()))
                .on_hover_text("Draw a measured curve over this plot: a CSV file with a column t");
            actions.extend(compare.clicked().then_some(Action::Browse(Purpose::MeasuredCurve)));
            let has_columns = matches!(self.measured, Some(Ok(_)));
            let path = TextEdit::singleline(&mut self.path)
                .hint_text("with a measured curve, from a CSV file")
                .desired_width(if has_columns { 160.0 } else { 250.0 });
            let path = ui.add(path);
            inventory::name(&path, "Measured curve");
            if path.lost_focus() {
                self.measure_against(Path::new(self.path.clone().trim()));
            }
            if let Some(Ok(curves)) = &self.measured {
                ComboBox::from_id_salt("column").width(82.0).truncate().show_index(
                    ui,
                    &mut self.column,
                    curves.len(),
                    |column| &curves[column].name,
                );
            }
        });
        if let Some(Err(reason)) = &self.measured {
            ui.colored_label(theme::ERROR, format!("Cannot use {}: {reason}", self.path));
        }
    }
}

fn plot<'a>(id: impl std::hash::Hash, height: f32, label: String) -> Plot<'a> {
    Plot::new(id)
        .width(348.0)
        .height(height)
        .allow_scroll(false)
        .custom_x_axes(vec![AxisHints::new_x().label(label).min_thickness(34.0).label_spacing(18.0..=24.0)])
        .custom_y_axes(vec![AxisHints::new_y().min_thickness(36.0).label_spacing(12.0..=15.0)])
}

fn outline(curve: &Curve) -> Vec<[f64; 2]> {
    let extremes = curve.points.chunks(curve.points.len().div_ceil(SPANS).max(1)).flat_map(|span| {
        let by_value = |a: &&[f64; 2], b: &&[f64; 2]| a[1].total_cmp(&b[1]);
        let mut pair = [span.iter().min_by(by_value), span.iter().max_by(by_value)]
            .map(|point| *point.unwrap_or(&span[0]));
        pair.sort_by(|a, b| a[0].total_cmp(&b[0]));
        pair
    });
    extremes.collect()
}

fn bars(ui: &mut Ui, Histogram { quantity, unit, low, width, counts }: &Histogram) {
    let total = counts.iter().sum::<u64>().max(1) as f64;
    let bar = |(bin, &count): (usize, &u64)| {
        Bar::new(low + (bin as f64 + 0.5) * width, 100.0 * count as f64 / total).width(*width)
    };
    plot(("histogram", quantity), 200.0, format!("% of the particles, by {} {unit}", BINNED[*quantity]))
        .show(ui, |plot| {
            plot.bar_chart(
                BarChart::new("", counts.iter().enumerate().map(bar).collect()).color(theme::ACCENT),
            )
        });
}
