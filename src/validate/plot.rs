//! A case's curves beside their references, as SVG.

use plotters::prelude::*;

use crate::error::{Doing, Result};
use crate::session::Curve;

const SIZE: (u32, u32) = (760, 250);
const FOUND: RGBColor = RGBColor(20, 110, 200);
const REFERENCE: RGBColor = RGBColor(225, 110, 20);

/// A reference with fewer points than this is drawn as dots.
const LEAST_FOR_A_LINE: usize = 20;

pub struct Plot {
    pub title: String,
    pub found: Curve,
    pub reference: Curve,
}

impl Plot {
    /// One below the other.
    pub fn svg(case: &str, plots: &[Self]) -> Result<String> {
        let mut svg = String::new();
        let page =
            SVGBackend::with_string(&mut svg, (SIZE.0, SIZE.1 * plots.len() as u32)).into_drawing_area();
        page.fill(&WHITE).doing("draw a plot")?;
        for (plot, area) in plots.iter().zip(page.split_evenly((plots.len(), 1))) {
            plot.draw(case, &area).doing("draw a plot")?;
        }
        drop(page);
        Ok(svg)
    }

    fn draw(
        &self,
        case: &str,
        area: &DrawingArea<SVGBackend, plotters::coord::Shift>,
    ) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let end = self.found.points.last().map_or(1.0, |point| point[0]);
        let [found, reference] = [&self.found, &self.reference].map(|curve| {
            curve
                .points
                .iter()
                .filter(|[time, value]| *time <= end && value.is_finite())
                .map(|&point| point.into())
                .collect::<Vec<(f64, f64)>>()
        });
        let (low, high) = found
            .iter()
            .chain(&reference)
            .fold((0.0f64, 1e-9f64), |(low, high), point| (low.min(point.1), high.max(point.1)));
        let mut chart = ChartBuilder::on(area)
            .caption(format!("{case}: {}, against seconds", self.title), ("sans-serif", 18))
            .margin(10)
            .x_label_area_size(22)
            .y_label_area_size(56)
            .build_cartesian_2d(0.0..end, 1.1 * low..1.1 * high)?;
        chart.configure_mesh().max_light_lines(0).y_labels(6).label_style(("sans-serif", 14)).draw()?;

        chart
            .draw_series(LineSeries::new(found, FOUND))?
            .label("Undine")
            .legend(|at| Circle::new(at, 4, FOUND.filled()));
        if reference.len() < LEAST_FOR_A_LINE {
            chart.draw_series(reference.into_iter().map(|at| Circle::new(at, 4, REFERENCE.filled())))?
        } else {
            chart.draw_series(LineSeries::new(reference, REFERENCE))?
        }
        .label(&self.reference.name)
        .legend(|at| Circle::new(at, 4, REFERENCE.filled()));
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .legend_area_size(14)
            .label_font(("sans-serif", 14))
            .draw()
    }
}
