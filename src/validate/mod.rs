//! The accuracy cases: each is a scene with probes, and a judge of their curves.

mod bodies;
mod experiments;
mod ideal_flow;
mod kleefsman;
mod plot;
mod series;
mod theory;

use std::path::Path;

use serde::Serialize;

pub use plot::Plot;

use crate::error::{Error, Result};
use crate::scene::{LinkedFile, Scene, Table};
use crate::session::{Chart, Curve};
use crate::sim::Summary;

pub struct Case {
    /// That of its built-in scene.
    pub name: &'static str,
    pub seconds: f64,
    pub judge: fn(&Run) -> Result<Verdict>,
}

pub const CASES: &[Case] = &[
    Case { name: "hydrostatic", seconds: 4.0, judge: theory::hydrostatic },
    Case { name: "buoyancy", seconds: 3.0, judge: theory::buoyancy },
    Case { name: "poiseuille", seconds: 0.25, judge: theory::poiseuille },
    Case { name: "couette", seconds: 0.25, judge: theory::couette },
    Case { name: "standing-wave", seconds: 5.0, judge: ideal_flow::standing_wave },
    Case { name: "small-wave", seconds: 5.0, judge: ideal_flow::standing_wave },
    Case { name: "still-water", seconds: 10.0, judge: ideal_flow::still_water },
    Case { name: "eddy", seconds: 4.0, judge: ideal_flow::eddy },
    Case { name: "taylor-green", seconds: 2.5, judge: ideal_flow::taylor_green },
    Case { name: "taylor-green-deep", seconds: 2.5, judge: ideal_flow::taylor_green },
    Case { name: "spheres", seconds: 5.0, judge: bodies::spheres },
    Case { name: "near-neutral", seconds: 30.0, judge: bodies::near_neutral },
    Case { name: "ten-cate", seconds: 1.0, judge: bodies::ten_cate },
    Case { name: "ten-cate-slow", seconds: 1.2, judge: bodies::ten_cate },
    Case { name: "cylinder-20", seconds: 1.8, judge: bodies::cylinder },
    Case { name: "cylinder-100", seconds: 2.2, judge: bodies::cylinder },
    Case { name: "siphon", seconds: 1.0, judge: ideal_flow::siphon },
    Case { name: "dam-energy", seconds: 5.0, judge: ideal_flow::dam_energy },
    Case { name: "spinning-blob", seconds: 3.0, judge: ideal_flow::spinning_blob },
    Case { name: "torricelli", seconds: 1.2, judge: theory::torricelli },
    Case { name: "martin-moyce", seconds: 0.17, judge: experiments::martin_moyce },
    Case { name: "kleefsman", seconds: 3.0, judge: kleefsman::judge },
    Case { name: "spheric-10", seconds: 6.3, judge: experiments::spheric_10 },
    Case { name: "kramer", seconds: 1.8, judge: experiments::kramer },
    Case { name: "thick-channel", seconds: 0.02, judge: theory::poiseuille },
    Case { name: "rayleigh", seconds: 0.2, judge: theory::rayleigh },
    Case { name: "layers", seconds: 3.0, judge: theory::layers },
    Case { name: "dye", seconds: 2.0, judge: theory::dye },
];

pub const TOTALS: u32 = 500;

/// What a case's scene gave.
pub struct Run<'a> {
    pub scene: &'a Scene,
    pub charts: &'a [Chart],
    /// Of the whole liquid, at [`TOTALS`] even times after the start, and at the start.
    pub totals: &'a [(f64, Summary)],
    /// Of the liquid at the start, kg.
    pub mass: f64,
    /// Of its particles, m.
    pub spacing: f64,
    /// The folder of measured curves.
    pub data: Option<&'a Path>,
}

#[derive(Default)]
pub struct Verdict {
    pub checks: Vec<Check>,
    pub plots: Vec<Plot>,
    /// What only whole measured curves could show.
    pub unchecked: Vec<String>,
}

#[derive(Serialize)]
pub struct Check {
    pub what: String,
    /// The error, or the figure itself. NaN where what it looks for never happened.
    pub error: f64,
    /// It must lie between these two.
    pub least: f64,
    pub limit: f64,
    pub unit: &'static str,
    pub passed: bool,
}

impl Verdict {
    fn check(&mut self, what: impl Into<String>, error: f64, limit: f64, unit: &'static str) {
        self.check_within(what, error, [-limit, limit], unit);
    }

    fn check_within(
        &mut self,
        what: impl Into<String>,
        error: f64,
        [least, limit]: [f64; 2],
        unit: &'static str,
    ) {
        let passed = (least..=limit).contains(&error);
        self.checks.push(Check { what: what.into(), error, least, limit, unit, passed });
    }

    /// `share` is 0.01 for 1%.
    fn check_share(&mut self, what: impl Into<String>, share: f64, percent: f64) {
        self.check(what, 100.0 * share, percent, "%");
    }

    fn plot(&mut self, title: impl Into<String>, found: &Curve, reference: Curve) {
        self.plots.push(Plot { title: title.into(), found: found.clone(), reference });
    }
}

impl Run<'_> {
    fn end(&self) -> f64 {
        self.totals.last().map_or(0.0, |(time, _)| *time)
    }

    fn total(&self, name: &str, figure: impl Fn(&Summary) -> f64) -> Curve {
        Curve::of(name, self.totals.iter().map(|(time, summary)| [*time, figure(summary)]))
    }

    fn curve(&self, name: &str) -> Result<&Curve> {
        let found = self.charts.iter().flat_map(|chart| &chart.curves).find(|curve| curve.name == name);
        found.ok_or_else(|| {
            Error::input(format!("the case has no probe `{name}`")).help("leave its probes as they are")
        })
    }

    /// `None` with no folder of data.
    fn measured(&self, column: &str) -> Result<Option<Curve>> {
        self.data.map(|folder| measured(folder, column)).transpose()
    }
}

/// Each file of `--data`, and its measured columns.
const MEASURED: [(&str, &[&str]); 3] = [
    ("kleefsman_2005_heights.csv", &["h1", "h2", "h3", "h4"]),
    ("kleefsman_2005_pressures.csv", &["p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8"]),
    ("sloshing_spheric10_pressure.csv", &["p"]),
];

/// Finds a fault in the data before the long runs do.
pub fn check_data(folder: &Path) -> Result<()> {
    MEASURED
        .iter()
        .flat_map(|(_, columns)| *columns)
        .try_for_each(|column| measured(folder, column).map(drop))
}

fn measured(folder: &Path, column: &str) -> Result<Curve> {
    let file = LinkedFile::new(
        folder,
        MEASURED.iter().find(|(_, columns)| columns.contains(&column)).map_or("", |(file, _)| file),
    );
    let found = Table::read(&file).and_then(|table| Curve::from_table(&table)).and_then(|curves| {
        curves.into_iter().find(|curve| curve.name == column).ok_or(format!("it has no column `{column}`"))
    });
    let refusal = |reason| {
        Error::input(format!("cannot use {}: {reason}", file.0.display()))
            .help("docs/accuracy.md lists the files that --data needs")
    };
    Ok(Curve { name: "measured".into(), ..found.map_err(refusal)? })
}
