//! The cases whose answer is a formula.

use std::f64::consts::PI;

use super::series::mean_over;
use super::{Run, Verdict};
use crate::error::Result;
use crate::geometry::{MassProperties, Openings};
use crate::scene::{Measure, Probe, Scene};

/// Still water has had this long to come to rest, s.
const SETTLED: f64 = 2.0;

pub(super) fn depth(scene: &Scene) -> f64 {
    scene.fills[0].shape.bounds().max.y
}

pub(super) fn gravity(scene: &Scene) -> f64 {
    scene.settings.domain.gravity.length()
}

/// The probes at a point, each with its height.
fn points(scene: &Scene) -> impl Iterator<Item = (&Probe, f64)> {
    scene.probes.iter().filter_map(|probe| match probe.measure {
        Measure::Pressure(at) | Measure::Velocity(at) => Some((probe, at.y)),
        _ => None,
    })
}

pub fn hydrostatic(run: &Run) -> Result<Verdict> {
    let (mut verdict, weight, depth) =
        (Verdict::default(), run.scene.settings.fluid.ro0 * gravity(run.scene), depth(run.scene));
    for (Probe { name, .. }, height) in points(run.scene) {
        let (curve, exact) = (run.curve(name)?, weight * (depth - height));
        let mean = curve.mean(SETTLED..run.end());
        verdict.check_share(format!("pressure: {name}"), (mean - exact) / (weight * depth), 3.0);
        verdict.check_share(
            format!("noise: {name}"),
            curve.rms_from(SETTLED..run.end(), |_| mean) / (weight * depth),
            2.0,
        );
        verdict.plot(format!("{name}, Pa"), curve, curve.map("theory", |_, _| exact));
    }
    Ok(verdict)
}

pub fn buoyancy(run: &Run) -> Result<Verdict> {
    let mut verdict = Verdict::default();
    for solid in &run.scene.solids {
        let volume = MassProperties::of(&solid.shape, Openings::Open).map_or(0.0, |mass| mass.volume);
        let (curve, exact) = (
            run.curve(&format!("{}.y", solid.name))?,
            run.scene.settings.fluid.ro0 * gravity(run.scene) * volume,
        );
        verdict.check_share(
            format!("force on the {}", solid.name),
            curve.mean(SETTLED..run.end()) / exact - 1.0,
            3.0,
        );
        verdict.plot(format!("{}, N", solid.name), curve, curve.map("theory", |_, _| exact));
    }
    Ok(verdict)
}

pub fn poiseuille(run: &Run) -> Result<Verdict> {
    let fluid = &run.scene.settings.fluid;
    let peak = gravity(run.scene) * depth(run.scene).powi(2) * fluid.ro0 / (8.0 * fluid.viscosity);
    channel(
        run,
        peak,
        |across| 4.0 * across * (1.0 - across),
        |mode| (mode % 2.0) * 32.0 / (PI * mode).powi(3),
    )
}

pub fn couette(run: &Run) -> Result<Verdict> {
    let peak = run.scene.solids[0].motion.top_speed(run.scene.tank());
    channel(run, peak, |across| across, |mode| (4.0 * (mode % 2.0) - 2.0) / (PI * mode))
}

/// A flow from rest is its `steady` profile, less that profile's sine series as it decays (Morris,
/// Fox & Zhu 1997). Both are in `peak` speeds.
fn channel(run: &Run, peak: f64, steady: fn(f64) -> f64, series: fn(f64) -> f64) -> Result<Verdict> {
    let (mut verdict, fluid, gap) = (Verdict::default(), &run.scene.settings.fluid, depth(run.scene));
    let rate = fluid.viscosity / fluid.ro0 * (PI / gap).powi(2);
    for (Probe { name, .. }, height) in points(run.scene) {
        let (curve, across) = (run.curve(&format!("{name}.x"))?, height / gap);
        let exact = curve.map("theory", |time, _| {
            let left = (1..200)
                .map(f64::from)
                .map(|mode| series(mode) * (mode * PI * across).sin() * (-mode * mode * rate * time).exp());
            if time > 0.0 { peak * (steady(across) - left.sum::<f64>()) } else { 0.0 }
        });
        let worst = curve.map("", |time, speed| (speed - exact.at(time)).abs()).peak(0.0..f64::INFINITY)[1];
        verdict.check_share(format!("worst speed: {name}"), worst / peak, 3.0);
        verdict.plot(format!("{name}, m/s"), curve, exact);
    }
    Ok(verdict)
}

pub fn torricelli(run: &Run) -> Result<Verdict> {
    let (mut verdict, height) =
        (Verdict::default(), points(run.scene).next().map_or(0.0, |(_, height)| height));
    let down = run.curve("jet.y")?;
    let speed = run.curve("jet.x")?.map("Undine", |time, along| along.hypot(down.at(time)));
    let exact =
        run.curve("level")?.map("theory", |_, level| (2.0 * gravity(run.scene) * (level - height)).sqrt());
    verdict.check_share(
        "jet speed",
        mean_over(run.end() / 3.0..run.end(), |time| speed.at(time) / exact.at(time)) - 1.0,
        5.0,
    );
    verdict.plot("jet speed, m/s", &speed, exact);
    Ok(verdict)
}

/// The slowest mode of a drop: ω² = 8σ / ρR³ (Rayleigh 1879).
pub fn rayleigh(run: &Run) -> Result<Verdict> {
    let (mut verdict, fluid, waist) = (Verdict::default(), &run.scene.settings.fluid, run.curve("waist")?);
    let cubed = 0.75 / PI * run.curve("all")?.at(0.0);
    let period = 2.0 * PI * (fluid.ro0 * cubed / (8.0 * fluid.surface_tension)).sqrt();
    // At first the particles are still finding their places in the surface.
    verdict.check_share(
        "period",
        waist.damped_swing(0.25 * period..run.end(), period).period / period - 1.0,
        10.0,
    );
    let round = waist.mean(0.0..run.end());
    let swing = waist.map("Undine", |_, volume| (volume - round) / (waist.at(0.0) - round));
    verdict.plot(
        "swing of its waist",
        &swing,
        swing.map("theory", |time, _| (2.0 * PI * time / period).cos()),
    );
    Ok(verdict)
}

/// Each fill is a layer of its own liquid.
pub fn layers(run: &Run) -> Result<Verdict> {
    let (mut verdict, scene) = (Verdict::default(), run.scene);
    for (Probe { name, .. }, height) in points(scene) {
        let above = scene.fills.iter().map(|fill| {
            let bounds = fill.shape.bounds();
            scene.settings.material(fill.phase.liquid).ro0
                * (bounds.max.y - bounds.min.y.max(height)).max(0.0)
        });
        let (curve, exact) = (run.curve(name)?, gravity(scene) * above.sum::<f64>());
        verdict.check_share(format!("pressure: {name}"), curve.mean(SETTLED..run.end()) / exact - 1.0, 5.0);
        verdict.plot(format!("{name}, Pa"), curve, curve.map("theory", |_, _| exact));
    }
    Ok(verdict)
}

/// Across a step in concentration, an area A lets A √(D t / π) through (Crank 1975).
pub fn dye(run: &Run) -> Result<Verdict> {
    let (mut verdict, all, crossed) = (Verdict::default(), run.curve("all")?, run.curve("crossed")?);
    let (tank, diffusion) = (run.scene.tank().size(), run.scene.settings.fluid.dye_diffusion);
    let exact = crossed.map("theory", |time, _| tank.y * tank.z * (diffusion * time / PI).sqrt());
    verdict.check_share("amount", all.at(run.end()) / all.at(0.0) - 1.0, 0.1);
    verdict.check_share("amount that has crossed", crossed.at(run.end()) / exact.at(run.end()) - 1.0, 3.0);
    verdict.plot("dye that has crossed, m³", crossed, exact);
    Ok(verdict)
}
