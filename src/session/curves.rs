//! Quantities against time: what the window plots and `validate` judges.

use crate::scene::{Column, Scene, Table};
use crate::sim::Row;

/// A curve that has grown to this many points drops every other one of its older half.
const MOST_POINTS: usize = 200_000;

#[derive(Clone, Debug, Default)]
pub struct Curve {
    pub name: String,
    /// By rising time.
    pub points: Vec<[f64; 2]>,
}

impl Curve {
    /// Each column against the column `t`, or else against the first. The error says what is wrong.
    pub fn from_table(table: &Table) -> Result<Vec<Self>, String> {
        let time = table
            .columns
            .iter()
            .position(|column| Column::TIME_NAMES.contains(&column.name.as_str()))
            .unwrap_or(0);
        let others = table.columns.iter().enumerate().filter(|(place, _)| *place != time);
        let time_zero = table.columns.get(time).map_or(0.0, Column::usual_time_zero);
        let curve = |(_, column): (usize, &Column)| {
            let mut points: Vec<_> = table.columns[time]
                .values
                .iter()
                .zip(&column.values)
                .map(|(&time, &value)| [time - time_zero, value])
                .collect();
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            Self { name: column.name.clone(), points }
        };
        Some(others.map(curve).collect::<Vec<_>>())
            .filter(|curves| !curves.is_empty())
            .ok_or("it needs a column of times and one of values".into())
    }
}

/// Curves with the same times and unit: the columns of one probe.
#[derive(Clone, Debug)]
pub struct Chart {
    pub name: String,
    pub unit: &'static str,
    pub curves: Vec<Curve>,
}

impl Chart {
    pub fn new(name: &str, unit: &'static str, columns: impl IntoIterator<Item = String>) -> Self {
        Self {
            name: name.to_owned(),
            unit,
            curves: columns.into_iter().map(|name| Curve { name, points: Vec::new() }).collect(),
        }
    }

    pub fn of_probes(scene: &Scene) -> Vec<Self> {
        scene
            .probes
            .iter()
            .map(|probe| Self::new(&probe.name, probe.measure.unit(), probe.columns()))
            .collect()
    }

    /// Deals each row's values out to the curves, in order.
    pub fn extend(charts: &mut [Self], rows: &[Row]) {
        for (column, curve) in charts.iter_mut().flat_map(|chart| &mut chart.curves).enumerate() {
            for row in rows {
                if curve.points.len() == MOST_POINTS {
                    let (older, newer) = curve.points.split_at(MOST_POINTS / 2);
                    curve.points = older.iter().step_by(2).chain(newer).copied().collect();
                }
                curve.points.push([row[0], row[column + 1]]);
            }
        }
    }

    pub fn forget_after(&mut self, time: f64) {
        self.curves.iter_mut().for_each(|curve| curve.points.retain(|point| point[0] <= time));
    }

    pub fn rows(&self) -> Vec<Row> {
        let row = |(index, [time, _]): (usize, &[f64; 2])| {
            [*time].into_iter().chain(self.curves.iter().map(|curve| curve.points[index][1])).collect()
        };
        self.curves[0].points.iter().enumerate().map(row).collect()
    }
}
