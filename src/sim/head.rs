//! The greatest pressure that a scene can bring, over density: its head, in J/kg. The default
//! stiffness and the colour scales follow from it.

use glam::DVec3;

use super::model::Model;

/// With no gravity and no motion, the liquid is as stiff as it would be under this gravity, m/s².
const LEAST_GRAVITY: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Head {
    /// Once gravity has turned, the liquid may be anywhere in the tank.
    turned: bool,
    /// The start's speed² / 2.
    kinetic: f64,
    /// What the present settings call for.
    needed: f64,
    /// Stays above `needed` while the liquid still has the energy that earlier settings gave it.
    held: f64,
}

impl Head {
    pub fn new(model: &Model) -> Self {
        let kinetic =
            model.scene.fills.iter().map(|fill| fill.velocity.length_squared() / 2.0).fold(0.0, f64::max);
        let mut head = Self { turned: false, kinetic, needed: 0.0, held: 0.0 };
        head.follow(model, model.scene.settings.domain.gravity, 1.0);
        head
    }

    pub fn get(&self) -> f64 {
        self.held
    }

    /// `swell` is the liquid's volume over that at the start.
    pub fn follow(&mut self, model: &Model, gravity: DVec3, swell: f64) {
        let (tank, start) = (model.scene.tank(), model.scene.settings.domain.gravity);
        self.turned |=
            gravity != DVec3::ZERO && !gravity.normalize().abs_diff_eq(start.normalize_or_zero(), 1e-9);
        let fall = |axis: usize| match gravity[axis] {
            _ if self.turned || model.periodic()[axis] => tank.size()[axis],
            pull if pull < 0.0 => (model.liquid.max[axis] - tank.min[axis]) * swell.max(1.0),
            _ => (tank.max[axis] - model.liquid.min[axis]) * swell.max(1.0),
        };
        let potential = gravity.abs().dot(DVec3::from_array([0, 1, 2].map(fall)).min(tank.size()));
        let least = LEAST_GRAVITY * model.particles_across() * model.lattice.spacing;
        self.needed = (potential + self.kinetic).max(least);
        self.held = self.held.max(self.needed);
    }

    pub fn is_held_up(&self) -> bool {
        self.held > self.needed
    }

    /// Lets it down a little, if the liquid has calmed.
    pub fn relax(&mut self, max_speed: f64) {
        self.held = (0.8 * self.held).max(self.needed).max(self.held.min(max_speed * max_speed / 2.0));
    }
}
