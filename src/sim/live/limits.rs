//! How far the settings can take effect, and what the user is told about that.

use super::{LiveValues, liquids};
use crate::param::{MATERIAL_PARAMS, Param, Settings, fluid, solver};
use crate::scene::MOST_DENSITY_RATIO;
use crate::sim::model::resolution::widest_support;
use crate::sim::model::{DEFAULT_SUPPORT, Model, SPACE, SUPPORT_LIMITS};
use crate::text;

/// Softer than this many times its specific energy, the liquid would collapse into a corner, where every
/// particle neighbours every other.
const LEAST_STIFFNESS: f64 = 0.1;

/// That of real water, m²/s². No measured pressure raises k further.
const REAL_STIFFNESS: f64 = 2.2e6;

/// The share of the tank that swelling liquid may take.
const FULLEST: f64 = 0.95;

/// A limit that keeps a setting from taking its full effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub param: &'static Param,
    pub message: String,
}

impl LiveValues {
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
        if let Some(cause) = self.why_too_soft(settings).filter(|_| settings.fluid.k.is_none()) {
            let message = format!("The liquid is strained by more than solver.compression: {cause}");
            limits.push(Limit { param: &solver::compression, message });
        }
        for (number, liquid) in liquids(model, settings, ro0).iter().enumerate().skip(1) {
            let (param, ro0) = (MATERIAL_PARAMS[number][0], liquid.mass_ratio * ro0);
            if (ro0 / settings.material(number).ro0 - 1.0).abs() > 0.01 {
                let (key, ro0) = (model.scene.key_of(param), text::short(ro0));
                let message = format!(
                    "{key} stops at {ro0} kg/m³: liquids differ by a factor of {MOST_DENSITY_RATIO} at most"
                );
                limits.push(Limit { param, message });
            }
        }
        limits
    }

    fn why_too_soft(&self, settings: &Settings) -> Option<&'static str> {
        if self.allowed_k(settings) < self.needed_k(self.specific_energy(), settings) {
            return Some("it is already as stiff as real water");
        }
        self.measured
            .is_trapped()
            .then_some("it is trapped in a room that it does not fit, where no stiffness helps")
    }

    /// What the user would otherwise take for a fault.
    pub fn remarks(&self, model: &Model, settings: &Settings) -> Vec<String> {
        let swell = model.scene.settings.fluid.ro0 / self.ro0;
        let swollen = format!(
            "Particles keep their mass, so the liquid has {} times its first volume. Reset starts it afresh at this density.",
            text::short(swell)
        );
        let is_stiffening = self.allowed_k(settings) > 2.0 * self.k && self.k < 10.0 * self.specific_energy();
        let stiffening = format!(
            "k is rising from {} m²/s², as fast as the squeezed liquid can spring back.",
            text::short(self.k)
        );
        [((swell - 1.0).abs() > 0.2, swollen), (is_stiffening, stiffening)]
            .into_iter()
            .filter_map(|(holds, remark)| holds.then_some(remark))
            .collect()
    }

    pub(super) fn allowed_ro0(&self, model: &Model, settings: &Settings) -> f64 {
        let overfills = model.mass * self.count as f64 / (FULLEST * model.supply.free_volume);
        let outgrows = model.mass * SPACE.volume(SUPPORT_LIMITS.start() / widest_support(&model.scene));
        settings.fluid.ro0.max(overfills.max(outgrows).min(model.scene.settings.fluid.ro0))
    }

    fn wanted_support(&self, settings: &Settings) -> f64 {
        settings.fluid.h.map_or(DEFAULT_SUPPORT, |h| h / self.spacing)
    }

    pub(super) fn allowed_support(&self, model: &Model, settings: &Settings) -> f64 {
        self.wanted_support(settings)
            .clamp(*SUPPORT_LIMITS.start(), *SUPPORT_LIMITS.end())
            .min(widest_support(&model.scene) / self.spacing)
    }

    fn needed_k(&self, specific_energy: f64, settings: &Settings) -> f64 {
        self.stiffness_times_compression(specific_energy) / settings.solver.compression
    }

    pub(super) fn allowed_k(&self, settings: &Settings) -> f64 {
        let [expected, measured] =
            [self.expected_energy, self.specific_energy()].map(|energy| self.needed_k(energy, settings));
        let wanted = settings.fluid.k.unwrap_or(measured.min(REAL_STIFFNESS).max(expected));
        wanted.max(LEAST_STIFFNESS * self.expected_energy)
    }
}
