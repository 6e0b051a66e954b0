//! The window's answer to `particles = "auto"`: the most that the device runs in about real time.

use std::time::Instant;

use crate::error::Result;
use crate::files;
use crate::gpu::Gpu;
use crate::param::{RESOLUTIONS, Value};
use crate::scene::Scene;
use crate::sim::{DEFAULT_PARTICLES, Footprint, Model, Schedule, Simulation};

/// Coarse steps, so that a little noise in the trial seldom changes the choice.
const TIERS: [u64; 17] = [
    5_000, 7_000, 10_000, 15_000, 20_000, 30_000, 50_000, 70_000, 100_000, 150_000, 200_000, 300_000,
    500_000, 700_000, 1_000_000, 1_500_000, 2_000_000,
];

/// The trial stops at a size whose step takes this many seconds.
const SLOW_STEP: f64 = 1e-3;

/// About what solids add to a step.
const WITH_SOLIDS: f64 = 1.3;

/// Drawing needs the rest of the device's time.
const SOLVER_SHARE: f64 = 0.8;

/// The seconds that a step takes: a fixed part for the launches, and a part for each particle.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct StepCost {
    fixed: f64,
    per_particle: f64,
}

pub fn count(gpu: &Gpu, scene: &Scene) -> Result<u64> {
    if RESOLUTIONS.iter().any(|param| scene.settings.get(param) != Value::Auto) {
        return Ok(DEFAULT_PARTICLES);
    }
    let cost = StepCost::of(gpu)?;
    let keeps_up = |model: &Model| {
        let particles = model.particles as f64 + model.supply.typical;
        let step_cost = (cost.fixed + cost.per_particle * particles)
            * if model.has_objects() { WITH_SOLIDS } else { 1.0 };
        step_cost / Schedule::at_start(model).first_step <= SOLVER_SHARE
            && Footprint::on(&gpu.device, model).is_ok()
    };
    let mut models = TIERS.iter().filter_map(|&count| Model::new(scene, count).ok());
    let chosen = models.next().map(|smallest| models.take_while(keeps_up).last().unwrap_or(smallest));
    Ok(chosen.map_or(DEFAULT_PARTICLES, |model| model.auto_particles))
}

impl StepCost {
    /// Measured once for each device and version, so that the count stays the same between launches.
    fn of(gpu: &Gpu) -> Result<Self> {
        let path = files::cache_file(&format!(
            "step-cost-{}-{}.json",
            env!("CARGO_PKG_VERSION"),
            gpu.device.fingerprint()
        ));
        if let Some(cost) =
            path.as_ref().and_then(|path| serde_json::from_slice(&std::fs::read(path).ok()?).ok())
        {
            return Ok(cost);
        }
        let cost = Self::measure(gpu)?;
        path.map(|path| files::write_text(&path, &serde_json::json!(cost).to_string()));
        Ok(cost)
    }

    fn measure(gpu: &Gpu) -> Result<Self> {
        let small = time_step(gpu, TIERS[0])?;
        let mut large = time_step(gpu, 4 * TIERS[0])?;
        while large.1 < SLOW_STEP && large.0 < 1e6 {
            large = time_step(gpu, 4 * large.0 as u64)?;
        }
        let per_particle = ((large.1 - small.1) / (large.0 - small.0)).max(0.0);
        Ok(Self { fixed: (small.1 - per_particle * small.0).max(0.0), per_particle })
    }
}

/// The particles of a dam break of about `count`, and the best time of its steps.
fn time_step(gpu: &Gpu, count: u64) -> Result<(f64, f64)> {
    const STEPS: u64 = 8;
    let mut simulation =
        Simulation::new(gpu, Model::new(&Scene::parse("the speed trial", "", &[])?, count)?)?;
    let mut best = f64::INFINITY;
    for _ in 0..4 {
        let start = Instant::now();
        simulation.advance(STEPS)?;
        best = best.min(start.elapsed().as_secs_f64() / STEPS as f64);
    }
    Ok((simulation.count() as f64, best))
}
