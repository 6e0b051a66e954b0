//! The liquid's specific energy: the highest pressure that it can bring, over its density, in J/kg.
//! The default stiffness follows from it.

use glam::DVec3;

use crate::geometry::Bounds;
use crate::sim::model::{Model, SPACE};

/// With no gravity and no motion, the liquid is as stiff as it would be under this gravity, m/s².
const LEAST_GRAVITY: f64 = 0.5;

/// A tank that rocks at its liquid's own period gives that up to this many times its speed, and throws it up the walls.
const RESONANCE: f64 = 10.0;

/// It rises once the run measures this many times as much.
const RISES_AT: f64 = 1.15;

/// It sinks until the run measures this many times as much.
const SINKS_TO: f64 = 1.08;

/// From one reading to the next, a pressure changes it by these factors at most. It follows the liquid's speed at once.
const FASTEST_RISE: f64 = 2.0;
const SINKING: f64 = 0.97;

/// The pressure that counts is the median of so many readings. That passes over an impact, during which to stiffen
/// the liquid would add energy, and finds the middle of a load that bounces.
const READINGS: usize = 5;

/// Liquid that is trapped in too little room stays as squeezed however stiff it is. So the energy rises by no more
/// than this factor until the strain has answered by this share. If it has not, the rise was in vain, and the energy sinks.
const UNANSWERED_RISE: f64 = 4.0;
const ANSWER: f64 = 0.1;

/// Particles shrink by less than this as they pack, which is no stretch by the run.
const LOOSE_FIT: f64 = 0.02;

/// What the run has measured.
#[derive(Clone, Debug, Default)]
pub struct Measured {
    /// The specific energy that the stiffness is set for.
    pub specific_energy: f64,
    /// The last few readings of the mean |p| / ρ.
    pub pressures: Vec<f64>,
    /// The strain at the first reading, if that found suction: a fill had too few particles for a sealed vessel.
    pub first_stretch: f64,
    /// The strain at the last reading.
    pub last_strain: f64,
    /// The strain when it last answered, and the specific energy then.
    pub strain_before_rise: f64,
    pub energy_before_rise: f64,
}

/// What the scene itself shows: the highest fall under `gravity`, and the fastest thing in it. `swell` is the
/// liquid's volume over that at the start.
pub fn expected(model: &Model, gravity: DVec3, swell: f64) -> f64 {
    let (scene, tank) = (&model.scene, model.scene.tank());
    // What falls: the liquid, as high as emitters can fill the tank, and the free bodies.
    let most_liquid = model.supply.capacity as f64 * SPACE.volume(model.lattice.spacing);
    let level = tank.min.y + most_liquid / (tank.volume() / tank.size().y);
    let bodies = scene.solids.iter().filter(|solid| solid.body.is_some()).map(|solid| solid.shape.bounds());
    let filled = scene.emitters.iter().map(|emitter| Bounds::around([emitter.at.with_y(level)]));
    let throw =
        (RESONANCE * scene.motion.top_slosh(tank)).powi(2) / (2.0 * gravity.length().max(LEAST_GRAVITY));
    let thrown = model.liquid.grown(throw).intersection(tank);
    let falling = bodies.chain(filled).chain(thrown).fold(model.liquid, Bounds::union);
    let fall = |axis: usize| match gravity[axis] {
        _ if model.periodic()[axis] => tank.size()[axis],
        pull if pull < 0.0 => (falling.max[axis] - tank.min[axis]) * swell.max(1.0),
        _ => (tank.max[axis] - falling.min[axis]) * swell.max(1.0),
    };
    let potential = gravity.abs().dot(DVec3::from_array([0, 1, 2].map(fall)).min(tank.size()));
    // Bodies may rest on the liquid with their whole weight, as a piston does.
    let sections = |bounds: Bounds| bounds.volume() / bounds.size();
    let pressures = scene.solids.iter().filter_map(|solid| {
        let body = solid.body.as_ref().filter(|body| body.hinge.is_none())?;
        let load = DVec3::select(body.locked[0], DVec3::ZERO, body.mass * gravity + body.force);
        Some((load.abs() / sections(model.liquid.union(solid.shape.bounds()))).element_sum())
    });
    let load = pressures.sum::<f64>() / scene.settings.fluid.ro0;
    let least = LEAST_GRAVITY * model.particles_across() * model.lattice.spacing;
    (potential + load + model.fastest_at_start().powi(2) / 2.0).max(least)
}

impl Measured {
    /// Takes the means of |p| / ρ, of speed² / 2 in the tank, and of the strain. Liquid that the run has stretched cannot be
    /// trapped: it tears once the stiffness has brought it to a vacuum.
    pub fn take(&mut self, pressure: f64, kinetic: f64, strain: f64, is_under_suction: bool) {
        if self.pressures.is_empty() && is_under_suction {
            self.first_stretch = strain;
        }
        let is_stretched = is_under_suction && strain > self.first_stretch + LOOSE_FIT;
        self.pressures.push(pressure);
        self.pressures.drain(..self.pressures.len().saturating_sub(READINGS));
        let (found, held) = (self.lasting_energy() + kinetic, self.specific_energy);
        let must_rise = found > RISES_AT * held;
        // Squeezed liquid that is springing back has more pressure than its load needs. To stiffen it would add to that.
        // A creep that is too slow to answer within the readings is no springing.
        let before = std::mem::replace(&mut self.last_strain, strain);
        let is_springing_back = strain < (1.0 - ANSWER / READINGS as f64) * before && !is_stretched;
        let has_answered = (strain - self.strain_before_rise).abs() > ANSWER * self.strain_before_rise;
        if found < held || has_answered || is_stretched {
            (self.strain_before_rise, self.energy_before_rise) = (strain, held);
        }
        self.specific_energy = if self.is_trapped() {
            self.energy_before_rise = SINKING * held / UNANSWERED_RISE;
            self.most_unanswered()
        } else if must_rise && is_springing_back {
            held.max(kinetic)
        } else if must_rise {
            found.min(FASTEST_RISE * held).min(self.most_unanswered()).max(held).max(kinetic)
        } else {
            // To rise and sink with a load that rings would pump it, as one pumps a swing.
            let highest = 2.0 * self.pressures.iter().copied().fold(0.0, f64::max) + kinetic;
            (highest / SINKS_TO).clamp(SINKING * held, held)
        };
    }

    /// Whether the pressure calls for a stiffer liquid, which has been found not to help.
    pub fn is_trapped(&self) -> bool {
        self.lasting_energy() > RISES_AT * self.specific_energy
            && self.specific_energy >= self.most_unanswered()
    }

    /// Still water's mean pressure is half of its highest.
    fn lasting_energy(&self) -> f64 {
        let mut falling = self.pressures.clone();
        falling.sort_by(|a, b| b.total_cmp(a));
        2.0 * falling.get(READINGS / 2).copied().unwrap_or_default()
    }

    fn most_unanswered(&self) -> f64 {
        UNANSWERED_RISE * self.energy_before_rise
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Starts at an energy of 1. `pressure` gets the reading's number, and the energy that the stiffness is set for.
    fn after(readings: u32, pressure: impl Fn(u32, f64) -> f64) -> Measured {
        let mut measured = Measured { specific_energy: 1.0, ..Measured::default() };
        for reading in 0..readings {
            let (held, pressure) = (measured.specific_energy, pressure(reading, measured.specific_energy));
            measured.take(pressure, 0.0, pressure / held, false);
            measured.specific_energy = measured.specific_energy.max(1.0);
        }
        measured
    }

    #[test]
    fn it_follows_a_load_that_lasts_up_and_down_again() {
        let load = |reading, _| if reading < 20 { 50.0 } else { 5.0 };
        for (readings, highest) in [(20, 100.0), (200, 10.0)] {
            let measured = after(readings, load);
            assert!((measured.specific_energy / highest - 1.0).abs() < 0.15 && !measured.is_trapped());
        }
    }

    #[test]
    fn it_finds_the_middle_of_a_load_that_bounces() {
        let measured = after(60, |reading, _| 50.0 + 40.0 * (1.3 * f64::from(reading)).sin());
        assert!((0.85..1.3).contains(&(measured.specific_energy / 100.0)), "{measured:?}");
    }

    #[test]
    fn it_does_not_go_up_and_down_with_a_load_that_rings() {
        let ringing = |reading: u32, _| if reading.is_multiple_of(2) { 70.0 } else { 30.0 };
        assert!(
            (20..40).all(
                |readings| after(readings, ringing).specific_energy == after(20, ringing).specific_energy
            )
        );
    }

    #[test]
    fn it_ignores_an_impact() {
        let impact = |reading, _| if (5..7).contains(&reading) { 500.0 } else { 0.5 };
        assert!((1..20).all(|readings| after(readings, impact).specific_energy == 1.0));
    }

    #[test]
    fn it_sinks_again_where_the_strain_does_not_answer() {
        let trapped = |readings| after(readings, |_, stiffness| 3.0 * stiffness);
        assert!((1..100).all(|readings| trapped(readings).specific_energy <= UNANSWERED_RISE));
        assert!(trapped(100).specific_energy == 1.0 && trapped(100).is_trapped(), "{:?}", trapped(100));
    }
}
