//! The greatest pressure that a scene can bring, over density: its head, in J/kg. The default
//! stiffness and the colour scales follow from it.

use glam::DVec3;

use super::model::Model;
use crate::geometry::Bounds;
use crate::scene::Motion;

/// Liquid that flows around a moving solid is this much faster than the solid, as it is past a sphere.
const PAST_A_SOLID: f64 = 1.5;

/// With no gravity and no motion, the liquid is as stiff as it would be under this gravity, m/s².
const LEAST_GRAVITY: f64 = 0.5;

#[derive(Clone, Debug, serde::Deserialize, serde::Serialize)]
pub struct Head {
    /// Once gravity has turned, the liquid may be anywhere in the tank.
    turned: bool,
    falling: Bounds,
    /// Speed² / 2 of what the scene sets moving.
    kinetic: f64,
    /// What the present settings call for.
    needed: f64,
    /// Stays above `needed` while the liquid still has the energy that earlier settings gave it.
    held: f64,
}

impl Head {
    pub fn new(model: &Model) -> Self {
        let scene = &model.scene;
        let fastest = scene
            .fills
            .iter()
            .map(|fill| fill.velocity.length())
            .chain(scene.emitters.iter().map(|emitter| emitter.speed))
            .fold(0.0, f64::max);
        let kinetic = fastest
            .max(
                model.top_speed
                    * if scene.solids.is_empty() && scene.motion == Motion::Still {
                        1.0
                    } else {
                        PAST_A_SOLID
                    },
            )
            .powi(2)
            / 2.0;
        // What falls: the liquid, as high as emitters can fill the tank, and the free bodies.
        let tank = scene.tank();
        let level = tank.min.y
            + model.supply.capacity as f64 * model.lattice.spacing.powi(3) / (tank.volume() / tank.size().y);
        let bodies =
            scene.solids.iter().filter(|solid| solid.body.is_some()).map(|solid| solid.shape.bounds());
        let filled = scene.emitters.iter().map(|emitter| Bounds::around([emitter.at.with_y(level)]));
        let falling = bodies.chain(filled).fold(model.liquid, Bounds::union);
        let mut head = Self { turned: false, falling, kinetic, needed: 0.0, held: 0.0 };
        head.follow(model, model.scene.settings.domain.gravity, 1.0, 0.0);
        head
    }

    pub fn get(&self) -> f64 {
        self.held
    }

    /// `swell` is the liquid's volume over that at the start, and `capillary` the head of its surface tension.
    pub fn follow(&mut self, model: &Model, gravity: DVec3, swell: f64, capillary: f64) {
        let (tank, start) = (model.scene.tank(), model.scene.settings.domain.gravity);
        self.turned |=
            gravity != DVec3::ZERO && !gravity.normalize().abs_diff_eq(start.normalize_or_zero(), 1e-9);
        let fall = |axis: usize| match gravity[axis] {
            _ if self.turned || model.periodic()[axis] => tank.size()[axis],
            pull if pull < 0.0 => (self.falling.max[axis] - tank.min[axis]) * swell.max(1.0),
            _ => (tank.max[axis] - self.falling.min[axis]) * swell.max(1.0),
        };
        let potential = gravity.abs().dot(DVec3::from_array([0, 1, 2].map(fall)).min(tank.size()));
        let least = LEAST_GRAVITY * model.particles_across() * model.lattice.spacing;
        self.needed = (potential + self.kinetic + capillary).max(least);
        if model.scene.motion != Motion::Still {
            // Sloshing builds up far beyond the tank's own speed.
            self.needed = self.needed.max(self.thrown_up(model, gravity));
        }
        self.held = self.held.max(self.needed);
    }

    /// The mouse can lift the liquid to the top of the tank.
    pub fn stir(&mut self, model: &Model, gravity: DVec3) {
        self.held = self.held.max(self.thrown_up(model, gravity));
    }

    fn thrown_up(&self, model: &Model, gravity: DVec3) -> f64 {
        gravity.abs().dot(model.scene.tank().size()).min(4.0 * self.needed)
    }

    pub fn is_held_up(&self) -> bool {
        self.held > self.needed
    }

    /// Lets it down a little, if the liquid has calmed.
    pub fn relax(&mut self, max_speed: f64) {
        self.held = (0.8 * self.held).max(self.needed).max(self.held.min(max_speed * max_speed / 2.0));
    }
}
