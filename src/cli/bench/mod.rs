//! `undine bench`

mod cases;
mod drawing;
mod knot;
mod outcome;

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use self::cases::{CASES, Case};
use self::outcome::{Outcome, Times};
use super::machine::DeviceChoice;
use super::options::{Format, Overrides, seconds, tell};
use super::progress::Progress;
use crate::error::Result;
use crate::gpu::{DeviceKind, Gpu};
use crate::render::{Gl, Sharing, Wish};
use crate::scene::{BuiltIn, Scene};
use crate::session::Session;
use crate::sim::{DEFAULT_PARTICLES, Footprint, Model, traffic_of};
use crate::text;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    #[arg(help = format!("{}, or a built-in scene [default: all cases that fit the device; on a CPU, cpu and small]", Vec::from_iter(CASES.iter().map(|case| case.name)).join(", ")))]
    cases: Vec<String>,
    /// Simulated seconds, in place of each case's own
    #[arg(long, value_name = "T", value_parser = |text: &str| seconds(text).and_then(|time| if time > 0.0 { Ok(time) } else { Err("give more than 0".into()) }))]
    seconds: Option<f64>,
    /// What an earlier `undine bench --json` wrote, to compare with
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let named: Vec<_> = arguments.cases.iter().map(|name| cases::find(name)).collect::<Result<_>>()?;
    let earlier = arguments.against.as_deref().map(outcome::read_earlier).transpose()?.unwrap_or_default();
    let gpu = Gpu::open(&arguments.device.choose()?)?;
    let by_default = CASES.iter().copied().filter(|case| case.is_quick || gpu.device.kind == DeviceKind::Gpu);
    let cases = if named.is_empty() { by_default.collect() } else { named };
    let bandwidth = gpu.bandwidth()?;
    tell(format_args!("on {}, which copies {}/s", gpu.device.name, text::bytes(bandwidth as u64)));
    let mut outcomes = Vec::new();
    for case in cases {
        let case = &Case { seconds: arguments.seconds.unwrap_or(case.seconds), ..case };
        let start = Instant::now();
        let model = model_of(case, &arguments.overrides.set)?;
        let obstacle = || {
            Footprint::on(&gpu.device, &model)
                .err()
                .or_else(|| case.is_drawn.then(|| Gl::headless(&gpu.device).err())?)
        };
        if let Some(error) = arguments.cases.is_empty().then(obstacle).flatten() {
            tell(format_args!("note: {} is left out: {}", case.name, error.message));
            continue;
        }
        let outcome = measure(case, model, start, &gpu, bandwidth)?;
        let before = earlier.iter().find(|then| then.times.case == case.name);
        if let (Some(file), None) = (&arguments.against, before) {
            tell(format_args!("note: {} has no result for {}", file.display(), case.name));
        }
        let description = outcome.describe(before);
        if !arguments.format.json {
            arguments.format.print(&outcome, description)?;
        } else if arguments.against.is_some() {
            tell(format_args!("{description}"));
        }
        outcomes.push(outcome);
    }
    if arguments.format.json { arguments.format.print(&outcomes, "") } else { Ok(()) }
}

fn model_of(case: &Case, overrides: &[String]) -> Result<Model> {
    let knot = case.has_knot.then(knot::write).transpose()?;
    let file = knot.iter().map(|knot| {
        format!("solid.0.file={}", toml_edit::Value::from(knot.path().to_string_lossy().as_ref()))
    });
    let overrides: Vec<_> =
        case.set.iter().map(|set| set.to_string()).chain(file).chain(overrides.iter().cloned()).collect();
    let text = BuiltIn::named(case.scene).map_or(case.scene, |scene| scene.text);
    Model::new(&Scene::parse(case.name, text, &overrides)?, DEFAULT_PARTICLES)
}

/// `start` is when the scene began to be read.
fn measure(case: &Case, model: Model, start: Instant, gpu: &Gpu, bandwidth: f64) -> Result<Outcome> {
    let gl = case.is_drawn.then(|| Gl::headless(&gpu.device)).transpose()?;
    let sharing = gl.as_ref().map(|gl| Sharing::open(gl, &gpu.device, Wish::Auto)).transpose()?;
    let mut session = Session::new(sharing.as_ref().map_or(gpu, |sharing| &sharing.gpu), model)?;
    session.is_drawn = gl.is_some();
    let setup_seconds = start.elapsed().as_secs_f64();
    Progress::new(case.seconds)?.run_to(&mut session, case.seconds)?;
    let (report, stages) = (session.report()?, session.simulation.stage_times.per_step());
    let drawn = gl
        .as_ref()
        .zip(sharing.as_ref())
        .map(|(gl, sharing)| drawing::milliseconds(&mut session, gl, sharing));
    let (step, particles) = (report.step_seconds / report.steps as f64, report.particles as f64);
    let shares = stages.iter().filter_map(|(stage, seconds)| {
        Some((stage.to_string(), (traffic_of(stage)? * particles / seconds / bandwidth).into()))
    });
    Ok(Outcome {
        times: Times {
            case: case.name.into(),
            wall_seconds_per_second: report.step_seconds / report.seconds,
            milliseconds_per_step: 1e3 * step,
            stage_milliseconds: stages
                .iter()
                .map(|(stage, seconds)| (stage.to_string(), (1e3 * seconds).into()))
                .collect(),
            frame_milliseconds: drawn.transpose()?.unwrap_or_default(),
        },
        nanoseconds_per_particle_step: 1e9 * step / particles,
        bytes_per_particle: report.device_bytes as f64 / particles,
        setup_seconds,
        stage_bandwidth_shares: shares.collect(),
        report,
    })
}
