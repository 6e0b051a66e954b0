//! `undine validate`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::machine::DeviceChoice;
use super::options::{Format, Overrides, tell};
use super::progress::{Progress, catch_interrupts};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::{BuiltIn, Scene};
use crate::session::{Chart, Session};
use crate::sim::{DEFAULT_PARTICLES, Model};
use crate::validate::{self, CASES, Case, Check, Plot, Run, TOTALS, Verdict};
use crate::{files, text};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// [default: all, which takes hours on a CPU]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(CASES.iter().map(|case| case.name)), ignore_case = true)]
    cases: Vec<String>,
    /// A folder of measured curves, to compare whole curves too
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A folder for a plot of each case
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replaces plots that already exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let is_chosen = |case: &&Case| {
        arguments.cases.is_empty() || arguments.cases.iter().any(|name| name.eq_ignore_ascii_case(case.name))
    };
    let cases: Vec<_> = CASES.iter().filter(is_chosen).collect();
    arguments.data.as_deref().map(validate::check_data).transpose()?;
    let plot_file =
        |case: &Case| arguments.out.as_ref().map(|folder| folder.join(format!("{}.svg", case.name)));
    cases
        .iter()
        .filter_map(|case| plot_file(case))
        .try_for_each(|file| files::refuse_to_overwrite(&file, arguments.force))?;
    if let Some(folder) = &arguments.out {
        std::fs::create_dir_all(folder).map_err(|reason| Error::cannot_write(folder, reason))?;
    }
    let gpu = Gpu::open(&arguments.device.choose()?)?;
    catch_interrupts()?;
    tell(format_args!("on {}", gpu.device.name));

    let (mut outcomes, mut missed) = (Vec::new(), 0);
    for case in cases {
        let (particles, verdict) = run(case, &gpu, &arguments)?;
        if let Some(file) = plot_file(case) {
            files::write_text(&file, &Plot::svg(case.name, &verdict.plots)?)?;
        }
        if !verdict.unchecked.is_empty() {
            tell(format_args!("note: {} needs --data for: {}", case.name, verdict.unchecked.join("; ")));
        }
        missed += verdict.checks.iter().filter(|check| !check.passed).count();
        if !arguments.format.json {
            let lines: String = verdict.checks.iter().map(line).collect();
            arguments
                .format
                .print(&(), format!("{}: {} particles{lines}", case.name, text::count(particles)))?;
        }
        outcomes.push(json!({ "case": case.name, "particles": particles, "checks": verdict.checks }));
    }
    if arguments.format.json {
        arguments.format.print(&outcomes, "")?;
    }
    if missed > 0 { Err(Error::failure(format!("errors over their limit: {missed}"))) } else { Ok(()) }
}

fn run(case: &Case, gpu: &Gpu, arguments: &Arguments) -> Result<(u64, Verdict)> {
    let scene = Scene::parse(case.name, BuiltIn::named(case.name)?.text, &arguments.overrides.set)?;
    let plain = Scene::parse(case.name, BuiltIn::named(case.name)?.text, &[])?;
    if !scene.has_objects_of(&plain) || scene.settings.output != plain.settings.output {
        return Err(Error::input("--set changes what the case measures")
            .help("set only keys of [fluid], [solver] and [domain], such as fluid.spacing"));
    }
    let (mut session, mut charts) =
        (Session::new(gpu, Model::new(&scene, DEFAULT_PARTICLES)?)?, Chart::of_probes(&scene));
    let (progress, mut totals) = (Progress::new(case.seconds)?, Vec::new());
    for time in (0..=TOTALS).map(|number| case.seconds * f64::from(number) / f64::from(TOTALS)) {
        progress.run_with(&mut session, time, |rows| {
            Chart::extend(&mut charts, rows);
            Ok(())
        })??;
        totals.push((session.seconds(), session.simulation.summary()?));
    }
    let (model, data) = (&session.simulation.model, arguments.data.as_deref());
    let mass = model.mass * model.particles as f64;
    let verdict = (case.judge)(&Run {
        scene: &scene,
        charts: &charts,
        totals: &totals,
        mass,
        spacing: model.lattice.spacing,
        data,
    })?;
    Ok((session.simulation.model.particles, verdict))
}

fn line(Check { what, error, least, limit, unit, passed }: &Check) -> String {
    let digits = if *unit == "%" { 1 } else { 3 };
    let (figure, limits) = if *least == -limit {
        (format!("{error:+.digits$} {unit}"), format!("±{limit} {unit}"))
    } else {
        (
            format!("{error:.digits$} {unit}"),
            format!("{least} to {} {unit}", crate::text::significant(*limit, 4)),
        )
    };
    let figure = if error.is_nan() { "never" } else { &figure };
    format!("\n  {what:<30} {figure:>10}   limit {limits:<16} {}", if *passed { "ok" } else { "OVER" })
}
