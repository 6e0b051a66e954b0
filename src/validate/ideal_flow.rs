//! The cases in which liquid must flow freely: whatever it loses or gains there is the method's error.

use std::f64::consts::PI;

use super::theory::{depth, gravity};
use super::{Run, Verdict};
use crate::error::Result;
use crate::session::Curve;

/// Of one liquid above the floor, from its potential energy.
pub(super) fn mean_height(run: &Run) -> Curve {
    run.total("", |total| (total.energy / run.mass - total.rms_speed.powi(2) / 2.0) / gravity(run.scene))
}

pub fn still_water(run: &Run) -> Result<Verdict> {
    let (mut verdict, speed) = (Verdict::default(), run.total("rms speed", |total| total.rms_speed));
    verdict.check_within("rms speed at the end", speed.mean(0.95 * run.end()..run.end()), [0.0, 0.01], "m/s");
    verdict.check_share("level", 2.0 * mean_height(run).at(run.end()) / depth(run.scene) - 1.0, 2.0);
    verdict.plot("rms speed, m/s", &speed, speed.map("theory", |_, _| 0.0));
    Ok(verdict)
}

/// Its angular momentum is in proportion to its speed, and the particles' jitter adds none.
pub fn eddy(run: &Run) -> Result<Verdict> {
    let (mut verdict, turning) = (Verdict::default(), run.total("Undine", |total| total.angular_momentum.z));
    let kept = turning.map("Undine", |_, now| now / turning.at(0.0));
    verdict.check_within("speed kept", 100.0 * kept.mean(0.95 * run.end()..run.end()), [80.0, 102.0], "%");
    verdict.plot("share of its speed", &kept, kept.map("theory", |_, _| 1.0));
    Ok(verdict)
}

pub fn standing_wave(run: &Run) -> Result<Verdict> {
    let (mut verdict, tank, right) = (Verdict::default(), run.scene.tank().size(), run.curve("right")?);
    let left = run.curve("left")?;
    let (wavenumber, depth) = (PI / tank.x, (left.at(0.0) + right.at(0.0)) / (tank.x * tank.z));
    let period = 2.0 * PI / (gravity(run.scene) * wavenumber * (wavenumber * depth).tanh()).sqrt();
    // The first mode, of amplitude a, has 2a / k more water on one side than on the other.
    let swing = left.map("Undine", |time, left| (left - right.at(time)) * wavenumber / (2.0 * tank.z));
    let found = swing.damped_swing(0.0..5.0 * period, period);
    verdict.check_share("period", found.period / period - 1.0, 1.0);
    verdict.check_within(
        "kept over 5 periods",
        100.0 * (-5.0 * period * found.decay).exp(),
        [95.0, 100.5],
        "%",
    );
    let exact = swing.map("theory", |time, _| swing.at(0.0) * (2.0 * PI * time / period).cos());
    verdict.plot("amplitude, m", &swing, exact);
    Ok(verdict)
}

/// With a wavenumber k along each of two axes, their speed falls as exp(−2νk²t).
pub fn taylor_green(run: &Run) -> Result<Verdict> {
    let (mut verdict, fluid) = (Verdict::default(), &run.scene.settings.fluid);
    let rate = 2.0 * fluid.viscosity / fluid.ro0 * (2.0 * PI / run.scene.tank().size().x).powi(2);
    let speed = run.total("Undine", |total| total.rms_speed);
    verdict.check_share(
        "decay rate",
        (speed.at(0.0) / speed.at(run.end())).ln() / run.end() / rate - 1.0,
        5.0,
    );
    verdict.plot(
        "rms speed, m/s",
        &speed,
        speed.map("theory", |time, _| speed.at(0.0) * (-rate * time).exp()),
    );
    Ok(verdict)
}

/// Bernoulli's equation along the duct, from rest: length · dv/dt = g · level − (1 + losses) v² / 2.
pub fn siphon(run: &Run) -> Result<Verdict> {
    // Of the scene's duct, m.
    const WIDTH: f64 = 0.04;
    const LENGTH: f64 = 0.75;
    const FLOOR: f64 = 0.14;
    // Those usual for a rounded inlet, and for a half turn whose radius is one and a half widths.
    const INLET: f64 = 0.1;
    const BEND: f64 = 0.4;
    const STEP: f64 = 1e-3;
    let (mut verdict, fluid, level) = (Verdict::default(), &run.scene.settings.fluid, run.curve("level")?);
    let found = run.curve("flow")?.map("Undine", |_, flow| -flow / (WIDTH * run.scene.tank().size().z));
    let speeds = std::iter::successors(Some([0.0, 0.0]), |&[time, speed]: &[f64; 2]| {
        // Blasius's friction factor. Between plates, the hydraulic diameter is twice the gap.
        let reynolds = (speed * 2.0 * WIDTH * fluid.ro0 / fluid.viscosity).max(1.0);
        let losses = INLET + BEND + 0.316 * reynolds.powf(-0.25) * LENGTH / (2.0 * WIDTH);
        let drive = gravity(run.scene) * (FLOOR + level.at(time)) - (1.0 + losses) * speed * speed / 2.0;
        (time < run.end()).then_some([time + STEP, speed + STEP * drive / LENGTH])
    });
    let (exact, late) = (Curve::of("theory", speeds), 0.7 * run.end()..run.end());
    verdict.check_share("flow", found.mean(late.clone()) / exact.mean(late) - 1.0, 15.0);
    verdict.plot("speed in the duct, m/s", &found, exact);
    Ok(verdict)
}

/// Returns the liquid's energy over that at the start.
fn check_energy(run: &Run, verdict: &mut Verdict) -> Curve {
    let energy = run.total("Undine", |total| total.energy + total.elastic_energy);
    let share = energy.map("Undine", |_, now| now / energy.at(0.0));
    let mut least = f64::INFINITY;
    let rises = share.points.iter().map(|&[_, now]| {
        least = least.min(now);
        now - least
    });
    verdict.check_within("greatest rise of energy", 100.0 * rises.fold(0.0, f64::max), [0.0, 1.0], "%");
    verdict.plot("share of the energy", &share, share.map("at the start", |_, _| 1.0));
    share
}

pub fn dam_energy(run: &Run) -> Result<Verdict> {
    let (mut verdict, column) = (Verdict::default(), run.scene.fills[0].shape.bounds().size());
    let share = check_energy(run, &mut verdict);
    // Until the front meets the far wall, nothing breaks or splashes. None is faster than 2√(gH).
    let free_run = (run.scene.tank().size().x - column.x) / (2.0 * (gravity(run.scene) * column.y).sqrt());
    verdict.check_share("energy before the impact", share.at(free_run) - 1.0, 2.0);
    let compression = run.total("", |total| total.mean_compression).peak(0.0..f64::INFINITY)[1];
    let allowed = 100.0 * run.scene.settings.solver.compression;
    verdict.check_within("greatest mean compression", 100.0 * compression, [allowed / 4.0, allowed], "%");
    Ok(verdict)
}

/// A square of side L starts with −0.147 ρω²L² in its middle, from Poisson's equation.
pub fn spinning_blob(run: &Run) -> Result<Verdict> {
    let (mut verdict, fill) = (Verdict::default(), &run.scene.fills[0]);
    let share = check_energy(run, &mut verdict);
    verdict.check_share("energy at the end", share.at(run.end()) - 1.0, 10.0);
    let turning = run.total("", |total| total.angular_momentum.z);
    let change = turning.map("", |_, now| (now / turning.at(0.0) - 1.0).abs()).peak(0.0..f64::INFINITY)[1];
    verdict.check_share("angular momentum", change, 1.0);
    let (middle, spin) = (run.curve("middle")?, fill.spin.length());
    let exact = -0.147 * run.scene.settings.fluid.ro0 * (spin * fill.shape.bounds().size().x).powi(2);
    verdict.check_share("first suction", middle.mean(0.0..0.4 / spin) / exact - 1.0, 25.0);
    verdict.plot("middle, Pa", middle, Curve::of("theory", [[0.0, exact]]));
    Ok(verdict)
}
