//! The particle spacing that a scene asks for, and whether it suits the tank.

use super::lattice::{Lattice, fill_bounds};
use super::smoothing::DEFAULT_SUPPORT;
use super::{SPACE, supply};
use crate::error::{Error, Result};
use crate::param::{AXES, LENGTH, MAX_PARTICLES, RESOLUTIONS};
use crate::scene::Scene;
use crate::text;

/// What `particles = "auto"` means with no window to pick a count.
pub const DEFAULT_PARTICLES: u64 = 50_000;

/// Beyond this, single precision can no longer tell neighbours apart.
const MAX_SPACINGS_ACROSS: f64 = 1e6;

/// A count is matched on a lattice no finer than this, and scaled from there.
const MAX_TRIAL_PARTICLES: f64 = 2e7;

/// The widest support that the tank has room for along `axis`: a particle may see only one of two
/// facing walls, and only one periodic copy of each row.
pub fn room_for_support(scene: &Scene, axis: usize) -> f64 {
    scene.tank().size()[axis] / if scene.settings.domain.periodic[axis] { 3.0 } else { 2.0 }
}

pub fn widest_support(scene: &Scene) -> f64 {
    (0..3).map(|axis| room_for_support(scene, axis)).fold(f64::INFINITY, f64::min)
}

/// Points `error` at the key that set the spacing.
pub fn blame(scene: &Scene, error: Error) -> Error {
    scene.blame(&RESOLUTIONS.map(|param| param.key), error)
}

/// Tells the user to go from `spacing` to `wanted` or beyond, in terms of the key that they gave.
pub fn advice(scene: &Scene, spacing: f64, wanted: f64) -> String {
    let (fluid, is_finer) = (&scene.settings.fluid, wanted < spacing);
    // With room for the rounding to two digits.
    let factor = wanted / spacing * if is_finer { 0.95 } else { 1.05 };
    let (key, value, or_less) = match (fluid.particles, fluid.m) {
        (Some(count), _) => ("particles", (count / SPACE.volume(factor)).ceil(), !is_finer),
        (_, Some(mass)) => ("m", mass * SPACE.volume(factor), is_finer),
        _ => ("spacing", spacing * factor, is_finer),
    };
    format!(
        "set fluid.{key} to {} or {}",
        text::exact(text::significant(value, 2)),
        if or_less { "less" } else { "more" }
    )
}

pub fn spacing(scene: &Scene, auto_particles: u64) -> Result<f64> {
    let fluid = &scene.settings.fluid;
    let coarsest = widest_support(scene) / DEFAULT_SUPPORT;
    let spacing = match (fluid.spacing, fluid.m, fluid.particles) {
        (Some(spacing), ..) => spacing,
        (_, Some(mass), _) => SPACE.side(mass / fluid.ro0),
        (.., Some(count)) => for_count(scene, count, f64::INFINITY),
        _ => for_count(scene, auto_particles as f64, coarsest),
    };
    check(scene, spacing, coarsest).map_err(|error| blame(scene, error))?;
    Ok(spacing)
}

fn check(scene: &Scene, spacing: f64, coarsest: f64) -> Result<()> {
    let size = scene.tank().size();
    if !LENGTH.contains(spacing) {
        return Err(Error::input(format!(
            "the scene comes to a spacing of {} m, which is not {LENGTH}",
            text::short(spacing)
        ))
        .help("check the sizes of the tank and the liquid: they are in metres"));
    }
    if let Some(axis) =
        (0..3).find(|&axis| spacing > coarsest && room_for_support(scene, axis) == widest_support(scene))
    {
        let across = text::short(size[axis] / spacing);
        return Err(Error::input(format!(
            "the tank is only {across} spacings of {} m across along {}",
            text::short(spacing),
            AXES[axis]
        ))
        .help(format!("{}, or widen the tank", advice(scene, spacing, coarsest))));
    }
    let most = most_particles(scene, spacing);
    if most > MAX_PARTICLES as f64 {
        let enough = spacing * SPACE.side(most / MAX_PARTICLES as f64);
        return Err(Error::input(format!(
            "the fills come to about {} particles; the limit is {}, and a device may hold fewer",
            text::count(text::significant(most, 4) as u64),
            text::count(MAX_PARTICLES)
        ))
        .help(advice(scene, spacing, enough)));
    }
    if size.max_element() / spacing > MAX_SPACINGS_ACROSS {
        let (across, limit) =
            (text::short(size.max_element() / spacing), text::count(MAX_SPACINGS_ACROSS as u64));
        return Err(Error::input(format!("the tank is {across} spacings long; the limit is {limit}"))
            .help("shrink the tank with domain.max, or raise fluid.spacing"));
    }
    Ok(())
}

/// A bound that takes no time to work out, however fine the spacing.
fn most_particles(scene: &Scene, spacing: f64) -> f64 {
    fill_bounds(scene).map(|bounds| (bounds.size() / spacing).ceil().element_product()).sum()
}

/// The spacing, at most `coarsest`, at which the fills and emitters come nearest to `wanted` particles.
fn for_count(scene: &Scene, wanted: f64, coarsest: f64) -> f64 {
    let trial = wanted.min(MAX_TRIAL_PARTICLES);
    let finest = scene.tank().size().max_element() / MAX_SPACINGS_ACROSS;
    let poured = supply::typical_volume(scene);
    let mut spacing =
        SPACE.side((fill_bounds(scene).map(|bounds| bounds.volume()).sum::<f64>() + poured) / trial);
    let mut best = (f64::INFINITY, spacing);
    // Whole layers make the count jump, so the last guess need not be the best.
    for _ in 0..6 {
        spacing = text::significant(spacing, 3);
        if spacing < finest || most_particles(scene, spacing) > MAX_PARTICLES as f64 {
            break;
        }
        let share =
            (Lattice::new(scene, spacing).count(scene).0 as f64 + poured / SPACE.volume(spacing)) / trial;
        if share.ln().abs() < best.0 {
            best = (share.ln().abs(), spacing);
        }
        spacing *= SPACE.side(share.max(0.1));
    }
    text::significant(best.1 * SPACE.side(trial / wanted), 3).min(coarsest)
}
