//! How much liquid the emitters bring, and so how many particles a run needs room for.

use super::SPACE;
use super::obstacles::Obstacles;
use crate::param::MAX_PARTICLES;
use crate::scene::Scene;

/// Emitters hold back when this share of the free volume is liquid.
const FULL: f64 = 0.97;

/// What `max_particles = "auto"` allows on top of the fills.
const MOST_EMITTED: f64 = 4e6;

/// A count of particles is met by the flow of this many seconds, in at most this share of the tank.
const TYPICAL_SECONDS: f64 = 4.0;
const TYPICAL_SHARE: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct Supply {
    /// The most particles that there can be.
    pub capacity: u64,
    /// Emitted particles in a run of a few seconds.
    pub typical: f64,
    /// Of the tank without its solids, m³.
    pub free_volume: f64,
}

/// What the emitters add in a run of a few seconds, m³. An empty tank counts as if they were
/// there, which gives it a spacing and a stiffness like those that it will have with liquid.
pub fn typical_volume(scene: &Scene) -> f64 {
    let most = TYPICAL_SHARE * scene.tank().volume();
    if scene.is_dry() {
        return most;
    }
    let poured: f64 = scene
        .emitters
        .iter()
        .map(|emitter| emitter.flow() * (emitter.stop - emitter.start).min(TYPICAL_SECONDS))
        .sum();
    // A jet that never runs still needs a spacing that suits it.
    let least = scene.emitters.iter().map(|emitter| emitter.bounds().volume()).sum();
    poured.max(least).min(most)
}

impl Supply {
    pub fn new(scene: &Scene, spacing: f64, at_start: u64) -> Self {
        let (each, at_start) = (SPACE.volume(spacing), at_start as f64);
        let free_volume = Obstacles::new(scene).free_volume();
        // A few layers more, since whole ones are born at once.
        let emitted = scene.emitters.iter().map(|emitter| {
            let sites = std::f64::consts::PI * (emitter.radius / spacing).powi(2) + 1.0;
            emitter.flow() * (emitter.stop - emitter.start) / each + 3.0 * sites
        });
        let allowed =
            scene.settings.fluid.max_particles.unwrap_or(at_start + MOST_EMITTED).min(MAX_PARTICLES as f64);
        let capacity =
            (at_start + emitted.sum::<f64>()).min(FULL * free_volume / each).min(allowed).max(at_start);
        Self { capacity: capacity as u64, typical: typical_volume(scene) / each, free_volume }
    }

    /// The count at which emitters hold back, for particles that take up this `spacing`.
    pub fn room(&self, spacing: f64) -> u64 {
        self.capacity.min((FULL * self.free_volume / SPACE.volume(spacing)) as u64)
    }
}
