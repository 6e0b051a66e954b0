//! The live values in effect: the settings, kept within their limits and eased in step by step.

use glam::DVec3;

use super::head::Head;
use super::liquids::tension;
use super::model::Model;
use super::resolution::widest_support;
use super::smoothing::{DEFAULT_SUPPORT, LatticeSums, SUPPORT_LIMITS};
use crate::param::{MATERIAL_PARAMS, Param, Settings, Value, fluid};
use crate::scene::{MOST_DENSITY_RATIO, densities_beside};
use crate::text;

/// Still water is squeezed by head / 2k on average. The rest of this is room for its sloshing.
const STIFFNESS_PER_HEAD: f64 = 0.72;

/// Softer than this, the liquid would collapse into a corner, where every particle neighbours every other.
const LEAST_STIFFNESS_PER_HEAD: f64 = 0.1;

/// The share of the tank that swelling liquid may take.
const FULLEST: f64 = 0.95;

/// How fast the surface may move as ro0 changes, over the speed that the head gives.
const SWELL_SPEED: f64 = 0.15;

/// A limit that keeps a setting from taking its full effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub param: &'static Param,
    pub message: String,
}

/// What the most demanding of a scene's liquids ask of the step.
#[derive(Clone, Copy, Debug)]
pub struct Extremes {
    /// Masses of a particle, over that of the first liquid.
    pub lightest: f64,
    pub heaviest: f64,
    /// Of momentum, m²/s.
    pub diffusivity: f64,
    /// Surface tension over density, m³/s².
    pub tension: f64,
}

/// One of the further liquids.
#[derive(Clone, Copy, Debug, serde::Deserialize, serde::Serialize)]
pub struct Further {
    /// The mass of a particle, over that of the first liquid.
    pub inertia: f64,
    pub viscosity: f64,
    pub surface_tension: f64,
}

#[derive(Clone, Debug, serde::Deserialize, serde::Serialize)]
pub struct Liquid {
    pub ro0: f64,
    /// Between particles at rest, m.
    pub spacing: f64,
    /// h in rest spacings.
    pub support: f64,
    pub k: f64,
    pub viscosity: f64,
    pub surface_tension: f64,
    pub wetting: f64,
    pub dye_diffusion: f64,
    pub further: Vec<Further>,
    pub is_incompressible: bool,
    pub gravity: DVec3,
    pub friction: f64,
    pub speed_loss: f64,
    pub head: Head,
    /// Particles at the last change of the settings, which is what ro0 must leave room for.
    pub count: u64,
}

impl Liquid {
    pub fn new(model: &Model) -> Self {
        let settings = &model.scene.settings;
        let mut liquid = Self {
            ro0: settings.fluid.ro0,
            spacing: model.rest_spacing(settings.fluid.ro0),
            support: DEFAULT_SUPPORT,
            k: 0.0,
            viscosity: 0.0,
            surface_tension: 0.0,
            wetting: 0.0,
            dye_diffusion: 0.0,
            further: Vec::new(),
            is_incompressible: model.is_incompressible(),
            gravity: DVec3::ZERO,
            friction: 0.0,
            speed_loss: 0.0,
            head: Head::new(model),
            count: model.particles,
        };
        liquid.take_at_once(model, settings);
        liquid.support = liquid.allowed_support(model, settings);
        liquid.k = liquid.allowed_k(settings);
        liquid
    }

    pub fn h(&self) -> f64 {
        self.support * self.spacing
    }

    pub fn sums(&self) -> LatticeSums {
        LatticeSums::new(self.support)
    }

    pub fn extremes(&self) -> Extremes {
        let first =
            Further { inertia: 1.0, viscosity: self.viscosity, surface_tension: self.surface_tension };
        let most = |of: fn(&Further) -> f64| self.further.iter().map(of).fold(of(&first), f64::max);
        Extremes {
            lightest: -most(|liquid| -liquid.inertia),
            heaviest: most(|liquid| liquid.inertia),
            diffusivity: most(|liquid| liquid.viscosity / liquid.inertia) / self.ro0,
            tension: most(|liquid| liquid.surface_tension / liquid.inertia) / self.ro0,
        }
    }

    /// The speed of a fall through the head, m/s.
    pub fn fall_speed(&self) -> f64 {
        (2.0 * self.head.get()).sqrt()
    }

    /// The mean that k allows.
    pub fn compression(&self) -> f64 {
        self.stiffness_for(self.k)
    }

    /// The k that keeps a mean `compression`.
    pub fn stiffness_for(&self, compression: f64) -> f64 {
        STIFFNESS_PER_HEAD * self.extremes().heaviest * self.head.get() / compression
    }

    /// The value in effect for a setting that may be `"auto"`.
    pub fn derived(&self, param: &Param) -> Option<Value> {
        [(&fluid::h, self.h()), (&fluid::k, self.k), (&fluid::m, self.ro0 * self.spacing.powi(3))]
            .into_iter()
            .find_map(|(key, value)| (key == param).then(|| Value::Number(text::significant(value, 4))))
    }

    /// Moves one step of `seconds` toward `settings`, and returns whether there is further to go.
    /// A sudden change of ro0, h or k would go off as a blast; spread over the time that sound takes
    /// to cross the liquid a few times, it does not.
    pub fn ease(&mut self, model: &Model, settings: &Settings, seconds: f64) -> bool {
        let before = (self.ro0, self.support, self.k);
        let per_crossing = 1.0 / model.particles_across().max(10.0);
        let surface_move = SWELL_SPEED * self.fall_speed().min(self.k.sqrt()) * seconds;
        self.ro0 =
            approach(self.ro0, self.allowed_ro0(model, settings), per_crossing * surface_move / self.spacing);
        self.spacing = model.rest_spacing(self.ro0);
        self.take_at_once(model, settings);
        let support = approach(self.support, self.allowed_support(model, settings), 0.05 * per_crossing);
        self.support = support.min(widest_support(&model.scene) / self.spacing);
        // A liquid that is soft for its head is deeply squeezed, and needs longer to spring back.
        let firmness = if self.allowed_k(settings) > self.k {
            (0.1 * self.k / self.head.get()).clamp(0.4, 1.0)
        } else {
            1.0
        };
        self.k = approach(self.k, self.allowed_k(settings), firmness * per_crossing);
        before != (self.ro0, self.support, self.k)
    }

    /// The limits that act on `settings`.
    pub fn limits(&self, model: &Model, settings: &Settings) -> Vec<Limit> {
        let (ro0, support) = (self.allowed_ro0(model, settings), self.allowed_support(model, settings));
        let mut limits = Vec::new();
        if ro0 != settings.fluid.ro0 {
            let message =
                format!("ro0 stops at {} kg/m³: the tank has no room for more swelling", text::short(ro0));
            limits.push(Limit { param: &fluid::ro0, message });
        }
        if settings.fluid.h.is_some_and(|h| (h / self.spacing / support - 1.0).abs() > 1e-3) {
            let bound = if self.wanted_support(settings) < support { "least" } else { "most" };
            let message = format!(
                "h stops at {} m: it is at {bound} {} spacings",
                text::short(support * self.spacing),
                text::short(support)
            );
            limits.push(Limit { param: &fluid::h, message });
        }
        if settings.fluid.k.is_some_and(|k| k < self.allowed_k(settings)) {
            let message = format!(
                "k stops at {} m²/s²: the liquid is already squeezed to a fraction of its volume",
                text::short(self.allowed_k(settings))
            );
            limits.push(Limit { param: &fluid::k, message });
        }
        for (number, (liquid, material)) in
            (1..).zip(further_liquids(model, settings, ro0).iter().zip(settings.liquids.0))
        {
            let (param, ro0) = (MATERIAL_PARAMS[number][0], liquid.inertia * ro0);
            if (ro0 / material.ro0 - 1.0).abs() > 0.01 {
                let (key, ro0) = (model.scene.key_of(param), text::short(ro0));
                let message = format!(
                    "{key} stops at {ro0} kg/m³: liquids differ by a factor of {MOST_DENSITY_RATIO} at most"
                );
                limits.push(Limit { param, message });
            }
        }
        limits
    }

    /// What the user would otherwise take for a fault.
    pub fn remarks(&self, model: &Model, settings: &Settings) -> Vec<String> {
        let swell = model.scene.settings.fluid.ro0 / self.ro0;
        let swollen = format!(
            "Particles keep their mass, so the liquid has {} times its first volume. Reset starts it afresh at this density.",
            text::short(swell)
        );
        let is_stiffening = self.allowed_k(settings) > 2.0 * self.k && self.k < 10.0 * self.head.get();
        let stiffening = format!(
            "k is rising from {} m²/s², as fast as the squeezed liquid can spring back.",
            text::short(self.k)
        );
        [((swell - 1.0).abs() > 0.2, swollen), (is_stiffening, stiffening)]
            .into_iter()
            .filter_map(|(holds, remark)| holds.then_some(remark))
            .collect()
    }

    fn take_at_once(&mut self, model: &Model, settings: &Settings) {
        self.viscosity = settings.fluid.viscosity;
        self.surface_tension = settings.fluid.surface_tension;
        self.wetting = settings.fluid.wetting;
        self.dye_diffusion = settings.fluid.dye_diffusion;
        self.further = further_liquids(model, settings, self.ro0);
        self.gravity = settings.domain.gravity;
        self.friction = settings.domain.friction;
        self.speed_loss = settings.domain.speed_loss;
        self.head.follow(
            model,
            self.gravity,
            model.scene.settings.fluid.ro0 / self.ro0,
            tension::HEAD * self.extremes().tension / self.spacing,
        );
    }

    fn allowed_ro0(&self, model: &Model, settings: &Settings) -> f64 {
        let overfills = model.mass * self.count as f64 / (FULLEST * model.supply.free_volume);
        let outgrows = model.mass * (SUPPORT_LIMITS.start() / widest_support(&model.scene)).powi(3);
        settings.fluid.ro0.max(overfills.max(outgrows).min(model.scene.settings.fluid.ro0))
    }

    fn wanted_support(&self, settings: &Settings) -> f64 {
        settings.fluid.h.map_or(DEFAULT_SUPPORT, |h| h / self.spacing)
    }

    fn allowed_support(&self, model: &Model, settings: &Settings) -> f64 {
        self.wanted_support(settings)
            .clamp(*SUPPORT_LIMITS.start(), *SUPPORT_LIMITS.end())
            .min(widest_support(&model.scene) / self.spacing)
    }

    fn allowed_k(&self, settings: &Settings) -> f64 {
        let wanted = settings.fluid.k.unwrap_or(self.stiffness_for(settings.solver.compression));
        wanted.max(LEAST_STIFFNESS_PER_HEAD * self.head.get())
    }
}

/// Each keeps the density that `settings` give it, as far as that of the first liquid, `ro0`, and the others allow.
fn further_liquids(model: &Model, settings: &Settings, ro0: f64) -> Vec<Further> {
    let mut earlier = vec![1.0];
    let further = settings.liquids.0.iter().take(model.scene.liquids.len()).map(|material| {
        let left = densities_beside(earlier.iter().copied());
        let inertia = (material.ro0 / ro0).max(left.min).min(left.max);
        earlier.push(inertia);
        Further { inertia, viscosity: material.viscosity, surface_tension: material.surface_tension }
    });
    further.collect()
}

/// Moves `value` toward `target` by at most the factor e^`rate`.
fn approach(value: f64, target: f64, rate: f64) -> f64 {
    target.clamp(value * (-rate).exp(), value * rate.exp())
}
