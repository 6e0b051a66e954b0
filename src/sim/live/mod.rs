//! The live values in effect: the settings, kept within their limits and eased in step by step.

mod energy;
mod limits;

use glam::DVec3;

pub use energy::Measured;
pub use limits::Limit;

use super::model::resolution::widest_support;
use super::model::{DEFAULT_SUPPORT, LatticeSums, Model, SPACE};
use crate::param::{Param, Settings, Value, fluid};
use crate::scene::densities_beside;
use crate::text;

/// Still water is squeezed by its specific energy over 2k on average. The rest of this is room for its sloshing.
const STIFFNESS_PER_ENERGY: f64 = 0.72;

/// An explicit step is at most this many times h / 2c. With the step's damping of sound, still water is stable at 1.5
/// for every support, and unstable at 1.6.
const COURANT: f64 = 1.4;

/// Beyond this compression the step gets no shorter for it.
const MOST_CROWDING: f64 = 0.15;

/// The specific energy that surface tension brings, in σ / (ρ Δ): that in the outermost layers of particles.
const CAPILLARY_ENERGY: f64 = 2.0;

/// The time in which k closes in on its goal, in crossings of the liquid by sound; and its least change in one.
const CROSSINGS_TO_STIFFEN: f64 = 2.5;
const SLOWEST_STIFFENING: f64 = 0.005;

/// How fast the surface may move as ro0 changes, over the fall speed.
const SWELL_SPEED: f64 = 0.15;

/// What the most demanding of a scene's liquids ask of the step.
#[derive(Clone, Copy, Debug)]
pub struct Extremes {
    /// Masses of a particle, over the model's.
    pub lightest: f64,
    pub heaviest: f64,
    /// Of momentum, m²/s.
    pub diffusivity: f64,
    /// Surface tension over density, m³/s².
    pub tension: f64,
}

/// One of the scene's liquids.
#[derive(Clone, Copy, Debug)]
pub struct Liquid {
    /// The mass of a particle, over the model's.
    pub mass_ratio: f64,
    pub viscosity: f64,
    pub surface_tension: f64,
}

#[derive(Clone, Debug)]
pub struct LiveValues {
    /// The density at rest of particles that have the model's mass.
    pub ro0: f64,
    /// Between particles at rest, m.
    pub spacing: f64,
    /// h in rest spacings.
    pub support: f64,
    pub k: f64,
    pub liquids: Vec<Liquid>,
    pub wetting: f64,
    pub dye_diffusion: f64,
    pub has_dye: bool,
    pub is_incompressible: bool,
    pub gravity: DVec3,
    pub air_pressure: f64,
    pub friction: f64,
    pub speed_loss: f64,
    /// The specific energy that the scene shows, J/kg. Scales that should hold still follow from it.
    pub expected_energy: f64,
    pub(super) measured: Measured,
    /// Particles at the last change of the settings, which is what ro0 must leave room for.
    pub(super) count: u64,
}

impl LiveValues {
    pub fn new(model: &Model) -> Self {
        let settings = &model.scene.settings;
        let mut live = Self {
            ro0: settings.fluid.ro0,
            spacing: 0.0,
            support: DEFAULT_SUPPORT,
            k: 0.0,
            liquids: Vec::new(),
            wetting: 0.0,
            dye_diffusion: 0.0,
            has_dye: model.scene.phases().any(|phase| phase.dye > 0.0),
            is_incompressible: model.is_incompressible(),
            gravity: DVec3::ZERO,
            air_pressure: 0.0,
            friction: 0.0,
            speed_loss: 0.0,
            expected_energy: 0.0,
            measured: Measured::default(),
            count: model.particles,
        };
        live.take_at_once(model, settings);
        live.support = live.allowed_support(model, settings);
        live.k = live.allowed_k(settings);
        live
    }

    pub fn h(&self) -> f64 {
        self.support * self.spacing
    }

    pub(super) fn sums(&self) -> LatticeSums {
        LatticeSums::new(self.support)
    }

    pub fn extremes(&self) -> Extremes {
        let most = |of: fn(&Liquid) -> f64| self.liquids.iter().map(of).fold(f64::MIN, f64::max);
        Extremes {
            lightest: -most(|liquid| -liquid.mass_ratio),
            heaviest: most(|liquid| liquid.mass_ratio),
            diffusivity: most(|liquid| liquid.viscosity / liquid.mass_ratio) / self.ro0,
            tension: most(|liquid| liquid.surface_tension / liquid.mass_ratio) / self.ro0,
        }
    }

    /// What the scene shows, or more if the run has measured more, J/kg.
    pub fn specific_energy(&self) -> f64 {
        self.measured.specific_energy
    }

    /// What surface tension adds to it.
    pub(super) fn capillary_energy(&self) -> f64 {
        CAPILLARY_ENERGY * self.extremes().tension / self.spacing
    }

    /// The speed of a fall that gives that energy, m/s.
    pub fn fall_speed(&self) -> f64 {
        (2.0 * self.specific_energy()).sqrt()
    }

    /// The longest explicit step that sound allows, s.
    pub(super) fn sound_step(&self) -> f64 {
        // Squeezed particles lie closer, and swing faster.
        let crowding = 1.0 + 2.0 * self.compression().min(MOST_CROWDING);
        COURANT / crowding * self.h() / (2.0 * (self.k / self.extremes().lightest).sqrt())
    }

    /// By Gershgorin's theorem no mode of an explicit diffusion decays faster than twice this times its diffusivity.
    pub(super) fn diffusion_rate(&self) -> f64 {
        let sums = self.sums();
        2.0 * sums.slope / (sums.moment * self.h().powi(2))
    }

    /// Half the fastest at which explicit viscosity makes a mode decay, 1/s.
    pub(super) fn viscous_rate(&self) -> f64 {
        self.diffusion_rate() * self.extremes().diffusivity
    }

    /// Sound and an explicit viscosity act on the same modes: (step / sound)² + step · rate = 1.
    pub(super) fn step_beside_sound(&self, rate: f64) -> f64 {
        if self.is_incompressible { rate.recip() } else { 2.0 / (rate + rate.hypot(2.0 / self.sound_step())) }
    }

    /// The mean that k allows.
    pub fn compression(&self) -> f64 {
        self.stiffness_times_compression(self.specific_energy()) / self.k
    }

    fn stiffness_times_compression(&self, specific_energy: f64) -> f64 {
        STIFFNESS_PER_ENERGY * self.extremes().heaviest * specific_energy
    }

    /// The value in effect for a setting that may be `"auto"`.
    pub fn derived(&self, param: &Param) -> Option<Value> {
        [(&fluid::h, self.h()), (&fluid::k, self.k), (&fluid::m, self.ro0 * SPACE.volume(self.spacing))]
            .into_iter()
            .find_map(|(key, value)| (key == param).then(|| Value::Number(text::significant(value, 4))))
    }

    /// Takes the settings that need no easing.
    pub(super) fn take_at_once(&mut self, model: &Model, settings: &Settings) {
        self.spacing = model.rest_spacing(self.ro0);
        self.liquids = liquids(model, settings, self.ro0);
        self.wetting = settings.fluid.wetting;
        self.dye_diffusion = settings.fluid.dye_diffusion;
        self.gravity = settings.domain.gravity;
        self.air_pressure = if model.has_trace_of_air { 0.0 } else { settings.domain.air_pressure };
        self.friction = settings.domain.friction;
        self.speed_loss = settings.domain.speed_loss;
        let swell = model.scene.settings.fluid.ro0 / self.ro0;
        self.expected_energy = energy::expected(model, self.gravity, swell) + self.capillary_energy();
        self.measured.specific_energy = self.specific_energy().max(self.expected_energy);
    }

    /// Takes the run's mean |p|, its rms speed in the tank and its mean compression, and returns whether the stiffness is to change.
    pub(super) fn measure(&mut self, pressure: f64, speed: f64, compression: f64) -> bool {
        let (before, density) = (self.specific_energy(), self.ro0 * self.extremes().heaviest);
        let strain = pressure / (self.k * self.ro0);
        self.measured.take(pressure / density, speed * speed / 2.0, strain, compression < strain / 2.0);
        self.measured.specific_energy = self.specific_energy().max(self.expected_energy);
        self.specific_energy() != before
    }

    /// Moves one step of `seconds` toward `settings`, and returns whether there is further to go.
    /// A sudden change of ro0, h or k would go off as a blast; spread over the time that sound takes
    /// to cross the liquid a few times, it does not.
    pub(super) fn ease(&mut self, model: &Model, settings: &Settings, seconds: f64) -> bool {
        let before = (self.ro0, self.support, self.k);
        let per_crossing = model.per_crossing();
        let surface_move = SWELL_SPEED * self.fall_speed().min(self.k.sqrt()) * seconds;
        self.ro0 =
            approach(self.ro0, self.allowed_ro0(model, settings), per_crossing * surface_move / self.spacing);
        self.take_at_once(model, settings);
        let support = approach(self.support, self.allowed_support(model, settings), 0.05 * per_crossing);
        self.support = support.min(widest_support(&model.scene) / self.spacing);
        // A liquid that is soft for its energy is deeply squeezed, and needs longer to spring back.
        let haste = if self.allowed_k(settings) > self.k {
            (0.1 * self.k / self.specific_energy()).clamp(0.4, 1.0)
        } else {
            1.0
        };
        // Under a load, a change of k is a change of pressure. It must outlast the liquid's ringing, or it would set that off.
        let left = (self.allowed_k(settings) / self.k).ln().abs();
        let pace = (left / CROSSINGS_TO_STIFFEN).clamp(SLOWEST_STIFFENING, haste);
        self.k = approach(self.k, self.allowed_k(settings), pace * per_crossing);
        before != (self.ro0, self.support, self.k)
    }
}

/// Each keeps the density that `settings` give it, as far as those before it allow. The model's mass is that of the
/// first, so `ro0` is its density.
fn liquids(model: &Model, settings: &Settings, ro0: f64) -> Vec<Liquid> {
    let mut liquids = Vec::<Liquid>::new();
    for material in (0..model.scene.liquid_count()).map(|number| settings.material(number)) {
        let left = densities_beside(liquids.iter().map(|liquid| liquid.mass_ratio));
        let mass_ratio =
            if liquids.is_empty() { 1.0 } else { (material.ro0 / ro0).max(left.min).min(left.max) };
        liquids.push(Liquid {
            mass_ratio,
            viscosity: material.viscosity,
            surface_tension: material.surface_tension,
        });
    }
    liquids
}

/// Moves `value` toward `target` by at most the factor e^`rate`.
fn approach(value: f64, target: f64, rate: f64) -> f64 {
    target.clamp(value * (-rate).exp(), value * rate.exp())
}
