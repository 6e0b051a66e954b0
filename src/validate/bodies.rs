//! The cases of a body in the liquid: its buoyancy, the mass that it takes along, and its drag.

use super::ideal_flow::mean_height;
use super::theory::{depth, gravity};
use super::{Run, Verdict};
use crate::error::{Error, Result};
use crate::scene::Solid;
use crate::session::Curve;

fn radius_of(solid: &Solid) -> f64 {
    solid.shape.bounds().size().min_element() / 2.0
}

/// Upward, with the half of its volume of liquid that a sphere takes along.
fn first_acceleration(run: &Run, sphere: &Solid) -> f64 {
    let liquid = run.scene.settings.fluid.ro0;
    let density = sphere.body.as_ref().map_or(liquid, |body| body.mass / body.volume);
    gravity(run.scene) * (liquid - density) / (density + liquid / 2.0)
}

/// Its top breaks the surface, or it lands, perhaps on one layer of particles. Returns its height.
fn check_arrival<'a>(run: &'a Run, sphere: &Solid, verdict: &mut Verdict) -> Result<&'a Curve> {
    let (height, radius) = (run.curve(&format!("{}.y", sphere.name))?, radius_of(sphere));
    let (place, goal, limits) = if first_acceleration(run, sphere) > 0.0 {
        ("surface", depth(run.scene), [0.0, 1.0])
    } else {
        ("floor", 0.0, [0.95, 1.0 + 1.25 * run.spacing / radius])
    };
    let gap = -height.map("", |_, now| -(now - goal).abs()).peak(0.0..f64::INFINITY)[1];
    verdict.check_within(format!("{}: radii from the {place}", sphere.name), gap / radius, limits, "");
    Ok(height)
}

pub fn spheres(run: &Run) -> Result<Verdict> {
    let (mut verdict, middle) = (Verdict::default(), mean_height(run));
    for sphere in &run.scene.solids {
        let (height, exact) = (check_arrival(run, sphere, &mut verdict)?, first_acceleration(run, sphere));
        // Over half a radius it has no wake yet.
        let early = (radius_of(sphere) / exact.abs()).sqrt();
        // The water that carries it sinks and rings by some millimetres as it packs, so this is its way through the water.
        let found =
            height.map("", |time, now| now * middle.at(0.0) / middle.at(time)).acceleration(0.0..early);
        verdict.check_share(format!("{}: first acceleration", sphere.name), found / exact - 1.0, 15.0);
        let start = height.points.iter().take_while(|[time, _]| *time < 2.0 * early);
        let exact = start.map(|&[time, _]| [time, height.at(0.0) + exact * time * time / 2.0]);
        verdict.plot(format!("{}, m", sphere.name), height, Curve::of("theory", exact));
    }
    Ok(verdict)
}

pub fn near_neutral(run: &Run) -> Result<Verdict> {
    let mut verdict = Verdict::default();
    for sphere in &run.scene.solids {
        let (height, radius) = (check_arrival(run, sphere, &mut verdict)?, radius_of(sphere));
        let goal = if first_acceleration(run, sphere) > 0.0 { depth(run.scene) - radius } else { radius };
        verdict.plot(format!("{}, m", sphere.name), height, height.map("where it arrives", |_, _| goal));
    }
    Ok(verdict)
}

/// That of the `rows` whose first figure is `wanted`.
fn known_at<const N: usize>(rows: &[[f64; N]], wanted: f64, what: &str) -> Result<[f64; N]> {
    rows.iter().copied().find(|row| (row[0] / wanted - 1.0).abs() < 0.01).ok_or_else(|| {
        Error::input(format!("the case knows no result for this {what}"))
            .help("leave fluid.viscosity and fluid.ro0 as they are")
    })
}

/// A. ten Cate, C. H. Nieuwstad, J. J. Derksen and H. E. A. Van den Akker, Phys. Fluids 14, 4012 (2002).
pub fn ten_cate(run: &Run) -> Result<Verdict> {
    /// The oil's viscosity, and the sphere's greatest speed in it.
    const MEASURED: [[f64; 2]; 2] = [[0.373, 0.036], [0.058, 0.1222]];
    /// The speed is the mean over this long, s.
    const SPAN: f64 = 0.1;
    let [_, measured] = known_at(&MEASURED, run.scene.settings.fluid.viscosity, "viscosity")?;
    let (mut verdict, height) = (Verdict::default(), run.curve("sphere.y")?);
    let speed = height.map("Undine", |time, now| (height.at(time - SPAN) - now) / SPAN);
    verdict.check_share("greatest speed", speed.peak(0.0..f64::INFINITY)[1] / measured - 1.0, 10.0);
    verdict.plot("speed, m/s", &speed, speed.map("measured, at most", |_, _| measured));
    Ok(verdict)
}

/// The drag at 20 is by Dennis & Chang (J. Fluid Mech. 42, 1970). At 100 the drag and the lift are by Park, Kwon & Choi
/// (KSME Int. J. 12, 1998), and the Strouhal number by Williamson (J. Fluid Mech. 206, 1989).
pub fn cylinder(run: &Run) -> Result<Verdict> {
    /// The Reynolds number, the coefficient of drag, that of the lift's amplitude, and the Strouhal number.
    const PUBLISHED: [[f64; 4]; 2] = [[20.0, 2.045, 0.0, 0.0], [100.0, 1.33, 0.332, 0.164]];
    let (fluid, width) = (&run.scene.settings.fluid, 2.0 * radius_of(&run.scene.solids[0]));
    // The drag slows the stream by some percent.
    let stream = run.curve("all.px")?.map("", |_, momentum| momentum / run.mass);
    let reynolds = fluid.ro0 * stream.at(0.0) * width / fluid.viscosity;
    let [_, drag, lift, strouhal] = known_at(&PUBLISHED, reynolds, "Reynolds number")?;
    let area = width * run.scene.tank().size().z;
    let coefficient = |name| -> Result<Curve> {
        Ok(run
            .curve(name)?
            .map("Undine", |time, force| 2.0 * force / (fluid.ro0 * stream.at(time).powi(2) * area)))
    };
    let (mut verdict, late) = (Verdict::default(), run.end() / 2.0..run.end());
    let (along, across) = (coefficient("force.x")?, coefficient("force.y")?);
    verdict.check_share("drag", along.mean(late.clone()) / drag - 1.0, 10.0);
    verdict.plot("coefficient of drag", &along, along.map("published", |_, _| drag));
    if lift > 0.0 {
        let period = width / (strouhal * stream.mean(late.clone()));
        let amplitude = across.running_mean(period / 10.0).rms_from(late.clone(), |_| 0.0) * 2f64.sqrt();
        // A street that is only starting has far less.
        verdict.check_share("amplitude of the lift", amplitude / lift - 1.0, 30.0);
        verdict.check_share("Strouhal number", period / across.damped_swing(late, period).period - 1.0, 10.0);
        verdict.plot("coefficient of lift", &across, across.map("published amplitude", |_, _| lift));
    }
    Ok(verdict)
}
